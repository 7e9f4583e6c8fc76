"""Gemini CLI behind the common interface."""

import os
import re
import time
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from thenq.agents.base import Agent, HookCall, Report
from thenq.agents.gemini import screen, transcript
from thenq.agents.shared import hook_groups, json_lines
from thenq.agents.shared.setup import Json, Setup, SharedFile, hook_line
from thenq.core.ids import SessionId
from thenq.core.notes.note import MAX_CHARS
from thenq.core.sessions.events import CutShort, DialogOpened, Event, Opened, Prompted, Stopped
from thenq.core.sessions.request import Request
from thenq.core.sessions.screen import Screen
from thenq.core.sessions.session import Session
from thenq.core.text import is_image_line
from thenq.system.tmux import Capture

# It waits for every hook, so there is none for its tool calls.
_HOOKS = ("SessionStart", "BeforeAgent", "AfterAgent", "Notification")
_NO_RESPONSE = "[no response text]"


class _Payload(Struct):
    session_id: SessionId
    transcript_path: str = ""
    source: str = ""
    prompt: str = ""
    prompt_response: str = ""
    stop_hook_active: bool = False
    notification_type: str = ""
    details: Json = field(default_factory=dict)


class Gemini(Agent):
    id = "gemini"
    name = "Gemini CLI"
    program = "gemini"
    skip_permissions_flag = "--yolo"
    verified_version = "0.72.0"
    process_pattern = re.compile(r"(^|/)(gemini|gemini-cli/(bundle/gemini|dist/index)\.js)$")
    one_off_flags = Agent.one_off_flags | {
        *("-p", "--prompt", "--acp", "--experimental-acp"),
        *("-l", "--list-extensions", "--list-sessions", "--delete-session"),
    }
    subcommands = frozenset({"mcp", "extensions", "extension", "skills", "skill", "hooks", "hook", "gemma"})
    has_launcher = True
    home_folder = ".gemini"
    hook_advice = "advice.gemini"
    enter_gap = 0.15
    longest_paste = MAX_CHARS
    collapsed_paste = re.compile(r"\[Pasted Text: \d+ (lines|chars)( #\d+)?\]")
    max_continuations = 7
    clear_command = "/clear"

    def home(self, environment: Mapping[str, str]) -> Path:
        # Its variable stands in for the user's home, not for the settings folder.
        return super().home({"HOME": environment.get("GEMINI_CLI_HOME") or environment.get("HOME", "")})

    def resume_arguments(self, conversation: str) -> list[str]:
        return ["--resume", conversation]

    def defuse(self, text: str) -> str:
        # It rewrites a paste of nothing but paths.
        return f"Note:\n{text}" if all(map(is_image_line, text.strip().split("\n"))) else super().defuse(text)

    def read_screen(self, capture: Capture) -> Screen:
        return screen.read(capture)

    def own_folder(self, session: Session) -> Path | None:
        """The project's temporary folder, in which its chats lie."""
        project = Path(session.conversation.transcript).parent.parent if session.conversation.transcript else None
        return project / "images" if project and project.is_dir() else None

    def setup(self, home: Path) -> Setup:
        def group(event: str) -> Json:
            line = hook_line("forward.sh", self.id, event)
            return {"hooks": [{"name": "thenq", "type": "command", "command": line, "timeout": 5000}]}

        def add(settings: Json) -> None:
            hook_groups.add(settings, {event: [group(event)] for event in _HOOKS})

        return Setup(shared=[SharedFile(home / "settings.json", add, hook_groups.remove, allows_comments=True)])

    def parse_hook(self, name: str, payload: bytes, now: float) -> HookCall:
        call = msgspec.json.decode(payload, type=_Payload)
        event = _event(name, call, now)
        return HookCall(event=event, conversation=call.session_id, transcript=call.transcript_path or None)

    def report(self, session: Session) -> Report | None:
        if session.conversation.transcript is None:
            return None
        try:
            last = _last_step(session.conversation.transcript, os.stat(session.conversation.transcript).st_size)  # noqa: PTH116 (on every poll)
        except (OSError, ValueError):
            return None
        return Report(turn_runs=last is not None and transcript.turn_runs(session, last))

    def read_transcript(self, lines: list[bytes]) -> list[Event]:
        return transcript.events(lines)

    def may_go_on(self, lines: list[bytes], *, looks_busy: bool) -> bool:
        return transcript.may_go_on(lines, time.time(), looks_busy=looks_busy)

    def stop_reply(self, text: str) -> object:
        return {"decision": "deny", "reason": text}


def _event(name: str, call: _Payload, now: float) -> Event | None:
    match name:
        case "SessionStart":
            return Opened(resumed=call.source == "resume", at=now)
        case "BeforeAgent":
            return Prompted(call.prompt, at=now)
        case "AfterAgent":
            return _turn_end(call, now)
        case "Notification" if call.notification_type == "ToolPermission":
            subject = call.details.get("command") or call.details.get("filePath")
            tool = "Shell" if "command" in call.details else "Edit"
            request = Request(tool=tool, subject=str(subject)[:2000], detail=str(subject)) if subject else None
            return DialogOpened(request, at=now)
    return None


def _turn_end(call: _Payload, now: float) -> Event:
    """The payload joins all that was said since the user's prompt, and hides an API error. The transcript does not."""
    last = transcript.last_word(transcript.steps(json_lines.tail(call.transcript_path)))
    if last is not None and last.cut:
        return replace(last.cut, at=now)
    if last is not None and last.kind == "answer" and last.text:
        return Stopped(last.text, continued=call.stop_hook_active, at=now)
    if call.prompt_response.endswith(_NO_RESPONSE) or (last is not None and last.kind in ("prompt", "tools")):
        return CutShort("error", "The model gave no answer.", at=now)
    return Stopped(call.prompt_response or None, continued=call.stop_hook_active, at=now)


@lru_cache(maxsize=64)
def _last_step(path: str, size: int) -> transcript.Step | None:
    """The size is there to tell one state of the file from the next."""
    return next(reversed(transcript.steps(json_lines.tail(path))), None)
