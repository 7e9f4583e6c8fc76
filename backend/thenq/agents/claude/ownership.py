"""Which records of a transcript are a process's own.

`--continue` in a second terminal writes to the same file, and no record names its process. The status file of each
says when it was last prompted, and since when it rests.
"""

from msgspec.structs import replace

from thenq.agents.claude import transcript
from thenq.agents.shared import json_lines
from thenq.core.notes.later_turns import DEQUEUE_SECONDS
from thenq.core.sessions import turns
from thenq.core.sessions.events import CutShort, Event, Polled, Prompted, Stopped
from thenq.core.sessions.session import Session

# The client notes the time of a prompt, and of a turn's end, in both files, up to this far apart.
_PROMPT_SKEW_SECONDS = 0.01
_END_SKEW_SECONDS = 0.25


def own_events(session: Session, events: list[Event], polled: Polled | None) -> list[Event]:
    if polled is None:
        return events
    own = []
    for event in _with_turns(session, events):
        if not isinstance(event, Prompted | Stopped | CutShort):
            own.append(event)
        elif _is_own(session, event, polled):
            own.append(event)
            session = turns.apply(turns.end_overtaken_turn(session, event) or session, event, event.at)
    return own


def _with_turns(session: Session, events: list[Event]) -> list[Event]:
    """What an answer follows may have been read in an earlier poll."""

    def lacks_turn(event: Event) -> bool:
        return isinstance(event, Stopped | CutShort) and event.turn is None and not turns.is_stale(session, event)

    if session.conversation.transcript is None or not session.conversation.offset or not any(map(lacks_turn, events)):
        return events
    known = transcript.events(json_lines.tail(session.conversation.transcript))
    turn_at = {event.at: event.turn for event in known if isinstance(event, Stopped | CutShort)}
    return [replace(event, turn=turn_at.get(event.at)) if lacks_turn(event) else event for event in events]


def _was_resting(session: Session, event: Event, polled: Polled) -> bool:
    """A turn may be over before the status has said busy. All that it leaves there then is the time of its prompt."""
    is_prompt = isinstance(event, Prompted)
    is_from_machine = isinstance(event, Prompted) and event.origin == "machine"
    # And a message to its inbox leaves not even that.
    may_be_note = is_from_machine and not (session.place.pane or session.place.hooked)
    is_answered = session.turn.heard_at >= polled.prompted_at and session.turn.phase != "open"
    if polled.status != "idle" or (may_be_note and event.turn) or (polled.at < polled.prompted_at and not is_answered):
        return False
    return 0 < max(polled.at, polled.prompted_at) < event.at - (0 if is_prompt else _END_SKEW_SECONDS)


def _is_own(session: Session, event: Prompted | Stopped | CutShort, polled: Polled) -> bool:
    if isinstance(event, Stopped) and event.turn is None:
        return True
    if session.turn.is_open and event.turn is not None and event.turn == session.turn.id:
        return True
    if _was_resting(session, event, polled):
        return False
    if isinstance(event, CutShort) and event.pause == "refused":
        # The process that has refused a prompt comes to rest at once.
        return polled.status == "idle" or polled.prompted_at > event.at or session.turn.subagents > 0
    if event.turn in (None, session.turn.id, *session.turn.earlier):
        return True
    if session.turn.heard_at < polled.prompted_at <= event.at + _PROMPT_SKEW_SECONDS:
        return True
    if session.turn.phase == "open":
        # It cannot be in two turns at once. If it has not told us of the open one, this may be that.
        return not session.turn.reported
    # These leave the time of its last prompt as it is: a notice, and a prompt from its own queue.
    follows_end = event.at - session.turn.heard_at < DEQUEUE_SECONDS
    is_unprompted = isinstance(event, Prompted) and (event.origin == "machine" or follows_end)
    return is_unprompted or not polled.prompted_at or event.at < polled.prompted_at + turns.GRACE_SECONDS
