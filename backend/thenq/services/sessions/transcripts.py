"""The new events in a session's transcript, without those of another process that writes to it too."""

import time
from typing import NamedTuple

from thenq.agents.base import Agent
from thenq.agents.shared import json_lines
from thenq.core.notes.note import IN_FLIGHT
from thenq.core.sessions import turns
from thenq.core.sessions.events import Event, Polled, Prompted
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.sessions import questions
from thenq.system import files

# However large the transcript is, no more than this of its end is read at a time.
TRANSCRIPT_WINDOW = 1 << 20
# And this much from where the last read ended, if a note's turn may lie there.
NOTE_WINDOW = 4 << 20


class NewEvents(NamedTuple):
    events: list[Event]
    offset: int
    # The transcript has a record that the agent's status does not confirm yet, so neither counts until the next poll.
    is_early: bool = False


def read_new(
    app: App, agent: Agent, session: Session, polled: Polled | None, polled_at: float, *, looks_busy: bool
) -> NewEvents:
    """`polled` is the agent's own status, as it was read at `polled_at`."""
    if session.conversation.transcript is None:
        return NewEvents([], 0)
    start = session.conversation.offset
    lines, offset = files.new_lines(session.conversation.transcript, start, TRANSCRIPT_WINDOW)
    if offset - start > TRANSCRIPT_WINDOW and app.notes.with_status(session.id, *IN_FLIGHT):
        told = _read_backlog(agent, session, polled, lines, offset)
    else:
        told = agent.read_transcript(lines)
    if lines and agent.may_go_on(lines, looks_busy=looks_busy):
        told, offset = _before_last_turn(session, told), start
    if not told or is_shared(app, agent, session):
        return NewEvents([], offset)
    own = agent.own_events(session, told, polled)
    recent = [sum(event.at > polled_at - turns.GRACE_SECONDS for event in events) for events in (told, own)]
    if polled is not None and recent[0] != recent[1] and all(event.at < time.time() for event in told):
        return NewEvents([], start, is_early=True)
    events = [turns.retime_late_end(session, event, polled) for event in own]
    events = [event if turns.is_stale(session, event) else questions.with_question(app, event) for event in events]
    return NewEvents(events, offset)


def is_shared(app: App, agent: Agent, session: Session) -> bool:
    """Whether its files may tell of another process, which has the same conversation open."""
    if agent.tells_processes_apart or session.conversation.id is None:
        return False
    tabs = app.sessions.of_conversation(session.conversation.id)
    return any(not each.ended and each.id != session.id for each in tabs)


def _before_last_turn(session: Session, events: list[Event]) -> list[Event]:
    """The last turn's lines will be read again, so its events are left out for now, as are those applied already."""
    begun = max((event.at for event in events if isinstance(event, Prompted) and event.begins_turn), default=0)
    return [event for event in events if session.turn.heard_at < event.at <= begun]


def _read_backlog(agent: Agent, session: Session, polled: Polled | None, last: list[bytes], end: int) -> list[Event]:
    """Reads more than one window, as after thenq was stopped. Of a very long backlog, only its start and its end."""
    start = session.conversation.offset
    path = session.conversation.transcript or ""
    first = json_lines.head(path, start, min(end - start, NOTE_WINDOW + TRANSCRIPT_WINDOW))
    if end - start <= NOTE_WINDOW + TRANSCRIPT_WINDOW:
        return agent.read_transcript(first)
    before, after = agent.read_transcript(first), agent.read_transcript(last)
    session = turns.apply_all(session, before, time.time())
    is_same_turn = session.turn.id is not None and any(event.turn == session.turn.id for event in after)
    has_no_new_prompt = polled is not None and polled.prompted_at <= session.turn.heard_at
    if not session.turn.is_open or is_same_turn or has_no_new_prompt:
        return before + after
    # A turn that ends after the skipped part may have begun in it.
    return [*before, Prompted("", "machine", reported=False, begins_turn=True, at=session.turn.heard_at), *after]
