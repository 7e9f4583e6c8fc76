"""How an agent exited: the user quit it, or it was lost with its tmux server or the machine."""

import contextlib
import time
from pathlib import Path

import msgspec

from thenq.core.errors import ThenqError
from thenq.core.sessions.events import Exited
from thenq.core.sessions.session import ExitKind, Launch, Session
from thenq.services.app import App
from thenq.services.jobs import ChangeListener
from thenq.services.sessions import restorable, tabs
from thenq.system import files, paths

# At a shutdown, an agent may exit this much sooner than its tmux server.
HOST_SECONDS = 10
_LOOK_SECONDS = 0.25
# Ctrl+C, as a shell reports it.
_INTERRUPTED = 130


def exit_file(launch: Launch) -> Path:
    return paths.folder("exits") / launch.exit_name


def exit_status(launch: Launch) -> int | None:
    """None if the pane was closed under the agent."""
    try:
        return int(exit_file(launch).read_text())
    except (OSError, ValueError):
        return None


def kind_of_vanished(app: App, session: Session) -> ExitKind:
    """For an agent whose process is gone though it has reported no exit."""
    status = exit_status(session.place.launch) if session.place.launch else None
    if status is not None:
        return "quit" if status in (0, _INTERRUPTED) else "lost"
    return "lost" if app.agents.of(session).was_killed(session) else "unclear"


def read_missed(app: App) -> None:
    """Before the first poll: records the last hook calls of agents that ended while thenq was stopped."""
    for path in paths.folder("run").glob("ended.*.*"):
        with contextlib.suppress(OSError, ValueError, RecursionError, msgspec.DecodeError, ThenqError):
            call = app.agents.named(path.name.split(".")[1]).parse_hook("SessionEnd", files.read(path), 0)
            if isinstance(call.event, Exited) and call.conversation is not None:
                _record_exit(app, call.conversation, call.event.kind, path.stat().st_mtime)
        path.unlink(missing_ok=True)
    awaited = {session.place.launch.exit_name for session in app.sessions.live() if session.place.launch}
    for path in paths.folder("exits").iterdir():
        if path.name not in awaited:
            path.unlink(missing_ok=True)


def settle(app: App, session: Session) -> bool:
    """Decide an unclear exit, if that can be done by now. Returns whether it is decided."""
    if not session.ended or session.exit.kind != "unclear":
        return True
    status = exit_status(session.place.launch) if session.place.launch and not session.place.hooked else None
    has_host = tabs.is_alive(session.place.host)
    if status is None and has_host and time.time() - session.since < HOST_SECONDS:
        return False
    kind = kind_of_vanished(app, session) if status is not None else "quit" if has_host else "lost"
    with app.database.transaction():
        if (stored := app.sessions.get(session.id)).exit.kind == "unclear":
            app.sessions.save(stored.with_exit(kind=kind))
    return True


def listen(app: App) -> None:
    """Keeps deciding unclear exits, and tells the pages when the list of restorable sessions has changed."""
    offered = {session.id for session in restorable.offered(app)}

    def look(session: Session) -> float | None:
        nonlocal offered
        if not settle(app, session):
            return _LOOK_SECONDS
        if session.ended or session.id in offered:
            before, offered = offered, {each.id for each in restorable.offered(app)}
            if offered != before:
                app.changes.publish(None)
        return None

    ChangeListener(app, "exits", look).start(session.id for session in app.sessions.exited("unclear"))


def _record_exit(app: App, conversation: str, kind: ExitKind, said_at: float) -> None:
    with app.database.transaction():
        for session in app.sessions.of_conversation(conversation):
            is_gone = session.place.process is not None and not tabs.is_alive(session.place.process)
            if is_gone and not session.ended and session.exit.kind is None and session.since <= said_at:
                app.sessions.save(session.with_exit(kind=kind))
