"""Gathering what the delivery decision needs."""

from collections.abc import Sequence

from thenq.core.delivery.decision import Situation, as_awaited
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.system import files


def auto_is_on(app: App, session: Session) -> bool:
    chosen = app.choices.auto_for(session.first_cwd)
    return app.settings.auto_advance if chosen is None else chosen


def awaited(app: App, note: Note) -> Note | None:
    return app.notes.find(note.conditions.after) if note.conditions.after else None


def of(app: App, session: Session, notes: Sequence[Note] | None = None, *, at_stop: bool = False) -> Situation:
    """Without `notes`, only those are read that can decide the next delivery."""
    if notes is None:
        notes = [*app.notes.with_status(session.id, "armed", "unconfirmed"), *app.notes.queue_head(session.id)]
    return Situation(
        session=session,
        notes=notes,
        auto=auto_is_on(app, session),
        budget=app.settings.max_auto_advance,
        awaited={other.id: as_awaited(other) for note in notes if (other := awaited(app, note))},
        has_folder=not files.is_gone(session.cwd),
        paused=app.choices.is_paused(),
        hold_on_question=app.settings.skip_advance_on_question,
        use_inbox=app.settings.use_inbox,
        at_stop=at_stop,
    )
