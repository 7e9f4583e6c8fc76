"""Cursor Agent. It needs an account, so this follows its documentation and users' reports, and is not verified."""

import re
from itertools import takewhile
from pathlib import Path

import msgspec

from thenq.agents.base import Agent, HookCall
from thenq.agents.shared import hook_groups, styled
from thenq.agents.shared.setup import Json, Setup, SharedFile, hook_line
from thenq.core.sessions.events import CutShort, Event, Opened, Prompted, Stopped
from thenq.core.sessions.screen import Screen
from thenq.system.process.processes import Details
from thenq.system.tmux import Capture

# One event that it does not know voids the whole file.
_EVENTS = ("sessionStart", "beforeSubmitPrompt", "afterAgentResponse", "stop")
# Its launcher starts this script in Node, under the name that it was called by, which may be just `agent`.
_SCRIPT = re.compile(r"(^|/)(cursor-agent/versions|cursor-cli)/.{1,255}/index\.js$")
_PROMPT = re.compile(r" {1,3}→ ")
_FRESH, _FOLLOW_UP = "Plan, search, build anything", "Add a follow-up"
_STOP_HINT = re.compile(r"(?<! ) {2,}ctrl\+c to stop$")
_SPINNER = re.compile(r"^ {0,2}[⠀-⣿⬡⬢]+ +\w+", re.M)
_DIALOG = re.compile(
    r"\((y|esc or n)\)|Keep \(n\)|Waiting for decision|\[a\] Trust this|Press any key to|(Enter|Space) (to )?select",
    re.I,
)
_BOX_EDGE = re.compile(r"\s*(▀+\s*)?$")
_FOOTER_LINES = 4


class _Payload(msgspec.Struct):
    conversation_id: str
    prompt: str = ""
    text: str = ""
    status: str = ""


class Cursor(Agent):
    id = "cursor"
    name = "Cursor Agent"
    program = "cursor-agent"
    process_pattern = re.compile(r"(^|/)cursor-agent$")
    one_off_flags = Agent.one_off_flags | {"-p", "--print", "--list-models"}
    subcommands = frozenset(
        {"about", "acp", "create-chat", "help", "login", "logout", "mcp", "models", "status", "update", "upgrade"}
        | {"whoami", "worker", "worker-server"}
    )
    home_folder = ".cursor"
    resume_option = "--resume {}"
    hook_advice = "advice.cursor"
    enter_gap = 0.3
    collapsed_paste = re.compile(r"\[Pasted text #\d[^\]\n]*\]")

    def recognises(self, argv: list[str]) -> bool:
        return super().recognises(argv) or any(map(_SCRIPT.search, argv[1:3]))

    def is_interactive(self, process: Details) -> bool:
        return process.tty is not None and self.opens_session(process.argv[1:])

    def opens_session(self, arguments: list[str]) -> bool:
        script = next((index for index, each in enumerate(arguments[:2]) if each.endswith("/index.js")), -1)
        return super().opens_session(arguments[script + 1 :])

    def read_screen(self, capture: Capture) -> Screen:
        """Nothing on its screen tells a prompt from a reply, so only a hook has the closing message."""
        styled_lines = capture.text.split("\n")
        lines = [styled.plain(line).rstrip() for line in styled_lines]
        top = max((row for row, line in enumerate(lines) if _PROMPT.match(line)), default=None)
        below = "\n".join(lines[top:] if top is not None else [*filter(None, lines)][-12:])
        above = "\n".join([*filter(None, lines[:top])][-6:])
        if _DIALOG.search(below) or "[a] Trust this" in above:
            return Screen("dialog", busy="(y" in below)
        if top is None:
            return Screen("unknown")
        rest = list(takewhile(lambda line: not _BOX_EDGE.match(line), lines[top + 1 :]))
        footer = [line for line in lines[top + 1 + len(rest) :] if not _BOX_EDGE.match(line)]
        # A list marks its choice with the same arrow. Only the input has the model and the folder below it.
        if len(footer) > _FOOTER_LINES or not any(line.lstrip().startswith(("/", "~")) for line in footer[-2:]):
            return Screen("unknown")
        first = _STOP_HINT.sub("", _PROMPT.sub("", lines[top], count=1)).strip()
        busy = bool(_STOP_HINT.search(lines[top]) or _SPINNER.search(above))
        is_dim = any(run.dim for run in styled.runs(styled_lines[top]))
        if first in (_FRESH, _FOLLOW_UP) and is_dim and not rest:
            return Screen("input", busy=busy, reply="" if first == _FRESH else None)
        draft = "\n".join([first, *map(str.strip, rest)]).strip()
        return Screen("input", draft, busy=busy) if draft else Screen("unknown")

    def setup(self, home: Path) -> Setup:
        return Setup(shared=[SharedFile(home / "hooks.json", _add, _remove)])

    def parse_hook(self, name: str, payload: bytes, now: float) -> HookCall:
        call = msgspec.json.decode(payload, type=_Payload)
        return HookCall(event=_event(name, call, now), conversation=call.conversation_id or None)


def _event(name: str, call: _Payload, now: float) -> Event | None:
    match name, call.status:
        case "sessionStart", _:
            return Opened(at=now)
        case "beforeSubmitPrompt", _:
            return Prompted(call.prompt, at=now)
        case "afterAgentResponse", _:
            return Stopped(call.text, at=now)
        case "stop", "completed":
            return Stopped(None, at=now)
        case "stop", status:
            return CutShort("interrupted" if status == "aborted" else "error", at=now)
    return None


def _add(settings: Json) -> None:
    settings.setdefault("version", 1)
    groups = {name: [{"command": hook_line("forward.sh", "cursor", name), "timeout": 5}] for name in _EVENTS}
    hook_groups.add(settings, groups)


def _remove(settings: Json) -> None:
    # Not `hook_groups.remove`: beside other settings, an empty "hooks" stays.
    if isinstance(settings.get("hooks"), dict):
        hook_groups.add(settings, {})
    if settings in ({"version": 1, "hooks": {}}, {"version": 1}):
        settings.clear()
