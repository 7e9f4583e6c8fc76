"""Claude Code's hook payloads as events."""

import re

import msgspec
from msgspec import Struct

from thenq.agents.base import HookCall
from thenq.agents.claude import requests, status_line
from thenq.agents.shared.setup import Json
from thenq.core.ids import SessionId
from thenq.core.sessions.events import (
    Commanded,
    CutShort,
    DialogOpened,
    Event,
    Exited,
    Measured,
    Opened,
    Prompted,
    Stopped,
    ToolUsed,
)
from thenq.core.sessions.request import Answer, Request
from thenq.core.sessions.session import Activity, Pause, ToolPhase
from thenq.core.text import one_line

# The client reports what other programs tell the model as prompts too.
_MACHINE_PROMPT = re.compile(
    r"\s*<(task-notification|system-reminder|cross-session-message|teammate-message|channel)\b"
)
_LIMIT = re.compile(r"limit|quota|billing|credit")
TOOL_PHASES: dict[str, ToolPhase] = {"PreToolUse": "running", "PostToolUse": "finished", "PostToolUseFailure": "failed"}


class _Task(Struct):
    type: str = ""
    status: str = "running"


class _Payload(Struct):
    session_id: SessionId
    transcript_path: str | None = None
    prompt_id: str | None = None
    session_title: str | None = None
    # Set on calls from inside a subagent.
    agent_id: str | None = None
    source: str = ""
    reason: str = ""
    prompt: str = ""
    error: str = ""
    notification_type: str = ""
    last_assistant_message: str | None = None
    tool_name: str = ""
    tool_use_id: str | None = None
    tool_input: msgspec.Raw = msgspec.Raw(b"{}")
    stop_hook_active: bool = False
    background_tasks: list[_Task] = []


def parse(name: str, data: bytes, now: float) -> HookCall:
    if name in (status_line.WRAPPED, status_line.ALONE):
        return HookCall(event=Measured(status_line.gauges(data), at=now), prints_line=name == status_line.ALONE)
    payload = msgspec.json.decode(data, type=_Payload)
    if name == "SessionEnd" and payload.reason in ("clear", "resume"):
        # It names the conversation that is being left, and may arrive after the next one's SessionStart.
        return HookCall(event=Commanded(at=now))
    return HookCall(
        event=_event(name, payload, now),
        conversation=payload.session_id,
        transcript=payload.transcript_path,
        title=payload.session_title,
    )


def prompted(text: str, at: float, turn: str | None, *, typed: bool = True) -> Prompted:
    return Prompted(text, "user" if typed and not _MACHINE_PROMPT.match(text) else "machine", at=at, turn=turn)


def pause_for_code(error: str) -> Pause:
    return "limited" if _LIMIT.search(error) else "error"


def parked_text(data: bytes) -> str:
    return msgspec.json.decode(data, type=_Payload).prompt.strip().removeprefix("/queue").strip()


def request_reply(data: bytes, request: Request, answer: Answer) -> Json:
    return requests.reply(_arguments(msgspec.json.decode(data, type=_Payload)), request, answer)


def _arguments(payload: _Payload) -> Json:
    return msgspec.json.decode(payload.tool_input, type=Json)


def _event(name: str, payload: _Payload, now: float) -> Event | None:
    turn = payload.prompt_id
    match name:
        case "PermissionRequest":
            return DialogOpened(requests.describe(payload.tool_name, _arguments(payload), payload.agent_id), at=now)
        case "Notification" if payload.notification_type == "permission_prompt":
            return DialogOpened(at=now)
        case _ if payload.agent_id:
            return None
        case _ if name in TOOL_PHASES:
            activity = Activity(TOOL_PHASES[name], one_line(payload.tool_name, 80), payload.tool_use_id)
            return ToolUsed(activity, at=now, turn=turn)
        case "SessionStart" if payload.source != "compact":
            return Opened(payload.source == "resume", at=now)
        case "SessionEnd":
            # `other` is a signal: a closed pane, or a machine that shuts down.
            return Exited("unclear" if payload.reason in ("other", "") else "quit", at=now)
        # Where /queue is taken at this event, it starts no turn.
        case "UserPromptSubmit" if payload.prompt.split(maxsplit=1)[:1] != ["/queue"]:
            return prompted(payload.prompt, now, turn)
        case "Stop":
            # A background shell may be a server that never ends, so only agents count.
            agents = sum("agent" in task.type and task.status == "running" for task in payload.background_tasks)
            message = payload.last_assistant_message
            return Stopped(message, subagents=agents, continued=payload.stop_hook_active, at=now, turn=turn)
        case "StopFailure":
            return CutShort(pause_for_code(payload.error), payload.last_assistant_message, at=now, turn=turn)
        case "Interrupt":
            return CutShort("interrupted", at=now, turn=turn)
    return None
