"""What thenq needs to know about an agent CLI."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from msgspec import Struct

from thenq.agents.setup import Setup
from thenq.core.errors import ThenqError
from thenq.core.events import Event, Polled
from thenq.core.request import Answer, Request
from thenq.core.session import Session
from thenq.system.processes import Details
from thenq.system.tmux import Capture


class HookCall(Struct, frozen=True, kw_only=True):
    event: Event | None
    conversation: str | None = None
    transcript: str | None = None
    title: str | None = None
    # What the hook prints becomes the agent's status line.
    prints_line: bool = False


class Report(Struct, frozen=True, kw_only=True):
    """What an agent publishes about itself, hooks or not."""

    polled: Polled
    conversation: str | None = None
    transcript: str | None = None
    cwd: str | None = None
    inbox: str | None = None
    detached: bool = False


class Screen(Struct, frozen=True):
    kind: Literal["input", "dialog", "unknown"]
    # What is typed in the input box. A placeholder is not.
    draft: str = ""
    busy: bool = False
    # The box is in a mode in which text is no prompt, such as a shell mode.
    special_mode: bool = False


class NotDeliveredError(ThenqError):
    """It is certain that nothing reached the agent."""


class Agent(ABC):
    id: str
    name: str
    # The environment variable that moves its settings folder.
    home_variable = ""
    # How many times in a row thenq may continue a turn from the Stop hook.
    max_continuations = 0
    # Its own commands, to which a name or a colour is added.
    rename_command: str | None = None
    color_command: str | None = None
    # Only if thenq hears of the new conversation before its first prompt.
    clear_command: str | None = None

    @abstractmethod
    def recognises(self, argv: list[str]) -> bool:
        """Whether this command line is the agent's."""

    @abstractmethod
    def is_interactive(self, process: Details) -> bool:
        """Whether the process is a session, not a one-off run or a helper."""

    @abstractmethod
    def home(self, environment: Mapping[str, str]) -> Path:
        """The agent's settings folder, for a process with this environment."""

    @abstractmethod
    def read_screen(self, capture: Capture) -> Screen:
        """Anything that is not positively recognised is `unknown`."""

    @abstractmethod
    def defuse(self, text: str) -> str:
        """The text, changed as little as it takes for the input box to treat it as a prompt."""

    @abstractmethod
    def keystrokes(self, text: str) -> str:
        """The bytes that put the text in the input box without submitting it."""

    @abstractmethod
    def parse_hook(self, name: str, payload: bytes, now: float) -> HookCall:
        """Raises `msgspec.DecodeError` for a malformed payload."""

    @abstractmethod
    def setup(self, home: Path) -> Setup:
        """What `install-hooks` puts in this settings folder."""

    @abstractmethod
    def find_program(self) -> str | None:
        """Without running it."""

    def announced(self, home: Path) -> Iterable[int]:
        """The pids of the sessions that the agent lists in its folder."""
        return ()

    def report(self, session: Session) -> Report | None:
        return None

    def read_transcript(self, lines: list[bytes]) -> list[Event]:
        return []

    def theme_color(self, session: Session) -> str | None:
        return None

    def began_at(self, path: str) -> float | None:
        """When the conversation's first message was written."""
        return None

    def stop_reply(self, text: str) -> object:
        """The Stop hook's answer that continues the turn with this text."""
        raise NotDeliveredError(f"{self.name} takes no text from a hook.")

    def request_reply(self, payload: bytes, request: Request, answer: Answer) -> object:
        """What the hook that reported an answerable request prints to answer it."""
        raise NotDeliveredError(f"{self.name} takes no answer from a hook.")

    def post(self, session: Session, text: str, *, steer: bool) -> None:
        """Hand the text to the agent's own inbox."""
        raise NotDeliveredError(f"{self.name} has no inbox.")

    def parked_text(self, payload: bytes) -> str:
        """What the user typed after `/queue`."""
        raise ThenqError(f"{self.name} has no /queue command.")

    def refusal(self, message: str) -> object:
        """The hook's answer that shows a message to the user and keeps the prompt from the model."""
        raise ThenqError(f"{self.name} has no /queue command.")
