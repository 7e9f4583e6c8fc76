"""Whether a session's queue has stalled."""

from typing import cast

from thenq.core.delivery.decision import Facts, Held, decide, held_notes, hold_detail, is_wanted
from thenq.core.notes.note import WAITING, Note
from thenq.core.sessions.stall import SET_UP_FAULTS, Action, Cause, Stall

_ACTIONS: dict[str, Action] = {
    "no_agent": "terminal",
    "no_route": "terminal",
    "dialog": "terminal",
    "draft": "terminal",
    "copy_mode": "terminal",
    "edit_left": "open",
    "after_cut_short": "resend",
    "after_deleted": "send",
    "after_ideabox": "send",
    "after_failed": "accept",
    "no_clear": "send",
    "clearing": "send",
    "limit": "send",
    "error": "send",
    "interrupted": "send",
    "exited": "send",
    "check_failed": "send_output",
    "budget": "renew",
}
# How long a cause has to last. These also come and go by themselves, or while the user is at the terminal.
_PATIENCE_SECONDS: dict[Cause, float] = {
    "no_agent": 10,
    "no_route": 10,
    "dialog": 10,
    "unconfirmed": 10,
    "in_box": 10,
    "edit_left": 10,
    "interrupted": 10,
    "clearing": 30,
    "draft": 60,
    "copy_mode": 60,
}
_QUOTED_LINES = 4


def delay_before_report(stall: Stall) -> float:
    return _PATIENCE_SECONDS.get(stall.cause, 0)


def stall_of(facts: Facts) -> Stall | None:
    """`facts.notes` has to include those that were cut short."""
    session = facts.session
    if session.report is not None or (session.starting and not session.ended):
        return None
    if session.ended:
        return _of_ended(facts)
    if not facts.has_folder:
        waiting = (_about(note, "no_folder", "shelve") for note in facts.notes if note.status in WAITING)
        return next(waiting, Stall("no_folder", "terminal"))
    if session.working and not session.suspended:
        # A working agent takes a note that is unconfirmed later in its turn.
        return None
    if sent := next((note for note in facts.notes if note.status == "unconfirmed"), None):
        return _about(sent, "in_box", "terminal") if sent.in_box else _about(sent, "unconfirmed", "resend")
    decision = decide(facts)
    if not isinstance(decision, Held | None):
        return None
    if facts.failed is not None and not any(note.awaits_verdict for note in facts.notes):
        return _of_verdict(facts.failed)
    if session.outcome.pause in SET_UP_FAULTS:
        return _of_fault(facts, cast(Cause, session.outcome.pause), decision)
    found = (_of_held(facts, held, is_next=held == decision) for held in held_notes(facts))
    return min(filter(None, found), key=delay_before_report, default=None)


def _of_ended(facts: Facts) -> Stall | None:
    session = facts.session
    action: Action = "restart" if facts.has_folder else "close"
    if session.exit.start_failure is not None:
        return Stall("start_failed", action, words=session.exit.start_failure)
    left = [note for note in facts.notes if note.status == "unconfirmed" or note.cause == "exited"]
    is_known = session.exit.kind == "quit" and session.seen_at >= session.since
    waiting = [] if is_known else [n for n in facts.notes if n.status in WAITING and not n.conditions.parked]
    cause: Cause = "agent_gone" if facts.has_folder else "no_folder"
    of_verdict = _of_verdict(facts.failed) if facts.failed else None
    return next((_about(note, cause, action) for note in left + waiting), of_verdict)


def _of_verdict(note: Note) -> Stall:
    assert note.verification is not None
    ending = note.verification.runs[-1].output.split("\n")[-_QUOTED_LINES:]
    return Stall("failed", "accept", note.id, "\n".join([note.summary, f"$ {note.verification.command.text}", *ending]))


def _of_fault(facts: Facts, cause: Cause, decision: Held | None) -> Stall:
    words = facts.session.outcome.failure or ""
    if decision is not None and (cause, decision.hold) == ("refused", "draft"):
        return _about(decision.note, "refused_in_box", "terminal")
    if decision is not None and decision.hold == cause:
        return Stall(cause, "send", decision.note.id, words)
    cut = [note for note in facts.notes if note.status == "cut_short" and note.cause == cause]
    last = max(cut, key=lambda note: note.ended_at or 0, default=None)
    return Stall(cause, "resend", last.id, words) if last else Stall(cause, "terminal", None, words)


def _of_held(facts: Facts, held: Held, *, is_next: bool) -> Stall | None:
    note, session = held.note, facts.session
    detail = hold_detail(note, held.hold, facts.awaited.get(note.conditions.after or ""))
    cause = "edit_left" if detail == "editing" and note.edit_left else detail
    # With Auto off or all paused, the queue rests as the user has asked. A later dialog is a need of its own.
    rests = is_next and (facts.paused or not is_wanted(facts, note))
    if rests or (facts.recovers and cause in ("error", "limit")):
        return None
    if cause not in _ACTIONS or (cause == "dialog" and session.has_had_a_turn):
        return None
    subject = note.conditions.after if cause in ("after_cut_short", "after_failed") else note.id
    action = "send" if cause == "budget" and facts.budget == 0 else _ACTIONS[cause]
    return Stall(cast(Cause, cause), action, subject, note.summary)


def _about(note: Note, cause: Cause, action: Action) -> Stall:
    return Stall(cause, action, note.id, note.summary)
