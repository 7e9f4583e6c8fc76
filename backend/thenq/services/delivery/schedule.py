"""What happens by the clock: notes that arm themselves, and going on after a usage limit.

The wall clock is read at every poll and no timer is set, so sleep, a restart and a clock change need no handling.
"""

from msgspec.structs import replace

from thenq.core.sessions import limits
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import send
from thenq.services.notes import queue
from thenq.services.sessions import transitions


def arm_due(app: App, now: float) -> None:
    with app.database.transaction():
        for note in app.notes.due(now):
            app.log.add(now, note, "due")
            # So that no override of an earlier Send comes along.
            note = queue.disarm(app, note.id)
            send.mark_armed(app, replace(note, conditions=replace(note.conditions, at=None)))


def go_on_after_limit(app: App, session: Session, now: float) -> None:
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
                resumed = session.with_outcome(resumed_cut=session.outcome.cut_at, resumes=session.outcome.resumes + 1)
                app.sessions.save(resumed)
                note = queue.reorder(app, queue.add(app, settings.resume_text, session.id).id, 1)
                send.mark_armed(app, replace(note, resumes=session.outcome.cut_at))
