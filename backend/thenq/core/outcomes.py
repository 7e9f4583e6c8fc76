"""What a session's progress means for its notes."""

from msgspec.structs import replace

from thenq.core.events import Event, Prompted, Stopped
from thenq.core.note import Note
from thenq.core.session import Session
from thenq.core.text import echoes, essence, is_part_of

_ENTERED_SECONDS = 10
# Of a very long reply to a hook, the transcript has only the beginning.
_PREVIEW_CHARS = 1000


def is_receipt(note: Note, event: Event) -> bool:
    """Whether the event shows that the agent took this note. A note armed for a resend can still be settled."""
    if note.status not in ("unconfirmed", "armed") or note.wire is None or event.at < (note.sent_at or 0):
        return False
    match event:
        case Prompted(origin="machine") if note.route == "tmux":
            # A notice about a background task may quote the very words of a note.
            return essence(event.text) == essence(note.wire)
        case Prompted() if note.route == "stop_reply" and echoes(event.text, note.wire[:_PREVIEW_CHARS]):
            return True
        case Prompted():
            is_next = note.by_hand or (was_just_entered(note, event.at) and not _has_other_words(note, event))
            return has_text_of(note, event) or (is_next and event.origin == "user")
        case Stopped():
            return bool(event.continued) and not event.proves_nothing and note.route == "stop_reply"
    return False


def has_text_of(note: Note, event: Prompted) -> bool:
    """All of it, or of a note that was typed, a part."""
    sent, is_whole_prompt = note.wire or "", event.reported and note.route == "tmux"
    return echoes(event.text, sent) or (is_whole_prompt and is_part_of(event.text, sent))


def _has_other_words(note: Note, event: Prompted) -> bool:
    """The user may wipe a note whose Enter never came, and send a prompt of their own. A command is expanded."""
    if note.command or not (event.reported and event.text):
        return False
    reported, lines = essence(event.text), map(essence, (note.wire or "").split("\n"))
    return not any(line and line in reported for line in lines)


def was_just_entered(note: Note, now: float) -> bool:
    """A screen shows a prompt in part, and some hooks give none. The turn that follows our Enter is ours."""
    return note.entered_at is not None and now - note.entered_at < _ENTERED_SECONDS and not note.in_box


def closed(note: Note, now: float, *, deleted: bool = False) -> Note:
    return replace(note, status="deleted" if deleted else "done", closed_at=now, closed_from=note.status, editing=False)


def disarmed(note: Note) -> Note:
    """A resend that is called off must not leave the note where auto would send it again."""
    return replace(note, status="cut_short" if note.attempts else "queued")


def settled(note: Note, before: Session, after: Session, now: float) -> Note:
    """The note, once its session has gone from `before` to `after`."""
    if note.status == "armed" and _has_lapsed(note, after):
        return closed(note, now, deleted=True)
    if note.status == "armed" and after.ended:
        return disarmed(note)
    if note.status == "unconfirmed" and note.command and note.text == after.clear_command:
        # The new conversation is its receipt.
        return closed(note, now) if after.blank and after.conversation != before.conversation else note
    if note.status != "running":
        return note
    if after.ended:
        return _cut_short(note, now) if (before.turn_open or note.missing) and not note.command else closed(note, now)
    if after.turn_open:
        return note
    if after.pause is not None and (before.turn_open or not note.command):
        return note if after.pause == "unread" else _cut_short(note, after.turn_ended_at)
    if note.queued_in is not None and note.queued_in == after.turn:
        # It gets the next turn.
        return note
    if before.turn_open or not note.command:
        note = replace(note, result=after.closing or note.result)
        if note.result is not None or not note.command:
            note = _reported(replace(note, offer=after.closing_offer), after.turn_ended_at)
    if note.missing is not None:
        return _cut_short(note, after.turn_ended_at)
    if note.command and note.result is None:
        return note if after.working or after.status == "waiting" else closed(note, now)
    return note if after.question is not None or after.subagents else closed(note, now)


def _has_lapsed(note: Note, session: Session) -> bool:
    """Sent now, a reply would answer something else, and a resume would come on top of another."""
    if note.answers is not None:
        return session.ended or session.question != note.answers
    if note.resumes is not None:
        return session.ended or session.turn_open or session.pause != "limited" or session.turn_ended_at != note.resumes
    return False


def _cut_short(note: Note, at: float) -> Note:
    return _reported(replace(note, status="cut_short"), at)


def _reported(note: Note, ended_at: float) -> Note:
    return note if note.ended_at == ended_at else replace(note, ended_at=ended_at, unread=True, files_due=True)
