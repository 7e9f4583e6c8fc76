"""The sessions that are offered for a restore."""

from pathlib import Path

from thenq.core.session import Session
from thenq.services.app import App


def offered(app: App) -> list[Session]:
    """In the order of their tabs. A conversation is offered once, and not while it is open."""
    lost = sorted(app.sessions.parted("lost"), key=lambda session: session.since)
    latest = {session.conversation or session.id: session for session in lost}
    found = (each for each in latest.values() if not each.disabled and holder(app, each.conversation) is None)
    return sorted((each for each in found if Path(each.cwd).is_dir()), key=lambda each: each.place or each.created_at)


def holder(app: App, conversation: str | None) -> Session | None:
    """The live session that has this conversation open."""
    tabs = app.sessions.of_conversation(conversation) if conversation else []
    return next((tab for tab in tabs if not tab.ended), None)
