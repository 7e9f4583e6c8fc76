"""What a session's progress means for its notes."""

from msgspec.structs import replace

from thenq.core.notes.attempt import Cause
from thenq.core.notes.lifecycle import cut, has_finished, moved
from thenq.core.notes.note import Note
from thenq.core.sessions.events import Event, Prompted, Stopped
from thenq.core.sessions.session import Session
from thenq.core.text import echoes, essence, is_part_of
from thenq.core.text_match import is_edit_of, is_shown_in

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
            is_next = was_just_entered(note, event.at) and not _has_other_words(note, event)
            if note.by_hand:
                is_next = is_edit_of(event.text, note.wire) or (
                    not event.reported and is_shown_in(event.text, note.wire)
                )
            return has_text_of(note, event) or (is_next and event.origin == "user")
        case Stopped():
            return bool(event.continued) and not event.proves_nothing and note.route == "stop_reply"
    return False


def has_text_of(note: Note, event: Prompted) -> bool:
    """Whether the prompt has the note's whole text. For a typed note, a part of it is enough."""
    sent, is_whole_prompt = note.wire or "", event.reported and note.route == "tmux"
    return echoes(event.text, sent) or (is_whole_prompt and is_part_of(event.text, sent))


def _has_other_words(note: Note, event: Prompted) -> bool:
    """The user may wipe a note whose Enter never came, and send a prompt of their own. A command is expanded."""
    if note.goes_as_command or not (event.reported and event.text):
        return False
    return not is_edit_of(event.text, note.wire or "")


def was_just_entered(note: Note, now: float) -> bool:
    """A screen shows a prompt in part, and some hooks give none. The turn that follows our Enter is ours."""
    return note.entered_at is not None and now - note.entered_at < _ENTERED_SECONDS and not note.in_box


def after_session_change(
    note: Note, before: Session, after: Session, now: float, *, awaits_answers: bool = True
) -> Note:
    """The note, once its session has gone from `before` to `after`. `awaits_answers`: a question holds the queue."""
    if note.status == "armed" and _has_lapsed(note, after):
        return moved(note, "delete", now)
    if note.status == "armed" and (after.ended or _has_lost_its_conversation(note, after)):
        return moved(note, "call_back", now)
    if note.verification is not None and has_stale_retry(note, after):
        earlier_runs = replace(note.verification, runs=note.verification.runs[:-1])
        return moved(replace(note, verification=earlier_runs), "verify", now)
    if note.status == "unconfirmed" and note.goes_as_command and note.text == after.support.clear_command:
        # The new conversation is its receipt.
        is_cleared = after.conversation.blank and after.conversation.id != before.conversation.id
        return moved(moved(replace(note, verification=None), "receive", now), "finish", now) if is_cleared else note
    if note.status != "running":
        return note
    if note.goes_as_command and note.result is None and not before.turn.is_open and not after.turn.is_open:
        return _finish_command(note, after, now)
    if cause := _why_unfinished(note, before, after):
        return _cut_short(note, cause, now, now)
    if after.turn.is_open or after.outcome.pause == "unread":
        return note
    if after.outcome.pause is not None:
        cause = "exited" if after.outcome.pause == "unresumed" else after.outcome.pause
        return _cut_short(note, cause, after.turn.ended_at, now, after.outcome.failure)
    if note.queued_in is not None and note.queued_in == after.turn.id:
        # It gets the next turn.
        return note
    # Subagents may end with no turn after them.
    has_waited = before.turn.subagents > after.turn.subagents == 0 and not before.turn.is_open
    return _after_last_word(note, after, now if has_waited else after.turn.ended_at, now, awaits_answers)


def has_stale_retry(note: Note, session: Session) -> bool:
    """Another turn has ended since the failure that its retry would report, and may have repaired it."""
    if not _has_unsent_retry(note) or note.verification is None:
        return False
    return not session.turn.is_open and session.turn.ended_at > note.verification.runs[-1].ended_at


def _has_lost_its_conversation(note: Note, session: Session) -> bool:
    if not _has_unsent_retry(note) or note.verification is None:
        return False
    return not note.verification.may_retry_in(session.conversation.id)


def _has_unsent_retry(note: Note) -> bool:
    return note.status == "armed" and note.retry is not None and has_finished(note)


def _finish_command(note: Note, session: Session, now: float) -> Note:
    """A command that begins no turn is over when the agent is free again, or has quit on it."""
    if session.ended and session.exit.kind == "lost":
        return _cut_short(note, "exited", now, now)
    is_at_it = not session.ended and (session.working or session.turn.status == "waiting")
    if is_at_it:
        return note
    # The project's verify command has nothing to say of a /compact.
    return finished(note if note.conditions.verify else replace(note, verification=None), now)


def _why_unfinished(note: Note, before: Session, after: Session) -> Cause | None:
    """What ends a note's work without the agent's last word on it."""
    if after.ended:
        return "exited"
    has_left = before.conversation.id not in (None, after.conversation.id) and not after.turn.is_open
    return "cleared" if has_left and not (note.goes_as_command and note.result is None) else None


def _after_last_word(note: Note, session: Session, ended_at: float, now: float, awaits_answers: bool) -> Note:
    if note.carries_on and note.missing is None:
        return moved(replace(note, verification=None, change=None), "finish", now)
    note = replace(note, result=session.turn.closing or note.result)
    if note.result is not None or not note.goes_as_command:
        note = _as_unread_result(replace(note, offer=session.turn.closing_offer), max(ended_at, note.ended_at or 0))
    if note.missing is not None:
        return _cut_short(note, "missing", session.turn.ended_at, now)
    if note.goes_as_command and note.result is None:
        return _finish_command(note, session, now)
    if note.verification is not None:
        note = replace(note, verification=replace(note.verification, conversation=session.conversation.id))
    # Where the next note would not wait for the answer, the verify command cannot either.
    asks = session.outcome.question is not None and (awaits_answers or note.verification is None)
    return note if asks or session.turn.subagents else finished(note, now)


def finished(note: Note, now: float) -> Note:
    """The agent's work on it is over. It is done, unless its verify command has yet to judge that work."""
    return moved(note, "finish" if note.verification is None else "verify", now)


def after_other_turn(note: Note, session: Session, now: float) -> Note:
    """The note, once another turn has begun. It is done only if its own turn was seen to end well."""
    if note.result is not None and note.missing is None and session.outcome.pause != "unread":
        return finished(note, now)
    return _cut_short(note, "unread", session.turn.ended_at, now)


def _has_lapsed(note: Note, session: Session) -> bool:
    """A reply lapses when its question is gone, and a resume prompt when its limit or error is no longer the last."""
    if note.answers is not None:
        return session.ended or session.outcome.question != note.answers
    if note.resumes is not None:
        is_same_stop = session.outcome.pause in ("limited", "error") and session.turn.ended_at == note.resumes
        return session.ended or session.turn.is_open or not is_same_stop
    return False


def _cut_short(note: Note, cause: Cause, ended_at: float, now: float, words: str | None = None) -> Note:
    note = cut(note, cause, now, words)
    # The note whose work it carried on stays open, and says so.
    return moved(note, "delete", now) if note.carries_on and note.missing is None else _as_unread_result(note, ended_at)


def _as_unread_result(note: Note, ended_at: float) -> Note:
    return note if note.ended_at == ended_at else replace(note, ended_at=ended_at, unread=True, files_due=True)
