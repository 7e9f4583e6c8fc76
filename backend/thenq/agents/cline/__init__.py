"""Cline."""

import re
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from thenq.agents.base import Agent, HookCall, Report
from thenq.agents.shared import json_lines, styled
from thenq.agents.shared.failures import pause_for
from thenq.agents.shared.setup import Setup, hook_line
from thenq.core import cells
from thenq.core.malformed import MALFORMED
from thenq.core.notes.note import MAX_CHARS
from thenq.core.sessions.events import CutShort, Event, Prompted, Stopped
from thenq.core.sessions.screen import Screen
from thenq.core.sessions.session import Session
from thenq.system import files
from thenq.system.process.processes import Details
from thenq.system.tmux import Capture

_HOOKS = ("TaskStart", "TaskComplete", "TaskError", "SessionShutdown")
_HUB_FLAG = "--cline-hub-daemon"
_SUBCOMMANDS = "auth config connect doctor h history hook hub kanban mcp plugin schedule skill update version"
_VALUE_FLAGS = (
    "--auto-approve -c --cwd --thinking --compaction --id -P --provider -k --key -m --model -s --system --retries "
    "-t --timeout --config --data-dir --hooks-dir"
)

_RULE = re.compile(r" *─{20,}")
_PLACEHOLDERS = ("Ask anything...", "Plan something...", "What can I do for you?")
_ADVERT = re.compile(r"Press Enter to open|any other key to close")
_DIALOG = re.compile(r" Cline (needs permission|is asking a question)")
_BUSY = re.compile(r" [⠀-⣿] |╰─")
# An entry of the conversation has its mark in the second column. Its text is indented further.
_ENTRY = re.compile(r" \S")
# An error has one colour throughout, and a tool's name is bold. The agent's own words are neither.
_ERROR = re.compile(r"\* ?Error:")
_TOOL = re.compile(r"\x1b\[1m(\x1b\[[\d;]*m){0,8}[\w.-]+\(")


class _Context(Struct, rename="camel"):
    root_session_id: str | None = None


class _Turn(Struct, rename="camel"):
    output_text: str | None = None
    status: str = "completed"


class _Error(Struct):
    message: str = ""


class _Payload(Struct, rename="camel"):
    timestamp: datetime | None = None
    session_context: _Context = field(default_factory=_Context)
    workspace_roots: tuple[str, ...] = ()
    parent_agent: str | None = field(default=None, name="parent_agent_id")
    turn: _Turn = field(default_factory=_Turn)
    error: _Error = field(default_factory=_Error)

    def __post_init__(self) -> None:
        json_lines.check_year(self.timestamp)


class _Conversation(Struct):
    status: str


