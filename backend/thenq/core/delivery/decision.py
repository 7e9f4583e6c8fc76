"""The one decision that every delivery goes through."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from thenq.core.delivery import counts
from thenq.core.holds import Hold, first
from thenq.core.ids import IDEABOX, NoteId
from thenq.core.notes.attempt import RouteName
from thenq.core.notes.conditions import CheckRun, CheckState
from thenq.core.notes.note import CLOSED, SAFE_CHARS, WAITING, Note, Status
from thenq.core.notes.outcomes import has_stale_retry
from thenq.core.sessions.session import Pause, Session

# A note's status, or that it is open in the ideabox, where it cannot get done, or that its verdict is `failed`.
Awaited = Status | Literal["ideabox", "failed"]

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


class Facts(Struct, frozen=True, kw_only=True):
    session: Session
    # The session's open notes, in queue order.
    notes: Sequence[Note]
    auto: bool
    # How many notes Auto may send in a row. None: any number.
    budget: int | None
    # The first of those in the pool that it has joined.
    pool_notes: Sequence[Note] = ()
    # thenq will ask the agent to go on after a passing error.
    recovers: bool = False
    # The notes that one of these waits for.
    awaited: Mapping[str, Awaited] = {}
    # The note whose failed verdict holds the queue.
    failed: Note | None = None
    has_folder: bool = True
    is_checkout_busy: bool = False
    paused: bool = False
    hold_on_question: bool = True
    use_inbox: bool = True
    # The route of a caller who waits for the note: the Stop hook, or `/next`.
    via: RouteName | None = None


class Send(Struct, frozen=True):
    note: Note
    route: RouteName
    # The agent's conversation is cleared before it, by a note of its own.
    clears_first: bool = False


class Held(Struct, frozen=True):
    note: Note
    hold: Hold


class Prepare(Struct, frozen=True):
    """Nothing holds the note, but its check has to pass first."""

    note: Note


def decide(facts: Facts) -> Send | Prepare | Held | None:
    """What to do with the session's next note. None: no note is in line."""
    if facts.via == "next":
        return _for_next_command(facts)
    own = _decide_among_notes(facts)
    if not facts.pool_notes or not _leaves_room_for_pool(facts, own):
        return own
    shared = _decide_among_notes(replace(facts, notes=[*_under_way(facts), *facts.pool_notes]))
    # The hold of a note that the user has asked this session for says more than the pool's.
    is_own_wanted = own is not None and is_wanted(facts, own.note)
    return own if shared is None or (isinstance(shared, Held) and is_own_wanted) else shared


def _leaves_room_for_pool(facts: Facts, own: Send | Prepare | Held | None) -> bool:
    """A session's own notes come first, unless they cannot go."""
    if not isinstance(own, Held):
        return own is None
    return not (is_wanted(facts, own.note) and own.hold in _KEEP_THEIR_PLACE)


def _under_way(facts: Facts) -> list[Note]:
    return [note for note in facts.notes if note.status not in WAITING or note.awaits_verdict]


def _decide_among_notes(facts: Facts) -> Send | Prepare | Held | None:
    note = next_note(facts)
    if note is None:
        return None
    holds, route = _holds_in_force(facts, note, _session_holds(facts)), route_for(facts, note)
    if holds == {"check"}:
        return Prepare(note)
    if holds or route is None:
        return Held(note, first(holds) or "no_route")
    return Send(note, route, clears_first=_must_clear(facts, note))


def next_note(facts: Facts) -> Note | None:
    """Armed notes go first. A note being edited or prepared keeps its place, so that auto never changes the order."""
    in_line = [note for note in facts.notes if note.status in WAITING and not waits_for(facts, note)]
    # The user's notes pass those of agents that have had their row.
    in_line = [
        note for note in in_line if is_wanted(facts, note) and not counts.is_capped(facts.session, note)
    ] or in_line
    armed = sorted((note for note in in_line if note.status == "armed"), key=lambda note: note.retry is None)
    if not armed:
        return next(iter(in_line), None)
    shared = _session_holds(facts)
    return next((note for note in armed if _holds_in_force(facts, note, shared) <= _KEEP_THEIR_PLACE), armed[0])


def is_wanted(facts: Facts, note: Note) -> bool:
    """It is to go without a further word from the user. A pool's note needs no Auto."""
    return note.status == "armed" or facts.auto or note.pool is not None


