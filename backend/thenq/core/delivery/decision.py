"""The one decision that every delivery goes through."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from thenq.core.holds import Hold, first
from thenq.core.notes.conditions import CheckState
from thenq.core.notes.note import CLOSED, SAFE_CHARS, WAITING, Note, Route, Status
from thenq.core.sessions.session import Pause, Session

# A note's status, or that it is open in the ideabox, where it cannot get done.
Awaited = Status | Literal["ideabox"]

_PAUSE_HOLDS: dict[Pause, Hold] = {
    "interrupted": "interrupted",
    "missing": "missing",
    "unresumed": "unresumed",
    "exited": "exited",
    "error": "error",
    "limited": "limit",
    "refused": "refused",
    "unread": "unread_turn",
}
_KEEP_THEIR_PLACE: set[Hold] = {"editing", "check", "clearing"}


class Situation(Struct, frozen=True, kw_only=True):
    session: Session
    # The session's open notes, in queue order.
    notes: Sequence[Note]
    auto: bool
    budget: int
    # The notes that one of these waits for.
    awaited: Mapping[str, Awaited] = {}
    has_folder: bool = True
    paused: bool = False
    hold_on_question: bool = True
    use_inbox: bool = True
    # The agent's Stop hook is waiting for our answer.
    at_stop: bool = False


class Send(Struct, frozen=True):
    note: Note
    route: Route


class Held(Struct, frozen=True):
    note: Note
    hold: Hold


class Prepare(Struct, frozen=True):
    """Nothing holds the note, but this has to come first."""

    note: Note
    step: Literal["check", "clear"]


def decide(situation: Situation) -> Send | Prepare | Held | None:
    """What to do with the session's next note. None: no note is in line."""
    note = next_note(situation)
    if note is None:
        return None
    holds, route = _standing(situation, note, _session_holds(situation)), route_for(situation, note)
    if holds == {"check"}:
        return Prepare(note, "check")
    if holds or route is None:
        return Held(note, first(holds) or "no_route")
    return Prepare(note, "clear") if _must_clear(situation, note) else Send(note, route)


def next_note(situation: Situation) -> Note | None:
    """Armed notes go first. A note being edited or prepared keeps its place, so that auto never changes the order."""
    in_line = [note for note in situation.notes if note.status in WAITING and not waits_for(situation, note)]
    armed = [note for note in in_line if note.status == "armed"]
    if not armed:
        return next(iter(in_line), None)
    shared = _session_holds(situation)
    return next((note for note in armed if _standing(situation, note, shared) <= _KEEP_THEIR_PLACE), armed[0])


def waits_for(situation: Situation, note: Note) -> Hold | None:
    """The condition for which it lets later notes pass."""
    unmet = _condition_holds(situation, note) - _waived(situation, note) - {"clearing"}
    return first(unmet if check_state(situation.session, note) == "failed" else unmet - {"check"})


def held_notes(situation: Situation) -> list[Held]:
    """Those that let others pass, and the next one if it is held."""
    waiting = (note for note in situation.notes if note.status in WAITING)
    decision = decide(situation)
    aside = [Held(note, hold) for note in waiting if (hold := waits_for(situation, note))]
    return [*aside, decision] if isinstance(decision, Held) else aside


def holds_by_note(situation: Situation) -> dict[str, Hold | None]:
    """The hold of each waiting note. One with none of its own waits for whatever keeps the next note."""
    shared, decision = _session_holds(situation), decide(situation)
    ahead = decision.hold if isinstance(decision, Held) else None
    if isinstance(decision, Prepare):
        ahead = "check" if decision.step == "check" else "clearing"
    waiting = (note for note in situation.notes if note.status in WAITING)
    return {note.id: first(_standing(situation, note, shared)) or ahead for note in waiting}


def holds_of(situation: Situation, note: Note) -> set[Hold]:
    """Every hold that applies to the note, overridden or not."""
    return _session_holds(situation) | _note_holds(situation, note)


def check_state(session: Session, note: Note) -> CheckState | None:
    """None: it has not run since the last turn."""
    run = note.check_run
    return run.state if run and run.turn_ended_at == session.turn.ended_at and not session.turn.is_open else None


