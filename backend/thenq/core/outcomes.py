"""What a session's progress means for its notes."""

from msgspec.structs import replace

from thenq.core.events import Event, Prompted, Stopped
from thenq.core.note import Note
from thenq.core.session import Session
from thenq.core.text import echoes


def is_receipt(note: Note, event: Event) -> bool:
    """Whether the event shows that the agent took this note. A note armed for a resend can still be settled."""
    if note.status not in ("unconfirmed", "armed") or note.wire is None or event.at < (note.sent_at or 0):
        return False
    match event:
        case Prompted():
            return echoes(event.text, note.wire) or (note.by_hand and event.origin == "user")
        case Stopped():
            return bool(event.continued) and note.route == "stop_reply"
    return False


def closed(note: Note, now: float, *, deleted: bool = False) -> Note:
    return replace(note, status="deleted" if deleted else "done", closed_at=now, closed_from=note.status, editing=False)


def disarmed(note: Note) -> Note:
    """A resend that is called off must not leave the note where auto would send it again."""
    return replace(note, status="cut_short" if note.attempts else "queued")


def settled(note: Note, before: Session, after: Session, now: float) -> Note:
    """The note, once its session has gone from `before` to `after`."""
    if note.status == "armed" and note.answers is not None and (after.ended or after.question != note.answers):
        # Sent now, it would answer something else.
        return closed(note, now, deleted=True)
    if note.status == "armed" and after.ended:
        return disarmed(note)
    if note.status != "running":
        return note
    if after.ended:
        return replace(note, status="cut_short") if before.turn_open and not note.command else closed(note, now)
    if after.turn_open:
        return note
    if after.pause is not None and (before.turn_open or not note.command):
        return note if after.pause == "unread" else replace(note, status="cut_short")
    if before.turn_open or not note.command:
        note = replace(note, result=after.closing or note.result, offer=after.closing_offer)
    if note.command and note.result is None:
        return note if after.working or after.status == "waiting" else closed(note, now)
    return note if after.question is not None or after.subagents else closed(note, now)