def waits_for(facts: Facts, note: Note) -> Hold | None:
    """The unmet condition that keeps the note out of line, so that later notes may pass it."""
    unmet = _condition_holds(facts, note) - _overridden(facts, note) - {"clearing"}
    return first(unmet if check_state(facts.session, note) == "failed" else unmet - {"check"})


def held_notes(facts: Facts) -> list[Held]:
    """The notes that wait out of line for a condition, and the next note if it is held."""
    waiting = (note for note in facts.notes if note.status in WAITING)
    decision = decide(facts)
    aside = [Held(note, hold) for note in waiting if (hold := waits_for(facts, note))]
    return [*aside, decision] if isinstance(decision, Held) else aside


def holds_by_note(facts: Facts) -> dict[NoteId, Hold | None]:
    """The hold of each waiting note. One with none of its own has that of the next note."""
    shared, decision = _session_holds(facts), _decide_among_notes(facts)
    ahead = decision.hold if isinstance(decision, Held) else None
    if isinstance(decision, Prepare):
        ahead = "check"
    if isinstance(decision, Send) and decision.clears_first:
        ahead = "clearing"
    waiting = (note for note in facts.notes if note.status in WAITING)
    return {note.id: first(_holds_in_force(facts, note, shared)) or ahead for note in waiting}


def hold_in_pool(note: Note, awaited: Awaited | None, *, paused: bool) -> Hold | None:
    """Why no member takes it, however free."""
    wanted = note.conditions
    applies: dict[Hold, bool] = {
        "editing": note.editing,
        "paused": paused,
        "parked": wanted.parked,
        "scheduled": wanted.at is not None,
        "after": wanted.after is not None and awaited != "done",
        "check": note.check_run is not None and note.check_run.state != "passed",
    }
    return first({hold for hold, present in applies.items() if present})


def holds_of(facts: Facts, note: Note) -> set[Hold]:
    """Every hold that applies to the note, overridden or not."""
    return _session_holds(facts) | _note_holds(facts, note)


def check_state(session: Session, note: Note) -> CheckState | None:
    """None if the note's check has not run since the last turn."""
    run = note.check_run
    if run is not None and note.session is None:
        # A pool's note is checked in the folder of each member that would take it.
        own = session.queue.pool_checks.get(check_key(note))
        run = CheckRun(own.turn_ended_at, "passed" if own.passed else "failed") if own else None
    return run.state if run and run.turn_ended_at == session.turn.ended_at and not session.turn.is_open else None


def check_key(note: Note) -> str:
    return f"{note.id} {note.conditions.check}"


def hold_detail(note: Note, hold: Hold | None, awaited: Awaited | None) -> str | None:
    """The hold, or a more exact word for it."""
    if hold == "after" and awaited in ("deleted", "cut_short", "ideabox", "failed"):
        return f"after_{awaited}"
    if hold == "check" and note.conditions.check is None:
        return "check_ahead"
    if hold == "check" and note.check_run is not None and note.check_run.state != "passed":
        return f"check_{note.check_run.state}"
    return hold


def as_awaited(note: Note) -> Awaited:
    if note.status == "done" and note.has_open_failure:
        return "failed"
    return "ideabox" if note.tab == IDEABOX and note.status not in CLOSED else note.shown_status


def route_for(facts: Facts, note: Note | None = None) -> RouteName | None:
    session = facts.session
    if session.ended or session.place.unplaced_in is not None:
        return None
    if session.place.can_be_typed_into:
        return "tmux" if facts.via is None else None
    # Only typed text runs as a command.
    if note is not None and note.goes_as_command:
        return None
    can_continue = session.place.hooked and session.turn.continuations < session.support.max_continuations
    has_inbox = session.place.inbox is not None and facts.use_inbox
    if facts.via == "stop_reply":
        too_long = has_inbox and note is not None and len(note.prompt) > SAFE_CHARS
        return "stop_reply" if can_continue and not too_long else None
    if has_inbox:
        return "inbox"
    return "stop_reply" if can_continue and session.turn.is_open else None