def hold_detail(note: Note, hold: Hold | None, awaited: Awaited | None) -> str | None:
    """The hold, or a more exact word for it."""
    if hold == "after" and awaited in ("deleted", "cut_short", "ideabox"):
        return f"after_{awaited}"
    if hold == "check" and note.conditions.check is None:
        return "check_ahead"
    if hold == "check" and note.check_run is not None and note.check_run.state != "passed":
        return f"check_{note.check_run.state}"
    return hold


def as_awaited(note: Note) -> Awaited:
    return "ideabox" if note.session is None and note.status not in CLOSED else note.status


def route_for(situation: Situation, note: Note | None = None) -> Route | None:
    session = situation.session
    if session.ended or session.place.unplaced_in is not None:
        return None
    if session.place.pane is not None and not session.place.detached:
        return "tmux"
    # Only typed text runs as a command.
    if note is not None and note.command:
        return None
    can_continue = session.place.hooked and session.turn.continuations < session.support.max_continuations
    has_inbox = session.place.inbox is not None and situation.use_inbox
    if situation.at_stop:
        too_long = has_inbox and note is not None and len(note.text) > SAFE_CHARS
        return "stop_reply" if can_continue and not too_long else None
    if has_inbox:
        return "inbox"
    return "stop_reply" if can_continue and session.turn.is_open else None


def _must_clear(situation: Situation, note: Note) -> bool:
    forced = _waived(situation, note) & {"no_clear", "clearing"}
    return note.conditions.fresh and not situation.session.conversation.blank and not forced


def _waived(situation: Situation, note: Note) -> set[Hold]:
    return set(situation.session.queue.overrides.get(note.id, ()) if note.status == "armed" else ())


def _standing(situation: Situation, note: Note, shared: set[Hold]) -> set[Hold]:
    holds = (shared | _note_holds(situation, note)) - _waived(situation, note)
    if note.answers is not None and note.status == "armed":
        # A reply stands for the user's own typing.
        holds -= {"paused", "question", "background", *_PAUSE_HOLDS.values()}
    if note.resumes == situation.session.outcome.cut_at:
        holds -= {"limit"}
    awaits_stop = not situation.at_stop and route_for(situation, note) == "stop_reply"
    # Neither a clear nor a check belongs in the middle of a turn, whatever was overridden.
    if awaits_stop or ("busy" in shared and ("check" in holds or _must_clear(situation, note))):
        holds.add("busy")
    return holds


def _session_holds(situation: Situation) -> set[Hold]:
    session = situation.session
    applies: dict[Hold, bool] = {
        "no_agent": session.ended or session.suspended,
        "no_folder": not situation.has_folder,
        "dialog": session.turn.status == "waiting",
        "unconfirmed": any(note.status == "unconfirmed" for note in situation.notes),
        "paused": situation.paused,
        "busy": session.working,
        "question": session.outcome.question is not None and situation.hold_on_question,
        "background": session.turn.subagents > 0,
        "unknown_screen": session.turn.status == "unknown",
    }
    holds = {hold for hold, present in applies.items() if present}
    if session.outcome.pause is not None:
        holds.add(_PAUSE_HOLDS[session.outcome.pause])
    if session.queue.obstacle is not None:
        holds.add(session.queue.obstacle)
    return holds


def _note_holds(situation: Situation, note: Note) -> set[Hold]:
    by_auto = note.status == "queued"
    applies: dict[Hold, bool] = {
        "no_route": route_for(situation, note) is None,
        "editing": note.editing,
        "auto_off": by_auto and not situation.auto,
        "budget": by_auto and situation.session.queue.auto_used >= situation.budget,
    }
    return {hold for hold, present in applies.items() if present} | _condition_holds(situation, note)


def _condition_holds(situation: Situation, note: Note) -> set[Hold]:
    session, wanted = situation.session, note.conditions
    uncleared = wanted.fresh and not session.conversation.blank
    applies: dict[Hold, bool] = {
        "parked": wanted.parked,
        "scheduled": wanted.at is not None,
        "after": wanted.after is not None and situation.awaited.get(wanted.after) != "done",
        "check": wanted.check is not None and check_state(session, note) != "passed",
        "no_clear": uncleared and not session.can_clear,
        "clearing": uncleared and note.cleared == (session.conversation.id or ""),
    }
    return {hold for hold, present in applies.items() if present}
