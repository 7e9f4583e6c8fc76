"""Reading from the store what the delivery decision needs."""

from collections.abc import Sequence

from thenq.core.delivery import counts, decision
from thenq.core.delivery.decision import Awaited, Facts
from thenq.core.holds import Hold
from thenq.core.ids import NoteId, SessionId, is_session_tab, pool_tab
from thenq.core.machines import machine_of
from thenq.core.notes.note import WAITING, Note
from thenq.core.sessions.session import Process, Session
from thenq.services.app import App
from thenq.services.delivery import recoveries
from thenq.system import files

# A waiting note's hold, and the unmet condition, if any, that lets later notes pass it.
Holds = tuple[Hold | None, Hold | None]


def read(app: App, session: Session, notes: Sequence[Note] | None = None) -> Facts:
    """Without `notes`, only those are read that can decide the next delivery."""
    pool_notes: Sequence[Note] = ()
    if notes is None:
        under_way = app.notes.with_status(session.id, "armed", "unconfirmed", "running", "verifying")
        notes = [*under_way, *_queued(app, session, session.id)]
        if session.queue.pool is not None and not session.ended:
            pool_notes = _queued(app, session, pool_tab(session.queue.pool))
    auto = auto_is_on(app, session)
    return Facts(
        session=session,
        notes=notes,
        pool_notes=pool_notes,
        auto=auto,
        recovers=recoveries.is_pending_after_error(app, session, auto=auto),
        budget=app.settings.max_auto_advance,
        awaited={other.id: as_awaited(app, other) for note in (*notes, *pool_notes) if (other := awaited(app, note))},
        failed=_failed(app, session),
        has_folder=not files.is_gone(session.cwd),
        is_checkout_busy=session.queue.reserved_by is not None and _is_alive(session.queue.reserved_by),
        paused=app.choices.is_paused(),
        hold_on_question=app.settings.skip_advance_on_question,
        use_inbox=app.settings.use_inbox,
    )


def stored(app: App, session_id: SessionId) -> Facts:
    """Leaves out the obstacle that the last screen check found, since a delivery checks again."""
    return read(app, app.sessions.get(session_id).with_queue(obstacle=None))


def holds_in(app: App, tab: SessionId, notes: Sequence[Note]) -> dict[NoteId, Holds]:
    if machine_of(tab):
        return {each.id: ("offline", None) for each in notes}
    if not is_session_tab(tab):
        return {each.id: _holds_in_pool(app, each) for each in notes if each.pool and each.status in WAITING}
    known = read(app, app.sessions.get(tab), notes)
    holds = decision.holds_by_note(known)
    return {each.id: (holds[each.id], decision.waits_for(known, each)) for each in notes if each.id in holds}


def holds_of(app: App, note: Note) -> Holds:
    if note.status not in WAITING:
        return None, None
    if machine_of(note.tab):
        return "offline", None
    if note.session is None:
        return _holds_in_pool(app, note) if note.pool else (None, None)
    others = [each for each in read(app, app.sessions.get(note.session)).notes if each.id != note.id]
    return holds_in(app, note.session, sorted([*others, note], key=lambda each: each.position))[note.id]


def left_by_kill(app: App, session: Session) -> list[Note]:
    """A plan's item, or the clear before it, that an earlier thenq has claimed, and that has begun no turn."""
    notes = app.notes.with_status(session.id, "armed", "unconfirmed")
    last_turn = max(session.turn.prompted_at, session.turn.ended_at)
    left = [note for note in notes if note.status == "unconfirmed" and last_turn < (note.sent_at or 0) < app.started_at]
    return left if any(note.plan for note in notes) else []


def auto_is_on(app: App, session: Session) -> bool:
    chosen = app.choices.auto_for(session.first_cwd)
    return app.settings.auto_advance if chosen is None else chosen


def awaited(app: App, note: Note) -> Note | None:
    return app.notes.find(note.conditions.after) if note.conditions.after else None


def as_awaited(app: App, note: Note) -> Awaited:
    """A note whose agent will be asked to go on can still get done."""
    return "running" if recoveries.is_pending_for(app, note) else decision.as_awaited(note)


def _queued(app: App, session: Session, tab: SessionId) -> list[Note]:
    """Once agents have had their row, a note of the user's may pass any number of theirs."""
    head = app.notes.queue_head(tab)
    return app.notes.with_status(tab, "queued") if any(counts.is_capped(session, each) for each in head) else head


def _holds_in_pool(app: App, note: Note) -> Holds:
    other = awaited(app, note)
    hold = decision.hold_in_pool(note, as_awaited(app, other) if other else None, paused=app.choices.is_paused())
    return hold, None if hold in ("editing", "paused") else hold


def _failed(app: App, session: Session) -> Note | None:
    note = app.notes.find(session.queue.failed) if session.queue.failed else None
    is_undone = note and note.change and note.change.undone
    return note if note and note.status == "done" and note.has_open_failure and not is_undone else None


def _is_alive(process: Process) -> bool:
    # Not at the top: commands that list notes seldom need it.
    from thenq.system.process import processes

    return processes.current(process) is not None
