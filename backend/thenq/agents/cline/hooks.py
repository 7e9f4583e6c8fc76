"""Cline's hooks: a script for each, and their payloads as events."""

from pathlib import Path

import msgspec
from msgspec import Struct, field

from thenq.agents.base import HookCall
from thenq.agents.shared import json_lines
from thenq.agents.shared.failures import pause_for
from thenq.agents.shared.setup import Setup, hook_line
from thenq.core.sessions.events import CutShort, Event, Prompted, Stopped

_HOOKS = ("TaskStart", "TaskComplete", "TaskError", "SessionShutdown")


class _Context(Struct, rename="camel"):
    root_session_id: str | None = None


class _Turn(Struct, rename="camel"):
    output_text: str | None = None
    status: str = "completed"


class _Error(Struct):
    message: str = ""


class _Payload(json_lines.MaybeDated, rename="camel"):
    session_context: _Context = field(default_factory=_Context)
    workspace_roots: tuple[str, ...] = ()
    parent_agent: str | None = field(default=None, name="parent_agent_id")
    turn: _Turn = field(default_factory=_Turn)
    error: _Error = field(default_factory=_Error)


def setup(home: Path) -> Setup:
    files = {home / "hooks" / name: f"#!/bin/sh\n{hook_line('forward.sh', 'cline', name)}\n" for name in _HOOKS}
    return Setup(own=files.copy, own_mode=0o755)


def parse(name: str, payload: bytes, now: float) -> HookCall:
    call = msgspec.json.decode(payload, type=_Payload)
    if call.parent_agent is not None:
        return HookCall(event=None)
    conversation, cwd = call.session_context.root_session_id, next(iter(call.workspace_roots), None)
    made_at = call.timestamp.timestamp() if call.timestamp else None
    return HookCall(event=_event(name, call, now), made_at=made_at, conversation=conversation, cwd=cwd)


def _event(name: str, call: _Payload, now: float) -> Event | None:
    match name:
        case "TaskStart":
            return Prompted("", at=now)
        case "TaskComplete" if call.turn.status == "completed":
            return Stopped(call.turn.output_text or None, at=now)
        case "TaskError":
            return CutShort(pause_for(call.error.message), call.error.message, at=now)
        # Despite its name, SessionShutdown is what Esc fires.
        case "TaskComplete" | "SessionShutdown":
            return CutShort("interrupted", at=now)
    return None
