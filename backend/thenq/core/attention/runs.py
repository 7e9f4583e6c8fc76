"""When a run of notes is over, and what it came to."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from thenq.core.delivery.decision import Facts, Held, decide
from thenq.core.holds import Hold
from thenq.core.ids import SessionId
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Run, Session

# These come between two notes of a run.
_BETWEEN_NOTES: set[Hold] = {"checkout_busy", "clearing", "busy", "unknown_screen"}
# The end of a single note is a finished turn.
_FEWEST_NOTES = 2


class Summary(Struct, frozen=True):
    done: int
    failed: int
    open: int


def as_of_now(facts: Facts, now: float) -> Run | None:
    """The session's latest run, ended if nothing more will go without the user."""
    run = facts.session.queue.run
    return run if run is None or run.ended_at is not None or _goes_on(facts) else replace(run, ended_at=now)


def just_ended(session: Session) -> Run | None:
    """Its run, if no turn has come after it."""
    run = session.queue.run
    is_latest = run is not None and run.ended_at is not None and run.ended_at >= session.turn.ended_at
    return run if is_latest and not session.working else None


def sharing(run: Run, members: Sequence[Session]) -> dict[SessionId, Run]:
    """The runs of a pool's members that have gone on beside this one, by session."""
    theirs = {each.id: each.queue.run for each in members if each.queue.run and each.queue.run.is_shared}
    return {key: other for key, other in theirs.items() if other.ended_at is None or other.ended_at >= run.began_at}


def summary_of(results: Sequence[Note], still_open: int) -> Summary | None:
    """`still_open` leaves out the notes that were cut short."""
    failed = sum(note.status == "cut_short" or note.verdict == "failed" for note in results)
    done = sum(note.status == "done" and note.verdict != "failed" for note in results)
    return Summary(done, failed, still_open) if len(results) >= _FEWEST_NOTES else None


def _goes_on(facts: Facts) -> bool:
    session = facts.session
    if session.ended:
        return False
    if session.working or session.turn.subagents or facts.recovers or any(map(_is_under_way, facts.notes)):
        return True
    decision = decide(facts)
    return decision.hold in _BETWEEN_NOTES if isinstance(decision, Held) else decision is not None


def _is_under_way(note: Note) -> bool:
    """A running note with a result has asked a question."""
    return note.status == "unconfirmed" or note.awaits_verdict or (note.status == "running" and note.result is None)
