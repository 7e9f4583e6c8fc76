"""Which changes are worth interrupting the user for."""

from collections.abc import Iterable

from msgspec import Struct

from thenq.core.attention import needs
from thenq.core.attention.needs import Need
from thenq.core.delivery.decision import Facts, Held, decide
from thenq.core.sessions.session import Session

# A dialog's request comes a moment after the dialog, and a page needs a moment to say that it was seen.
SETTLE_SECONDS = 1.0


class Alert(Struct, frozen=True):
    need: Need
    # The same for as long as it is the same occasion, also across a restart.
    key: str

    def is_among(self, told: Iterable[str]) -> bool:
        """A dialog's key is a prefix of its requests' keys, so what is left of an answered one raises no alert."""
        return any(key.startswith(self.key) for key in told)


def alert_of(facts: Facts) -> Alert | None:
    session = facts.session
    need = needs.need_of(session)
    # With no note waiting, the user may well be in a menu of the agent's.
    if need is None or (need.kind == "unknown" and not needs.holds_up_notes(session, need)):
        return None
    if (need.kind == "finished" and _next_note_follows(facts)) or (need.kind in ("error", "limit") and facts.recovers):
        return None
    return Alert(need, _key_of(session, need))


def is_wanted(alert: Alert, *, finished_too: bool) -> bool:
    return finished_too or alert.need.kind != "finished"


def _next_note_follows(facts: Facts) -> bool:
    is_sending = any(note.status == "unconfirmed" or note.awaits_verdict for note in facts.notes)
    return is_sending or not isinstance(decide(facts), Held | None)


def _key_of(session: Session, need: Need) -> str:
    if need.kind in ("unknown", "stalled"):
        return f"{need.kind}/{need.since}/"
    if session.state == "waiting":
        return f"dialog/{session.since}/" + (f"{session.request.id}/" if session.request else "")
    return f"{need.kind}/{session.turn.ended_at}/"
