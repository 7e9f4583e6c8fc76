"""Claude Code behind the common interface."""

import contextlib
import re
import socket
from collections.abc import Container, Iterable
from pathlib import Path

import msgspec

from thenq.agents.base import Agent, HookCall, NotDeliveredError, PastConversation, Report
from thenq.agents.claude import (
    conversation_copy,
    hooks,
    install,
    last_turn,
    launching,
    ownership,
    paste,
    screen,
    status_file,
    theme,
    transcript,
)
from thenq.agents.shared.pasting import PasteStep
from thenq.agents.shared.setup import Setup
from thenq.core.notes.attempt import RouteName
from thenq.core.notes.note import MAX_CHARS
from thenq.core.sessions.events import Event, Polled
from thenq.core.sessions.request import Answer, Request
from thenq.core.sessions.screen import Screen
from thenq.core.sessions.session import Session
from thenq.system.process.processes import Details
from thenq.system.tmux import Capture


class Claude(Agent):
    id = "claude"
    name = "Claude Code"
    program = "claude"
    verified_version = ".".join(map(str, install.TESTED_VERSION))
    process_pattern = re.compile(r"(^|/)(claude(\.exe)?|claude/versions/[^/]+|claude-code/cli\.m?js)$")
    one_off_flags = Agent.one_off_flags | {"-p", "--print", "--bg", "--bg-spare"}
    subcommands = frozenset(
        {"agents", "attach", "auth", "daemon", "doctor", "install", "logs", "mcp", "plugin", "setup-token", "update"}
    )
    home_folder = ".claude"
    home_variable = "CLAUDE_CONFIG_DIR"
    is_watched = False
    tells_processes_apart = True
    attaches_images = True
    # The client drops the ninth continuation in a row. One is left for the user's own Stop hook.
    max_continuations = 7
    records_stop_reply = True
    rename_command = "/rename"
    color_command = "/color"
    clear_command = "/clear"
    skip_permissions_flag = "--dangerously-skip-permissions"
    consulting_tools = frozenset({"AskUserQuestion", "EnterPlanMode", "ExitPlanMode"})

    def is_interactive(self, process: Details) -> bool:
        status = status_file.read(self.home(process.environment), process.process.pid)
        return super().is_interactive(process) and (status is None or status.kind == "interactive")

    def resume_arguments(self, conversation: str) -> list[str]:
        return ["--resume", conversation]

    def copy_conversations(self, home: Path, source: str, target: str) -> None:
        conversation_copy.copy(home, source, target)

    def read_screen(self, capture: Capture) -> Screen:
        return screen.read(capture)

    def watch_screen(self, capture: Capture) -> Screen:
        return last_turn.watch(capture)

    def launch_arguments(self, arguments: list[str], conversation: str | None) -> list[str]:
        return launching.arguments(arguments, conversation)

    def is_session_variable(self, name: str) -> bool:
        return launching.SESSION_VARIABLE.fullmatch(name) is not None

    def past_conversations(self, home: Path, directory: str) -> list[PastConversation]:
        return launching.past_conversations(home, directory)

    def has_conversation(self, home: Path, directory: str, conversation: str) -> bool:
        return launching.has_conversation(home, directory, conversation)

    def was_killed(self, session: Session) -> bool:
        home, process = session.place.agent_home, session.place.process
        return session.turn.polled and bool(home and process and status_file.read(home, process.pid))

    def defuse(self, text: str) -> str:
        return paste.defuse(text)

    def keystrokes(self, text: str) -> str:
        return "".join(step.keys for step in paste.steps(text))

    def paste_steps(self, text: str) -> list[PasteStep]:
        return list(paste.steps(text))

    def has_finished(self, step: PasteStep, draft: str, earlier_draft: str) -> bool:
        return paste.has_finished(step, draft, earlier_draft)

    def has_room(self, capture: Capture, text: str) -> bool:
        return super().has_room(capture, text) and paste.has_room(capture, text)

    def max_chars(self, route: RouteName) -> int:
        return MAX_CHARS if route in ("tmux", "inbox") else super().max_chars(route)

    def rewrites(self, text: str) -> bool:
        return paste.rewrites(text)

    def mention(self, path: Path) -> str | None:
        return None if '"' in str(path) else f'@"{path}"'

    def own_folder(self, session: Session) -> Path | None:
        """Where it keeps the conversation's output that is too long to show to the model."""
        return (
            Path(session.conversation.transcript).with_suffix("") / "tool-results"
            if session.conversation.transcript
            else None
        )

    def has_attached(self, session: Session, path: str) -> bool:
        return session.conversation.transcript is None or transcript.has_attached(session.conversation.transcript, path)

    def parse_hook(self, name: str, payload: bytes, now: float) -> HookCall:
        return hooks.parse(name, payload, now)

    def setup(self, home: Path) -> Setup:
        return install.setup(home)

    def find_program(self) -> str | None:
        return install.find_program()

    def announced(self, home: str, known: Container[int]) -> Iterable[int]:
        return status_file.announced(home, known)

    def report(self, session: Session) -> Report | None:
        return status_file.report(session)

    def report_files(self, session: Session) -> list[str] | None:
        return status_file.sources(session)

    def read_transcript(self, lines: list[bytes]) -> list[Event]:
        return transcript.events(lines)

    def own_events(self, session: Session, events: list[Event], polled: Polled | None) -> list[Event]:
        return events if polled is None else ownership.own_events(session, events, polled)

    def theme_color(self, session: Session) -> str | None:
        return session.place.agent_home and theme.accent(session.place.agent_home, session.cwd)

    def began_at(self, path: str) -> float | None:
        return transcript.began_at(path)

    def stop_reply(self, text: str) -> object:
        return {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": transcript.NOTE_HEADING + text}}

    def request_reply(self, payload: bytes, request: Request, answer: Answer) -> object:
        return hooks.request_reply(payload, request, answer)

    def verifier(self, instructions: str) -> list[str]:
        # The user's settings may hold the login. Safe mode leaves out their hooks, plugins and CLAUDE.md.
        alone = ["--safe-mode", "--setting-sources", "user", "--strict-mcp-config", "--no-session-persistence"]
        model = ["--model", "haiku", "--tools", "", "--system-prompt", instructions]
        return [self.find_program() or self.program, "-p", *alone, *model]

    def for_inbox(self, text: str, attempt: str) -> str:
        # Its inbox drops text that it has seen lately.
        return f"{text}\n\n(Note {attempt}, which the user queued in thenq.)"

    def post(self, session: Session, text: str, *, steer: bool) -> None:
        # Should a turn have begun meanwhile, "later" keeps the text out of it.
        message = {"type": "user", "message": {"role": "user", "content": text}} | (
            {} if steer else {"priority": "later"}
        )
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(3)
            try:
                connection.connect(session.place.inbox or "")
            except OSError as error:
                raise NotDeliveredError(f"The inbox of {self.name} is closed: {error}.") from None
            # It may have arrived all the same, so the note stays unconfirmed until its prompt is reported.
            with contextlib.suppress(OSError):
                connection.sendall(msgspec.json.encode(message) + b"\n")

    def parked_text(self, payload: bytes) -> str:
        return hooks.parked_text(payload)

    def refusal(self, message: str) -> object:
        return install.refusal(message)
