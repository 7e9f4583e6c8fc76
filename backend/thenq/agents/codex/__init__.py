"""Codex behind the common interface."""

import re
from pathlib import Path

from thenq.agents.base import Agent, HookCall, Report
from thenq.agents.codex import hooks, inbox, screen, transcript
from thenq.agents.shared.setup import Setup
from thenq.core.notes.attempt import RouteName
from thenq.core.notes.note import MAX_CHARS
from thenq.core.sessions.events import CutShort, Event, Polled, Stopped
from thenq.core.sessions.screen import Screen
from thenq.core.sessions.session import Session
from thenq.system.process.processes import Details
from thenq.system.tmux import Capture

_TAKES_VALUE = re.compile(r"-[acCimps]|--(add-dir|ask-for-approval|cd|config|disable|enable|model|profile|sandbox)")


class Codex(Agent):
    id = "codex"
    name = "Codex"
    program = "codex"
    skip_permissions_flag = "--dangerously-bypass-approvals-and-sandbox"
    verified_version = "0.177.3"
    process_pattern = re.compile(r"(^|/)codex(\.js|-(x86_64|aarch64)-[a-z-]+)?$")
    one_off_flags = Agent.one_off_flags | {"-V"}
    subcommands = frozenset(
        {"a", "app", "app-server", "apply", "archive", "cloud", "completion", "debug", "delete", "doctor", "e", "exec"}
        | {"exec-server", "features", "help", "login", "logout", "mcp", "mcp-server", "migrate-nfs-db", "plugin"}
        | {"migrate-rollouts", "queue", "remote-control", "review", "sandbox", "unarchive", "update"}
    )
    has_launcher = True
    home_folder = ".codex"
    home_variable = "CODEX_HOME"
    hook_advice = "advice.codex"
    tells_processes_apart = True
    attaches_images = True
    longest_paste = MAX_CHARS
    collapsed_paste = re.compile(r"\[Pasted Content \d+ chars\]")
    rename_command = "/rename"
    clear_command = "/new"

    def opens_session(self, arguments: list[str]) -> bool:
        return super().opens_session(arguments) and self.subcommands.isdisjoint(_operands(arguments)[:1])

    def is_shared_server(self, process: Details) -> bool:
        return _operands(process.argv[1:])[:1] == ["app-server"]

    def is_source(self, capture: Capture, event: Event | None) -> bool | None:
        return screen.is_source(capture, event)

    def read_screen(self, capture: Capture) -> Screen:
        return screen.read(capture)

    def max_chars(self, route: RouteName) -> int:
        return inbox.MAX_CHARS if route == "inbox" else super().max_chars(route)

    def defuse(self, text: str) -> str:
        # Codex looks at the very first character, and trims the space off again.
        return f" {text}" if text.startswith(("!", "/")) else super().defuse(text)

    def resume_arguments(self, conversation: str) -> list[str]:
        return ["resume", conversation]

    def setup(self, home: Path) -> Setup:
        return hooks.setup(home)

    def parse_hook(self, name: str, payload: bytes, now: float) -> HookCall:
        return hooks.parse(name, payload, now)

    def report_files(self, session: Session) -> list[str] | None:
        return [] if session.place.pane is not None or session.conversation.transcript is not None else None

    def report(self, session: Session) -> Report | None:
        if session.place.unplaced_in is not None or session.conversation.id is None:
            return None
        path = session.conversation.transcript or transcript.find(
            Path(session.place.agent_home or ""), session.conversation.id
        )
        # After Esc, Codex keeps what is queued until the user's next turn has ended.
        takes_notes = session.place.pane is None and session.outcome.pause != "interrupted"
        return Report(conversation=session.conversation.id, transcript=path, inbox=path if takes_notes else None)

    def read_transcript(self, lines: list[bytes]) -> list[Event]:
        return transcript.events(lines)

    def own_events(self, session: Session, events: list[Event], polled: Polled | None) -> list[Event]:
        # A pane can leave its conversation with no hook, and the daemon may then go on with it for another pane.
        if session.place.pane is None:
            return events
        return [event for event in events if isinstance(event, Stopped | CutShort) and event.turn == session.turn.id]

    def post(self, session: Session, text: str, *, steer: bool) -> None:
        inbox.post(session, text)


def _operands(arguments: list[str]) -> list[str]:
    """Options may come before the subcommand."""
    pairs = zip(["", *arguments], arguments, strict=False)
    return [each for before, each in pairs if not each.startswith("-") and not _TAKES_VALUE.fullmatch(before)]
