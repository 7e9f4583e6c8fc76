"""Finding the running notes that a later turn does not belong to, so that they do not get its result."""

from thenq.core.notes.note import Note
from thenq.core.sessions import turns
from thenq.core.sessions.events import CutShort, Event, Prompted, Stopped
from thenq.core.sessions.session import Session
from thenq.core.text import essence
from thenq.core.text_match import may_show

# An agent begins the turn of what it has queued itself within this long of the last turn's end.
DEQUEUE_SECONDS = 2


def is_left_behind(note: Note, session: Session, event: Event, *, is_receipt: bool) -> bool:
    """Call it before the event is applied. `is_receipt`: the event confirms another note, maybe of the same text."""
    if note.status != "running" or not _opens_turn(session, event):
        return False
    is_queued = note.queued_in is not None and note.queued_in == session.turn.id
    if not isinstance(event, Prompted):
        return session.outcome.pause == "unread" and not is_queued and not note.goes_as_command
    if not is_receipt and _may_be_own_prompt(note, session, event):
        return False
    if is_queued:
        # The agent has dropped it, as it does if a hook refuses it.
        return event.turn is not None and event.at - session.turn.ended_at > DEQUEUE_SECONDS
    if session.outcome.pause == "unread":
        return True
    # An answer and a subagent's report go on with the note's work. Whatever else the user asks for does not.
    waits_for_subagents = session.turn.subagents > 0 and session.outcome.question is None
    return note.result is not None and waits_for_subagents and event.origin == "user"


def _opens_turn(session: Session, event: Event) -> bool:
    if turns.is_stale(session, event) or (event.turn is not None and event.turn == session.turn.id):
        return False
    is_of_other_turn = isinstance(event, Stopped | CutShort) and None not in (event.turn, session.turn.id)
    return isinstance(event, Prompted) or is_of_other_turn


def _may_be_own_prompt(note: Note, session: Session, prompt: Prompted) -> bool:
    """A note's own prompt comes late for a command or from the agent's queue, and a screen may show it again."""
    if prompt.begins_turn:
        return False
    if not prompt.reported:
        return bool(essence(prompt.text)) and may_show(prompt.text, note.wire or "")
    has_no_id = prompt.turn is None and not session.turn.reported
    is_to_come = note.goes_as_command or note.queued_in is not None or has_no_id
    return is_to_come and essence(note.wire or "") in essence(prompt.text)
