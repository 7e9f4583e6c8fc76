"""Which changes are worth interrupting the user for."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from thenq.core import needs
from thenq.core.decision import Held, Situation, decide, held_notes, hold_detail
from thenq.core.session import Doubt, Session

Kind = needs.Kind | Literal["unconfirmed", "stopped"]

# A dialog's request comes a moment after the dialog, and a page needs a moment to say that it was seen.
SETTLE_SECONDS = 1.0
# Every note is unconfirmed for an instant. Only one that stays so has stopped its queue.
RECEIPT_SECONDS = 10.0
# The holds, by their exact words, that last until the user acts, and whether each alerts once a turn or once a note.
STOPS: dict[str, Literal["turn", "note"]] = {
    "budget": "turn",
    "check_failed": "note",
    "after_deleted": "note",
    "after_cut_short": "note",
}


class Alert(Struct, frozen=True):
    kind: Kind
    # The same for as long as it is the same occasion, also across a restart.
    key: str
    since: float
    words: str = ""
    # For `stopped`: why.
    hold: str | None = None
    doubt: Doubt | None = None

    @property
    def due(self) -> float:
        return self.since + (RECEIPT_SECONDS if self.kind == "unconfirmed" else SETTLE_SECONDS)

    def is_among(self, told: Iterable[str]) -> bool:
        """A dialog's key begins its requests' keys, so that what is left of an answered one is no news."""
        return any(key.startswith(self.key) for key in told)


def alert_of(situation: Situation) -> Alert | None:
    """The most urgent thing that stands."""
    session = situation.session
    if session.ended:
        return None
    need = needs.need_of(session)
    if need is not None and need.doubt is not None:
        # With no note waiting, the user may well be in a menu of the agent's.
        keeps_note = session.stuck is not None and session.stuck.keeps_note
        return Alert("unknown", f"unknown/{need.since}/", need.since, doubt=need.doubt) if keeps_note else None
    if need is not None and need.kind != "finished":
        return _of_need(session, need)
    sent = next((note for note in situation.notes if note.status == "unconfirmed"), None)
    if sent is not None:
        # A working agent takes the note later in its turn.
        since = max(sent.sent_at or 0, session.since)
        return (
            None if session.working else Alert("unconfirmed", f"sent/{sent.id}/{sent.attempts}/", since, sent.summary)
        )
    decision = decide(situation)
    if session.working or not isinstance(decision, Held | None):
        return None
    for held in held_notes(situation):
        hold = hold_detail(held.note, held.hold, situation.awaited.get(held.note.conditions.after or ""))
        if hold in STOPS:
            occasion = held.note.id if STOPS[hold] == "note" else session.turn_ended_at
            return Alert("stopped", f"{hold}/{occasion}/", session.since, held.note.summary, hold)
    return _of_need(session, need) if need else None


def is_wanted(alert: Alert, *, finished_too: bool) -> bool:
    return finished_too or alert.kind != "finished"


def _of_need(session: Session, need: needs.Need) -> Alert:
    if session.state == "waiting":
        key = f"dialog/{session.since}/" + (f"{session.request.id}/" if session.request else "")
    else:
        key = f"{need.kind}/{session.turn_ended_at}/"
    return Alert(need.kind, key, need.since, need.words)