class Cline(Agent):
    id = "cline"
    name = "Cline"
    program = "cline"
    verified_version = "3.0.76"
    process_pattern = re.compile(r"(^|/)\.?cline$")
    one_off_flags = frozenset(
        {"-h", "--help", "-V", "--version", "--json", "-z", "--zen", "--acp", "--update", "--kanban", _HUB_FLAG}
    )
    subcommands = frozenset(_SUBCOMMANDS.split())
    has_launcher = True
    clear_command = "/clear"
    home_folder = ".cline"
    home_variable = "CLINE_DIR"
    hook_advice = "advice.cline"
    enter_gap = 0.1
    attaches_images = True
    longest_paste = MAX_CHARS
    collapsed_paste = re.compile(r"\[(?!Image \d).*?Pasted\s+\+\d+\s+lines\]", re.DOTALL)

    def opens_session(self, arguments: list[str]) -> bool:
        """With a prompt it runs once, unless it is asked for its interface."""
        pairs = zip(["", *arguments], arguments, strict=False)
        has_prompt = any(not each.startswith("-") and before not in _VALUE_FLAGS.split() for before, each in pairs)
        return super().opens_session(arguments) and (not has_prompt or not {"-i", "--tui"}.isdisjoint(arguments))

    def is_shared_server(self, process: Details) -> bool:
        return _HUB_FLAG in process.argv

    def resume_arguments(self, conversation: str) -> list[str]:
        return ["--id", conversation]

    def defuse(self, text: str) -> str:
        # It has no shell mode.
        return text if text.lstrip().startswith("!") else super().defuse(text)

    def setup(self, home: Path) -> Setup:
        files = {home / "hooks" / name: f"#!/bin/sh\n{hook_line('forward.sh', self.id, name)}\n" for name in _HOOKS}
        return Setup(own=files.copy, own_mode=0o755)

    def parse_hook(self, name: str, payload: bytes, now: float) -> HookCall:
        call = msgspec.json.decode(payload, type=_Payload)
        if call.parent_agent is not None:
            return HookCall(event=None)
        conversation, cwd = call.session_context.root_session_id, next(iter(call.workspace_roots), None)
        made_at = call.timestamp.timestamp() if call.timestamp else None
        return HookCall(event=_event(name, call, now), made_at=made_at, conversation=conversation, cwd=cwd)

    def report(self, session: Session) -> Report | None:
        if session.conversation.id is None or not session.turn.awaits_report:
            return None
        path = Path(
            f"{session.place.agent_home}/data/sessions", session.conversation.id, f"{session.conversation.id}.json"
        )
        try:
            written_at = path.stat().st_mtime
            status = msgspec.json.decode(files.read(str(path), 1 << 22), type=_Conversation).status
        except (OSError, *MALFORMED):
            return None
        rests_since = written_at if status == "idle" else 0
        return Report(conversation=session.conversation.id, inbox=session.place.inbox, rests_since=rests_since)

    def read_screen(self, capture: Capture) -> Screen:
        rows = styled.rows(capture.text)
        rules = [number for number, row in enumerate(rows) if _RULE.fullmatch(row)]
        top, end = rules[-2:] if rules[1:] else (0, 0)
        below = rows[end + 1 :]
        has_box = end > top + 1 and rows[top] == rows[end] and rows[top + 1].startswith("❯", rows[top].index("─"))
        if not has_box or any(map(_DIALOG.fullmatch, below)):
            return _dialog(rows)
        # A menu takes the cursor, and the box does not always get it back.
        if not (capture.cursor_shown and top < capture.cursor_row < end):
            return Screen("unknown")
        if any("╭─" in row for row in below) or not any("(Tab)" in row or "Auto-approve" in row for row in below):
            return Screen("unknown")
        draft = "\n".join(row[rows[top].index("─") + 2 :] for row in rows[top + 1 : end]).strip()
        screen = Screen("input", draft="" if draft in _PLACEHOLDERS else draft)
        # On the start screen the box is in the middle, and in a conversation at the bottom.
        if rows[top].startswith(" ") or not rows[end + 1]:
            return replace(screen, reply="")
        return _with_last_turn(screen, rows[:top], capture.text.split("\n"), len(rows[top]))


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


def _dialog(rows: list[str]) -> Screen:
    """An approval or a question stands in place of the input box. An advert covers it, and Enter opens its link."""
    starts = [number for number, row in enumerate(rows) if _DIALOG.fullmatch(row)]
    if not starts:
        return Screen("dialog" if any(map(_ADVERT.search, rows)) else "unknown")
    asked = "\n".join(row.strip() for row in rows[starts[-1] + 1 :]).strip().split("\n\n")[:-1]
    return Screen("dialog", busy=True, reply="\n".join(part for part in asked if not part.startswith("[y]")))


def _with_last_turn(screen: Screen, rows: list[str], colored: list[str], width: int) -> Screen:
    thumb = [number for number, row in enumerate(rows) if row.endswith(("█", "▄", "▀")) and cells.width(row) == width]
    rows = [row[:-1].rstrip() if number in thumb else row for number, row in enumerate(rows)]
    starts = [number for number, row in enumerate(rows) if _ENTRY.match(row)]
    # The first may have begun above the screen.
    spans = zip([0, *starts], [*starts, len(rows)], strict=True)
    entries = [(start, "\n".join(row[2:].removeprefix(" ") for row in rows[start:end]).strip()) for start, end in spans]
    prompts = [text for start, text in entries if text and rows[start].startswith(" ❯")]
    screen = replace(screen, prompt=prompts[-1] if prompts else "")
    # A spinner, or the box of queued messages.
    if _BUSY.match(next(filter(None, reversed(rows)), "")):
        return replace(screen, busy=True)
    if thumb and thumb[-1] != len(rows) - 1:
        # It is scrolled, and the spinner scrolls away with the conversation.
        return Screen("input", screen.draft, hides_turn=True)
    start, text = entries[-1]
    if not starts:
        return replace(screen, reply=text)
    if _ERROR.search(colored[start]):
        return replace(screen, pause=pause_for(text), reply=text)
    # Esc leaves no mark: the turn just has no last word.
    if rows[start].startswith(" ❯") or _TOOL.search(colored[start]):
        return replace(screen, pause="interrupted")
    return replace(screen, reply=text if rows[start].startswith(" *") else None)
