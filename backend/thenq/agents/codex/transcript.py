"""Codex's transcript. Without a screen, only it tells of an API error, or of an answered dialog."""

import glob
from pathlib import Path

from msgspec import Struct

from thenq.agents.base import Report
from thenq.agents.shared import json_lines
from thenq.agents.shared.failures import pause_for
from thenq.core.sessions.events import CutShort, Event, Polled, Prompted, Stopped
from thenq.core.sessions.session import Session


class _Error(Struct):
    message: str = ""


class _Entry(Struct):
    type: str = ""
    turn_id: str | None = None
    last_agent_message: str | None = None
    error: _Error | None = None


class _Line(json_lines.Dated):
    payload: _Entry


def report(session: Session) -> Report | None:
    place, conversation = session.place, session.conversation
    if place.unplaced_in is not None or conversation.id is None:
        return None
    pattern = f"sessions/*/*/*/rollout-*-{glob.escape(conversation.id)}.jsonl"
    path = conversation.transcript or next(map(str, Path(place.agent_home or "").glob(pattern)), None)
    # After Esc, Codex keeps what is queued until the user's next turn has ended.
    takes_notes = place.pane is None and session.outcome.pause != "interrupted"
    return Report(conversation=conversation.id, transcript=path, inbox=path if takes_notes else None)


def sources(session: Session) -> list[str] | None:
    return [] if session.place.pane is not None or session.conversation.transcript is not None else None


def events(lines: list[bytes]) -> list[Event]:
    found = (_event(line.payload, line.timestamp.timestamp()) for line in json_lines.records(lines, _Line))
    return [event for event in found if event is not None]


def own_events(session: Session, events: list[Event], polled: Polled | None) -> list[Event]:
    # A pane can leave its conversation with no hook, and the daemon may then go on with it for another pane.
    if session.place.pane is None:
        return events
    return [event for event in events if isinstance(event, Stopped | CutShort) and event.turn == session.turn.id]


def _event(entry: _Entry, at: float) -> Event | None:
    match entry.type:
        case "task_started":
            return Prompted("", "machine", at=at, turn=entry.turn_id)
        case "function_call_output" | "custom_tool_call_output":
            # Whatever dialog the tool had is closed, and the turn goes on.
            return Prompted("", "machine", at=at)
        case "task_complete" if entry.error is not None:
            return CutShort(pause_for(entry.error.message), entry.error.message, at=at, turn=entry.turn_id)
        case "task_complete":
            return Stopped(entry.last_agent_message, at=at, turn=entry.turn_id)
        case "turn_aborted":
            return CutShort("interrupted", at=at, turn=entry.turn_id)
    return None
