"""Gemini CLI."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from thenq.agents import chat_view, hook_groups, json_lines, styled
from thenq.agents.base import Agent, HookCall
from thenq.agents.failures import pause_for
from thenq.agents.setup import Json, Setup, SharedFile, hook_line
from thenq.core.events import CutShort, DialogOpened, Event, Opened, Prompted, Stopped
from thenq.core.request import Request
from thenq.core.screen import Screen
from thenq.system.tmux import Capture

# It waits for every hook, so there is none for its tool calls.
_HOOKS = ("SessionStart", "BeforeAgent", "AfterAgent", "Notification")
_NO_RESPONSE = "[no response text]"
_CANCELLED = "Request cancelled."
_API_ERROR = "[API Error"

# Earlier prompts are drawn like the input box. Only the real one has a rule above it.
_INPUT_BOX = re.compile(
    r"^─{20,}\n(?P<modes>(?: .*\n|\n){0,4})▄+\n (?P<sign>[>*!])(?P<text>.*\n(?:   .*\n|\n)*)▀+(?:\n .*|\n)*\Z", re.M
)
_PLACEHOLDER = re.compile(r"  (Type your (message or @path/to/file|shell command)|Press '(Esc|i)' for \w+ mode\.)")
_OTHER_MODE = re.compile(r"shell mode|\[NORMAL\]|Press 'i'")
_SPINNER = re.compile(r" [⠀-⣿] |  Queued \(press ↑ to edit\):$")
_TOAST = re.compile(r" \S|  Executing Hook")
_APPROVAL = re.compile(r"Allow once|Answer Questions")


class _Payload(Struct):
    session_id: str
    transcript_path: str = ""
    source: str = ""
    prompt: str = ""
    prompt_response: str = ""
    stop_hook_active: bool = False
    notification_type: str = ""
    details: Json = field(default_factory=dict)


class _Record(json_lines.Dated):
    type: str
    content: Any = ""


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
    collapsed_paste = re.compile(r"\[Pasted Text: \d+ (lines|chars)( #\d+)?\]")
    max_continuations = 7
    clear_command = "/clear"

    def home(self, environment: Mapping[str, str]) -> Path:
        # Its variable stands in for the user's home, not for the settings folder.
        return super().home({"HOME": environment.get("GEMINI_CLI_HOME") or environment.get("HOME", "")})

    def resume_arguments(self, conversation: str) -> list[str]:
        return ["--resume", conversation]

    def read_screen(self, capture: Capture) -> Screen:
        lines = [line.rstrip() for line in styled.plain(capture.text).rstrip().split("\n")]
        text = "\n".join(lines)
        box = _INPUT_BOX.search(text)
        if box is None or capture.title.startswith("✋"):
            return _dialog(lines, capture.title)
        *above, status = text[: box.start()].removesuffix("\n").split("\n")
        # At start-up the box is drawn before anything else.
        if not any(above) or "Resuming session" in status:
            return Screen("unknown")
        typed = box["text"][1:].rstrip()
        busy = capture.title.startswith(("✦", "⏲")) or "(esc to cancel" in status
        screen = Screen(
            "input",
            draft="" if _PLACEHOLDER.fullmatch(typed) else typed.strip(),
            busy=busy or any(map(_SPINNER.match, [*above[-3:], status])),
            special_mode=box["sign"] == "!" or bool(_OTHER_MODE.search(box["modes"])) or "  Press 'i'" in typed,
        )
        return _with_last_turn(screen, above)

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

    def read_transcript(self, lines: list[bytes]) -> list[Event]:
        """Esc fires no hook, and outside tmux there is no screen to show it."""
        last = _last_word(lines)
        cut = last and _cut_short(last)
        return [cut] if cut else []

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
    last = _last_word(json_lines.tail(call.transcript_path))
    if last is not None and (cut := _cut_short(last)):
        return replace(cut, at=now)
    if last is not None and last.type == "gemini" and isinstance(last.content, str) and last.content.strip():
        return Stopped(last.content, continued=call.stop_hook_active, at=now)
    if call.prompt_response.endswith(_NO_RESPONSE) or (last is not None and last.type == "user"):
        return CutShort("error", "The model gave no answer.", at=now)
    return Stopped(call.prompt_response or None, continued=call.stop_hook_active, at=now)


def _last_word(lines: list[bytes]) -> _Record | None:
    records = json_lines.records(reversed(lines), _Record)
    return next((record for record in records if record.type in ("user", "gemini") or _cut_short(record)), None)


def _cut_short(record: _Record) -> CutShort | None:
    at, text = record.timestamp.timestamp(), record.content
    if record.type == "error" and str(text).startswith(_API_ERROR):
        return CutShort(pause_for(text), text, at=at)
    return CutShort("interrupted", at=at) if record.type == "info" and text == _CANCELLED else None


def _dialog(lines: list[str], title: str) -> Screen:
    tops = [row for row, line in enumerate(lines) if line.startswith(("╭", " ╭"))]
    frame = lines[tops[-1] :] if tops else lines
    in_turn = title.startswith("✋") or any(map(_APPROVAL.search, frame))
    if not (title.startswith("✋") or lines[-1].lstrip().startswith("╰")):
        return Screen("unknown")
    return Screen("dialog", busy=in_turn, reply=chat_view.asked(frame).removeprefix("? "))


def _with_last_turn(screen: Screen, lines: list[str]) -> Screen:
    while lines and (not lines[-1] or _TOAST.match(lines[-1])):
        lines.pop()
    shown = chat_view.blocks(lines, margin=0)
    ends = [index for index, block in enumerate(shown) if block.mark == "▀"]
    if ends:
        screen = replace(screen, prompt=shown[ends[-1] - 1].text.lstrip("▄\n >") if ends[-1] else "")
        shown = shown[ends[-1] + 1 :]
    elif any("Gemini CLI v" in line and "▝▜▄" in line for line in lines):
        return replace(screen, reply="")
    for mark, text in reversed(shown):
        if mark == "✕" and text.startswith(_API_ERROR):
            return replace(screen, reply=text, pause=pause_for(text))
        if mark == "ℹ" and text.startswith(_CANCELLED):
            return replace(screen, pause="interrupted")
        if mark in ("✦", "", "╰"):
            return replace(screen, reply=text.lstrip("─╯\n ") or None)
    return screen
