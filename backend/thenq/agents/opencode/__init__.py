"""OpenCode behind the common interface."""

import re
from collections.abc import Mapping
from pathlib import Path

from thenq.agents.base import Agent, HookCall
from thenq.agents.opencode import hooks, mini_screen, screen
from thenq.agents.shared.setup import Setup
from thenq.core.notes.attempt import RouteName
from thenq.core.notes.note import MAX_CHARS
from thenq.core.sessions.screen import Screen
from thenq.core.sessions.session import Session
from thenq.system.tmux import Capture

_SUBCOMMANDS = (
    "acp agent auth completion db debug export github import mcp models plug plugin providers run serve session "
    "stats uninstall upgrade web"
)
_SWITCHES = ("--print-logs", "--pure")


class OpenCode(Agent):
    id = "opencode"
    name = "OpenCode"
    program = "opencode"
    verified_version = "1.19.5"
    process_pattern = re.compile(r"(^|/)\.?opencode(\.exe)?$")
    subcommands = frozenset(_SUBCOMMANDS.split())
    has_launcher = True
    hook_advice = "advice.opencode"
    attaches_images = True
    longest_paste = MAX_CHARS
    collapsed_paste = re.compile(r"\[Pasted ~\d+ lines\]")

    def opens_session(self, arguments: list[str]) -> bool:
        return super().opens_session([argument for argument in arguments if argument not in _SWITCHES])

    def home(self, environment: Mapping[str, str]) -> Path:
        return Path(environment.get("XDG_CONFIG_HOME") or super().home(environment) / ".config") / "opencode"

    def resume_arguments(self, conversation: str) -> list[str]:
        return ["--session", conversation]

    def read_screen(self, capture: Capture) -> Screen:
        full = screen.read(capture)
        return mini_screen.read(capture) if full.kind == "unknown" else full

    def defuse(self, text: str) -> str:
        # Only a typed `!` starts its shell mode. A pasted one is text.
        return text if text.lstrip().startswith("!") else super().defuse(text)

    def max_chars(self, route: RouteName) -> int:
        return MAX_CHARS if route == "inbox" else super().max_chars(route)

    def setup(self, home: Path) -> Setup:
        return Setup(own=lambda: {home / "plugins/thenq.js": hooks.source()})

    def parse_hook(self, name: str, payload: bytes, now: float) -> HookCall:
        return hooks.parse(name, payload, now)

    def post(self, session: Session, text: str, *, steer: bool) -> None:
        hooks.post(session, text, steer=steer)
