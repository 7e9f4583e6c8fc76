"""What hooks miss: the process, the agent's own status or its screen, and the new end of its transcript."""

import time

from msgspec.structs import replace

from thenq.agents.base import Agent, Report
from thenq.core.ids import SessionId
from thenq.core.sessions import turns
from thenq.core.sessions.events import Exited
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.sessions import completeness, exits, screen_watch, startup, tabs, transcripts, transitions
from thenq.system import files
from thenq.system.process import processes


def refresh(app: App, session: Session, *, lazily: bool = False) -> Session:
    """The session as it is now. When nothing has changed, this costs three small reads and no write."""
    if session.starting:
        session = startup.advance(app, session.id)
    if session.ended or session.starting or session.report is not None:
        return session
    running = session.place.process and processes.current(session.place.process)
    agent, polled_at = app.agents.of(session), time.time()
    report = agent.report(session) if running and not session.place.wrapped else None
    if report is not None and report.conversation != session.conversation.polled:
        if (followed := _follow(app, agent, session.id, report)).id != session.id:
            refresh(app, followed)
        session = app.sessions.get(session.id)
        if followed.id != session.id or session.ended or session.starting:
            return session
    found = replace(tabs.find_pane(session), life="suspended" if running and running.stopped else "running")
    if report is not None and report.conversation == session.conversation.id:
        found = _as_reported(found, report)
    polled, looks_busy = report.polled if report else None, screen_watch.watch_of(app, session).screen.busy
    news = transcripts.read_new(app, agent, found, polled, polled_at, looks_busy=looks_busy)
    found, events = found.with_conversation(offset=news.offset), news.events
    with screen_watch.screen_lock(app, session):
        if not running:
            events.append(Exited(exits.kind_of_vanished(app, session), at=time.time()))
        elif polled is not None:
            is_premature = polled.status == "idle" and news.is_early
            events += [] if is_premature or completeness.awaits_attachment(app, found) else [polled]
        elif app.agents.is_watched(session) and not events:
            found, events = screen_watch.observe(app, agent, found, report, lazily=lazily)
        is_same = found == session and all(turns.apply(session, event, time.time()) == session for event in events)
        # Another poll may have changed the session while this one waited for the screen lock.
        if is_same and (not app.agents.is_watched(session) or app.sessions.get(session.id) == session):
            return session
        with app.database.transaction(durable=False):
            stored = app.sessions.get(session.id)
            if stored == session:
                return transitions.record(app, found, events)
    # A hook has changed the session meanwhile, so what was read may be out of date.
    return refresh(app, stored)


def tmux_server_needed(app: App, session: Session) -> str | None:
    """The tmux server whose answer a `refresh` waits for."""
    is_looked_at = session.starting or app.agents.is_watched(session)
    return session.place.unplaced_in or (session.place.pane.socket if session.place.pane and is_looked_at else None)


def _as_reported(session: Session, report: Report) -> Session:
    """An agent that moves to another folder takes its transcript along."""
    transcript = session.conversation.transcript or report.transcript
    if report.cwd is not None and not files.is_same_folder(report.cwd, session.cwd):
        session = tabs.in_folder(session, report.cwd)
    if transcript != report.transcript and not files.stamp(transcript or "") and files.stamp(report.transcript or ""):
        transcript = report.transcript
    return session.with_conversation(transcript=transcript).with_place(inbox=report.inbox, detached=report.detached)


def _follow(app: App, agent: Agent, session_id: SessionId, report: Report) -> Session:
    """Only a change in the agent's status counts: it may go on naming a conversation that a hook has seen end."""
    began = report.transcript and agent.began_at(report.transcript)
    with app.database.transaction(durable=False):
        session = app.sessions.get(session_id)
        if session.ended:
            return session
        lagging = session.conversation.polled is None and report.conversation in session.conversation.earlier
        session = app.sessions.save(session.with_conversation(polled=report.conversation))
        if report.conversation is None or lagging:
            return session
        # A clear starts a conversation now. One that is older than this tab's last prompt was resumed.
        resumed = bool(began and began < max(session.created_at, session.turn.prompted_at)) and not report.detached
        return tabs.follow(app, session, report.conversation, resumed=resumed)
