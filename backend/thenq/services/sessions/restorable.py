"""The sessions that are offered for a restore."""

from pathlib import Path

from thenq.core.sessions.session import Session
from thenq.services.app import App


def offered(app: App) -> list[Session]:
    """In the order of their tabs. A conversation is offered once, and not while it is open."""
    lost = sorted(app.sessions.exited("lost"), key=lambda session: session.since)
    latest = {session.conversation.id or session.id: session for session in lost}
    found = (
        each for each in latest.values() if not each.disabled and live_session_of(app, each.conversation.id) is None
    )
    return sorted((each for each in found if Path(each.cwd).is_dir()), key=lambda each: each.position)


def live_session_of(app: App, conversation: str | None) -> Session | None:
    """The live session that has this conversation open."""
    tabs = app.sessions.of_conversation(conversation) if conversation else []
    return next((tab for tab in tabs if not tab.ended), None)


def conversation_of(app: App, session: Session) -> str | None:
    """Its conversation, if the agent can open that again. An empty conversation has no transcript."""
    if session.conversation.id is None or app.agents.of(session).resume_arguments(session.conversation.id) is None:
        return None
    transcript = session.conversation.transcript
    is_saved = Path(transcript).is_file() if transcript else session.has_had_a_turn
    return session.conversation.id if is_saved else None
