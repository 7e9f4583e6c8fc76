"""The one decision that every delivery goes through."""

from collections.abc import Sequence

from msgspec import Struct

from thenq.core.holds import Hold, first
from thenq.core.note import Note, Route
from thenq.core.session import Pause, Session

_PAUSE_HOLDS: dict[Pause, Hold] = {
    "interrupted": "interrupted",
    "error": "error",
    "limited": "limit",
    "unread": "unread_turn",
}


class Situation(Struct, frozen=True, kw_only=True):
    session: Session
    # The session's open notes, in queue order.
    notes: Sequence[Note]
    auto: bool
    budget: int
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


def decide(situation: Situation) -> Send | Held | None:
    """What to do with the session's next note. None: there is no note waiting."""
    note = next_note(situation)
    if note is None:
        return None
    hold = first(_standing(situation, note, _session_holds(situation)))
    route = route_for(situation, note)
    if hold is not None or route is None:
        return Held(note, hold or "no_route")
    return Send(note, route)


def next_note(situation: Situation) -> Note | None:
    """Armed notes go first. A note being edited keeps its place, so that auto never changes the order."""
    armed = [note for note in situation.notes if note.status == "armed"]
    if armed:
        shared = _session_holds(situation)
        return next((note for note in armed if not _standing(situation, note, shared)), armed[0])
    return next((note for note in situation.notes if note.status == "queued"), None)


def holds_by_note(situation: Situation) -> dict[str, Hold | None]:
    """The hold of each waiting note. One with none of its own waits for whatever keeps the next note."""
    shared, decision = _session_holds(situation), decide(situation)
    ahead = decision.hold if isinstance(decision, Held) else None
    waiting = (note for note in situation.notes if note.status in ("queued", "armed"))
    return {note.id: first(_standing(situation, note, shared)) or ahead for note in waiting}


def holds_of(situation: Situation, note: Note) -> set[Hold]:
    """Every hold that applies to the note, overridden or not."""
    return _session_holds(situation) | _note_holds(situation, note)


def route_for(situation: Situation, note: Note | None = None) -> Route | None:
    session = situation.session
    if session.ended or session.unplaced_in is not None:
        return None
    if session.pane is not None and not session.detached:
        return "tmux"
    # Only typed text runs as a command.
    if note is not None and note.command:
        return None
    can_continue = session.hooked and session.continuations < session.max_continuations
    if situation.at_stop:
        return "stop_reply" if can_continue else None
    if session.inbox is not None and situation.use_inbox:
        return "inbox"
    return "stop_reply" if can_continue and session.turn_open else None


def _standing(situation: Situation, note: Note, shared: set[Hold]) -> set[Hold]:
    waived = situation.session.waivers.get(note.id, ()) if note.status == "armed" else ()
    holds = (shared | _note_holds(situation, note)).difference(waived)
    if note.answers is not None and note.status == "armed":
        # A reply stands for the user's own typing.
        holds -= {"question", "background", *_PAUSE_HOLDS.values()}
    if not situation.at_stop and route_for(situation, note) == "stop_reply":
        holds.add("busy")
    return holds


def _session_holds(situation: Situation) -> set[Hold]:
    session = situation.session
    applies: dict[Hold, bool] = {
        "no_agent": session.ended or session.suspended,
        "dialog": session.status == "waiting",
        "unconfirmed": any(note.status == "unconfirmed" for note in situation.notes),
        "busy": session.working,
        "question": session.question is not None and situation.hold_on_question,
        "background": session.subagents > 0,
        "unknown_screen": session.status == "unknown",
    }
    holds = {hold for hold, present in applies.items() if present}
    if session.pause is not None:
        holds.add(_PAUSE_HOLDS[session.pause])
    if session.obstacle is not None:
        holds.add(session.obstacle)
    return holds


def _note_holds(situation: Situation, note: Note) -> set[Hold]:
    by_auto = note.status == "queued"
    applies: dict[Hold, bool] = {
        "no_route": route_for(situation, note) is None,
        "editing": note.editing,
        "auto_off": by_auto and not situation.auto,
        "budget": by_auto and situation.session.auto_used >= situation.budget,
    }
    return {hold for hold, present in applies.items() if present}
