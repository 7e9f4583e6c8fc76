"""Codex's transcript. Without a screen, only it tells of an API error, or of an answered dialog."""

import glob
from pathlib import Path

from msgspec import Struct

from thenq.agents.shared import json_lines
from thenq.agents.shared.failures import pause_for
from thenq.core.sessions.events import CutShort, Event, Prompted, Stopped


class _Error(Struct):
    message: str = ""


class _Entry(Struct):
    type: str = ""
    turn_id: str | None = None
    last_agent_message: str | None = None
    error: _Error | None = None


class _Line(json_lines.Dated):
    payload: _Entry


def find(home: Path, conversation: str) -> str | None:
    return next(map(str, home.glob(f"sessions/*/*/*/rollout-*-{glob.escape(conversation)}.jsonl")), None)


def events(lines: list[bytes]) -> list[Event]:
    found = (_event(line.payload, line.timestamp.timestamp()) for line in json_lines.records(lines, _Line))
    return [event for event in found if event is not None]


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
