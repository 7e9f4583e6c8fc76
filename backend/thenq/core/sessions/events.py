"""What can happen to a session. Hooks, status files and transcripts all yield these."""

from typing import Literal

from msgspec import Struct

from thenq.core.sessions.gauges import Gauges
from thenq.core.sessions.request import Request
from thenq.core.sessions.session import Activity, AgentStatus, ExitKind, Pause


class Event(Struct, frozen=True, kw_only=True):
    at: float
    # The agent's id for the prompt that began the turn.
    turn: str | None = None


class Opened(Event, frozen=True):
    """The agent is ready, in a conversation that is new or resumed."""

    resumed: bool = False


class Prompted(Event, frozen=True):
    text: str
    # The agent's module tells `machine` from `user`. Matching a note's text makes it `note`.
    origin: Literal["user", "machine", "note"] = "user"
    # The agent itself has said so, in a hook or a file, and will say when the turn ends.
    reported: bool = True
    # For an agent without turn ids: this prompt is known to begin a new turn.
    begins_turn: bool = False


class Commanded(Event, frozen=True):
    """The agent runs one of its own commands, which is no turn."""


class DialogOpened(Event, frozen=True):
    request: Request | None = None


class ToolUsed(Event, frozen=True):
    """Reported without waiting, so it may come late and out of order."""

    activity: Activity


class Stopped(Event, frozen=True):
    """The agent has sent its closing message. The turn is over only once its status agrees."""

    # None when the text could not be had.
    message: str | None
    question: str | None = None
    offer: str | None = None
    subagents: int = 0
    # Whether a Stop hook kept the previous stop from ending the turn. Only a hook call knows.
    continued: bool | None = None
    # Another Stop hook may have continued the turn, so this stop is no receipt for the note in our reply.
    proves_nothing: bool = False


class CutShort(Event, frozen=True):
    pause: Pause
    message: str | None = None


class Polled(Event, frozen=True):
    """The agent's own status. `at` is when it last changed."""

    status: AgentStatus
    prompted_at: float = 0


class Titled(Event, frozen=True):
    rank: int
    title: str


class Colored(Event, frozen=True):
    color: str | None


class Measured(Event, frozen=True):
    gauges: Gauges


class Exited(Event, frozen=True):
    kind: ExitKind = "unclear"
