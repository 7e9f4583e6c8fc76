"""The agents and tabs of a worktree that is being finished."""

import os
import time
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.core.notes.note import StoredStatus
from thenq.core.sessions.events import Exited
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import screen_check
from thenq.services.notes import queue
from thenq.services.projects.launch import session_restore
from thenq.services.review import checkouts
from thenq.services.sessions import naming, tabs, transitions
from thenq.services.workspace import terminals
from thenq.store.catalog import Text
from thenq.system import git, threads
from thenq.system.process import processes

_EXIT_SECONDS = 15
_UNDER_WAY: tuple[StoredStatus, ...] = ("unconfirmed", "running", "verifying")


def require_resting(app: App, root: Path, text: Text, *, even_armed: bool = True) -> None:
    """Stricter than `checkouts.require_quiet`: a note that waits to go, or for an answer, is work that is not done."""
    statuses: tuple[StoredStatus, ...] = (*_UNDER_WAY, "armed") if even_armed else _UNDER_WAY
    for session in checkouts.sessions_in(app, root):
        if is_at_work(session):
            raise ThenqError(text("finish.busy", tab=naming.label(app, session)))
        for note in app.notes.with_status(session.id, *statuses):
            raise ThenqError(text("finish.open_note", tab=naming.label(app, session), note=note.summary))


def is_at_work(session: Session) -> bool:
    return session.state in ("busy", "waiting") or session.turn.subagents > 0


def require_closable(app: App, root: Path, text: Text) -> None:
    """Its agents are to end, so it is not enough that none is known to work."""
    require_resting(app, root, text)
    callers = set(processes.lineage(os.getpid()))
    for session in checkouts.sessions_in(app, root):
        tab, box = naming.label(app, session), screen_check.input_box(app, session)
        screen = box.screen if isinstance(box, screen_check.Box) else None
        if session.place.process in callers or box == "dialog" or (screen and screen.busy):
            raise ThenqError(text("finish.busy", tab=tab))
        if session.starting or session.turn.status == "unknown":
            raise ThenqError(text("finish.unknown_state", tab=tab))
        # The box may show a paste only as a tag, so a copy of it would not do.
        if screen and screen.draft:
            raise ThenqError(text("finish.draft", tab=tab))


def out_of_sight(app: App, root: Path) -> list[str]:
    """The labels of the agents whose input box thenq cannot see, as outside tmux."""
    running = checkouts.sessions_in(app, root)
    return [naming.label(app, each) for each in running if isinstance(screen_check.input_box(app, each), str)]


def tabs_in(app: App, root: Path) -> list[Session]:
    """Also those whose agent has ended, or would be offered for a restore."""
    known = {each.id: each for each in [*app.sessions.shown(), *app.sessions.exited("lost")]}
    known |= {each.id: each for each in app.sessions.exited("unclear")}
    return [each for each in known.values() if each.report is None and each.cwd and git.root_above(each.cwd) == root]


def turns(app: App, root: Path) -> set[object]:
    """It gets a new member with each turn that begins there."""
    worked = (each for each in tabs_in(app, root) if each.has_had_a_turn or is_at_work(each))
    return {(each.id, each.turn.prompted_at, each.turn.ended_at, is_at_work(each)) for each in worked}


def end_all(app: App, root: Path, text: Text) -> None:
    """Each gets the signal with which a system asks a program to quit. Nothing is typed, and nothing is killed."""
    running = checkouts.sessions_in(app, root)
    for session in running:
        # First, so that it is never taken for lost and offered for a restore.
        _set_exit(app, session, quits=True)
        session_restore.ask_to_quit(session.place.process)
    threads.until(lambda: not any(tabs.is_alive(each.place.process) for each in running), _EXIT_SECONDS)
    if stayed := [each for each in running if tabs.is_alive(each.place.process)]:
        for session in stayed:
            _set_exit(app, session, quits=False)
        raise ThenqError(text("finish.agent_stays", tab=naming.label(app, stayed[0])))


def close_tabs(app: App, sessions: list[Session]) -> tuple[int, int]:
    """Returns how many notes went to the ideabox, and how many results nobody had read."""
    notes = unread = 0
    with app.database.transaction():
        for session in (app.sessions.get(each.id) for each in sessions):
            if tabs.is_alive(session.place.process) and not session.ended:
                # It has been started again elsewhere.
                continue
            if not session.ended:
                transitions.record(app, session.started(), [Exited("quit", at=time.time())])
            notes, unread = notes + len(app.notes.open(session.id)), unread + len(app.notes.unread(session.id))
            queue.close_tab(app, session.id)
    terminals.end_orphan_shells(app)
    return notes, unread


def _set_exit(app: App, session: Session, *, quits: bool) -> None:
    with app.database.transaction():
        app.sessions.save(app.sessions.get(session.id).with_exit(kind="quit" if quits else None))
