"""Codex's hooks: the entries, and their payloads as events."""

from pathlib import Path

import msgspec
from msgspec import Struct

from thenq.agents.base import HookCall
from thenq.agents.shared import hook_groups
from thenq.agents.shared.setup import Json, Setup, SharedFile, for_any_shell, hook_line
from thenq.core.ids import SessionId
from thenq.core.sessions.events import CutShort, DialogOpened, Event, Opened, Prompted, Stopped
from thenq.core.sessions.request import Request

# Codex trusts an entry by its place and content, so any change here makes every user review the hooks again.
# SessionEnd is left out: it also fires for conversations that a running session has left.
_MATCHERS = {
    "SessionStart": "resume",
    "UserPromptSubmit": None,
    "PreToolUse": "request_user_input",
    "PermissionRequest": None,
    "Stop": None,
    "Interrupt": None,
}


class _Payload(Struct):
    session_id: SessionId
    cwd: str | None = None
    turn_id: str | None = None
    # Set on calls from inside a subagent.
    agent_id: str | None = None
    source: str = ""
    prompt: str = ""
    last_assistant_message: str | None = None
    tool_name: str = ""
    tool_input: object = None


def setup(home: Path) -> Setup:
    return Setup(shared=[SharedFile(home / "hooks.json", _add, hook_groups.remove)])


def parse(name: str, data: bytes, now: float) -> HookCall:
    payload = msgspec.json.decode(data, type=_Payload)
    if payload.agent_id:
        return HookCall(event=None)
    return HookCall(event=_event(name, payload, now), conversation=payload.session_id, cwd=payload.cwd)


def _add(settings: Json) -> None:
    hook_groups.add(settings, {event: [_group(event, matcher)] for event, matcher in _MATCHERS.items()})


def _group(event: str, matcher: str | None) -> Json:
    hook = {"type": "command", "command": for_any_shell(hook_line("forward.sh", "codex", event)), "timeout": 3}
    return ({"matcher": matcher} if matcher else {}) | {"hooks": [hook]}


def _event(name: str, payload: _Payload, now: float) -> Event | None:
    turn = payload.turn_id
    match name, payload.tool_input:
        case "SessionStart", _ if payload.source == "resume":
            return Opened(True, at=now)
        case "UserPromptSubmit", _:
            return Prompted(payload.prompt, at=now, turn=turn)
        case "PreToolUse", {"questions": [{"question": str(question)}, *_]}:
            return DialogOpened(Request(tool=payload.tool_name, subject=question[:2000]), at=now)
        case "PermissionRequest", {"command": str(command)}:
            return DialogOpened(Request(tool=payload.tool_name, subject=command[:2000]), at=now)
        case "PermissionRequest", _:
            return DialogOpened(at=now)
        case "Stop", _:
            return Stopped(payload.last_assistant_message, at=now, turn=turn)
        case "Interrupt", _:
            return CutShort("interrupted", at=now, turn=turn)
    return None
