"""What happens by the clock: notes that arm themselves, and going on after a passing error or a usage limit.

The wall clock is read at every poll and no timer is set, so sleep, a restart and a clock change need no handling.
"""

from msgspec.structs import replace

from thenq.core.notes.note import Note
from thenq.core.sessions import limits
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import facts, recoveries, send
from thenq.services.notes import queue
from thenq.services.sessions import transitions
from thenq.store import shared_tabs

_AFTER_ERROR = "Your last turn was cut short by a passing error. Continue where you left off."


def arm_due(app: App, now: float) -> None:
    with app.database.transaction():
        for note in app.notes.due(now):
            app.log.add(now, note, "due")
            # So that no override of an earlier Send comes along.
            note = queue.disarm(app, note.id)
            send.mark_armed(app, replace(note, conditions=replace(note.conditions, at=None)))


def release_due_in_pools(app: App, now: float) -> None:
    """A pool's note is not armed: once its time has come, the first free member takes it."""
    if shared_tabs.due_in_pools(app.database, now):
        with app.database.transaction():
            for note in map(app.notes.get, shared_tabs.due_in_pools(app.database, now)):
                app.log.add(now, app.notes.save(replace(note, conditions=replace(note.conditions, at=None))), "due")


def is_recovery_pending(app: App, note: Note) -> bool:
    """The note is cut short, and thenq will ask its agent to go on: after an error or a usage limit."""
    with app.database.held_still():
        # A caller's copy may be from before the agent took it up again.
        stored = app.notes.get(note.id)
        has_gone_on = note.status == "cut_short" and stored.attempts > note.attempts
        return has_gone_on or recoveries.is_pending_for(app, stored)


def go_on(app: App, session: Session, now: float) -> None:
    if _is_time_after_error(app, session, now):
        with app.database.transaction():
            if _is_time_after_error(app, session := app.sessions.get(session.id), now):
                _ask_to_go_on(app, session.with_outcome(error_resumes=session.outcome.error_resumes + 1), _AFTER_ERROR)
    else:
        _go_on_after_limit(app, session, now)


def _is_time_after_error(app: App, session: Session, now: float) -> bool:
    if not session.queue.recovers or session.working or session.turn.status != "idle":
        return False
    at = recoveries.due_at(app, session, auto=facts.auto_is_on(app, session))
    return at is not None and now >= at


def _go_on_after_limit(app: App, session: Session, now: float) -> None:
    settings = app.settings
    if not settings.resume_after_limit or limits.resume_step(session, now, settings.resume_delay) is None:
        return
    with app.database.transaction():
        session = app.sessions.get(session.id)
        match limits.resume_step(session, now, settings.resume_delay):
            case "resumed_itself":
                transitions.take_up(app, session.id, session.outcome.cut_at)
                transitions.update(app, session, session.with_outcome(pause=None, failure=None))
            case "prompt":
                _ask_to_go_on(app, session.with_outcome(resumes=session.outcome.resumes + 1), settings.resume_text)


def _ask_to_go_on(app: App, session: Session, text: str) -> None:
    """With a note of thenq's own, whose turn takes up the one that was cut short."""
    app.sessions.save(session.with_outcome(resumed_cut=session.outcome.cut_at))
    note = queue.reorder(app, queue.add(app, text, session.id).id, 1)
    send.mark_armed(app, replace(note, resumes=session.outcome.cut_at))