def _for_next_command(facts: Facts) -> Send | Held | None:
    """The agent asks for it during a turn, so no hold of the session counts. It is too late for a clear or a check."""

    def can_be_printed(note: Note) -> bool:
        wanted = note.conditions_in_force
        waits = wanted.at is not None or facts.awaited.get(wanted.after or "", "done") != "done"
        parked = wanted.parked and note.status == "queued"
        return note.status in WAITING and not (note.goes_as_command or waits or parked or wanted.fresh or wanted.check)

    printable = filter(can_be_printed, facts.notes)
    note = min(
        printable, key=lambda note: (counts.is_capped(facts.session, note), note.status != "armed"), default=None
    )
    if note is None:
        return None
    if counts.is_capped(facts.session, note):
        return Held(note, "budget")
    # One that is being edited keeps its place.
    return Held(note, "editing") if note.editing else Send(note, "next")


def _must_clear(facts: Facts, note: Note) -> bool:
    forced = _overridden(facts, note) & {"no_clear", "clearing"}
    return note.conditions_in_force.fresh and not facts.session.conversation.blank and not forced


def _overridden(facts: Facts, note: Note) -> set[Hold]:
    return set(facts.session.queue.overrides.get(note.id, ()) if note.status == "armed" else ())


def _holds_in_force(facts: Facts, note: Note, shared: set[Hold]) -> set[Hold]:
    holds = (shared | _note_holds(facts, note)) - _overridden(facts, note)
    if note.answers is not None and note.status == "armed":
        # A reply stands for the user's own typing.
        holds -= {"paused", "failed", "question", "background", *_PAUSE_HOLDS.values()}
    if note.resumes == facts.session.outcome.cut_at:
        holds -= {"limit", "error", "failed"}
    if note.retry is not None and not has_stale_retry(note, facts.session):
        holds -= {"verifying", "failed"}
    if (note.answers or note.resumes) and all(each.status != "verifying" for each in facts.notes):
        # The retry's turn waits for it.
        holds -= {"verifying"}
    awaits_stop = facts.via is None and route_for(facts, note) == "stop_reply"
    # Neither a clear nor a check belongs in the middle of a turn, whatever was overridden.
    if awaits_stop or ("busy" in shared and ("check" in holds or _must_clear(facts, note))):
        holds.add("busy")
    return holds


def _session_holds(facts: Facts) -> set[Hold]:
    session = facts.session
    applies: dict[Hold, bool] = {
        "no_agent": session.ended or session.suspended,
        "no_folder": not facts.has_folder,
        "dialog": session.turn.status == "waiting",
        "unconfirmed": any(note.status == "unconfirmed" for note in facts.notes),
        "verifying": any(_keeps_others_waiting(facts, note) for note in facts.notes),
        "checkout_busy": facts.is_checkout_busy,
        "paused": facts.paused,
        "busy": session.working,
        "failed": facts.failed is not None,
        "question": session.outcome.question is not None and facts.hold_on_question,
        "background": session.turn.subagents > 0,
        "unknown_screen": session.turn.status == "unknown",
    }
    holds = {hold for hold, present in applies.items() if present}
    if session.outcome.pause is not None:
        holds.add(_PAUSE_HOLDS[session.outcome.pause])
    if session.queue.obstacle is not None:
        holds.add(session.queue.obstacle)
    return holds


def _keeps_others_waiting(facts: Facts, note: Note) -> bool:
    """The Stop hook asks before the note whose turn is ending has moved on to its verify command."""
    is_ending = facts.via == "stop_reply" and note.status == "running" and not note.carries_on
    return note.awaits_verdict or (is_ending and note.verification is not None)


def _note_holds(facts: Facts, note: Note) -> set[Hold]:
    by_auto = note.status == "queued"
    is_spent = facts.budget is not None and facts.session.queue.auto_used >= facts.budget
    applies: dict[Hold, bool] = {
        "no_route": route_for(facts, note) is None,
        "editing": note.editing,
        "auto_off": by_auto and not is_wanted(facts, note),
        "budget": (by_auto and is_spent) or counts.is_capped(facts.session, note),
    }
    return {hold for hold, present in applies.items() if present} | _condition_holds(facts, note)


def _condition_holds(facts: Facts, note: Note) -> set[Hold]:
    session, wanted = facts.session, note.conditions_in_force
    uncleared = wanted.fresh and not session.conversation.blank
    applies: dict[Hold, bool] = {
        "parked": wanted.parked,
        "scheduled": wanted.at is not None,
        "after": wanted.after is not None and facts.awaited.get(wanted.after) != "done",
        "check": wanted.check is not None and check_state(session, note) != "passed",
        "no_clear": uncleared and not session.can_clear,
        "clearing": uncleared and note.cleared == (session.conversation.id or ""),
    }
    return {hold for hold, present in applies.items() if present}
