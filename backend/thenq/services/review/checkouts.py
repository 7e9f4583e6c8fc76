"""Who works in a checkout, and keeping agents out of it while thenq changes its files or its branch."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.sessions import naming, tabs
from thenq.store.catalog import Text
from thenq.system import git
from thenq.system.process import processes


def sessions_in(app: App, root: Path) -> list[Session]:
    """Those that run. A worktree inside this checkout is another checkout."""
    return [each for each in tabs.running(app) if git.root_above(each.cwd) == root]


def tabs_in(app: App, root: Path) -> list[Session]:
    """Also those whose agent has ended: a note of theirs may still be verified."""
    return [each for each in app.sessions.shown() if git.root_above(each.cwd) == root]


def others_at_work(app: App, session: Session, root: Path, since: float) -> tuple[str, ...]:
    """The labels of the other sessions that have worked there since then, or whose verify command has run."""

    def has_worked(other: Session) -> bool:
        has_verified = any(
            note.awaits_verdict or (note.verification and any(run.ended_at > since for run in note.verification.runs))
            for note in app.notes.results(1, other.id)
        )
        return is_at_work(other) or other.turn.ended_at > since or (other.ended and other.exit.mid_turn) or has_verified

    others = (each for each in app.sessions.alive_since(since) if each.id != session.id)
    return tuple(naming.label(app, each) for each in others if git.root_above(each.cwd) == root and has_worked(each))


def require_quiet(app: App, root: Path, text: Text) -> None:
    """It goes by the stored states, so the caller brings them up to date first."""
    for session in sessions_in(app, root):
        if is_at_work(session):
            raise ThenqError(text("review.busy", tab=naming.label(app, session)))
        if tabs.is_alive(session.queue.reserved_by):
            raise ThenqError(text("hold.checkout_busy"))
    for session in tabs_in(app, root):
        for note in app.notes.with_status(session.id, "armed", "unconfirmed", "running", "verifying"):
            # Whatever changed now would count as that note's work, or decide its verdict.
            if note.awaits_verdict or (note.status != "armed" and not session.ended):
                raise ThenqError(text("review.open_note", tab=naming.label(app, session), note=note.summary))


@contextlib.contextmanager
def reserved(app: App, root: Path, text: Text) -> Iterator[None]:
    """Refuses unless the checkout is quiet, and then holds the notes of its sessions until the end, or our own."""
    with app.database.transaction(durable=False):
        require_quiet(app, root, text)
        held = sessions_in(app, root)
        for session in held:
            app.sessions.save(session.with_queue(reserved_by=next(processes.lineage(os.getpid()))))
    try:
        yield
    finally:
        with app.database.transaction(durable=False):
            for session in held:
                app.sessions.save(app.sessions.get(session.id).with_queue(reserved_by=None, reviewed_at=time.time()))


def is_at_work(session: Session) -> bool:
    return not session.ended and (session.working or session.turn.subagents > 0)
