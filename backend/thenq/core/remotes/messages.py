"""What two thenqs say to each other over ssh: the far side's ordinary routes and websockets, its feed and its log.

Only the near side can ask for anything. The far side has no message that opens a channel.
"""

import re
from typing import Annotated

from msgspec import Meta, Struct

# Raise it when a route, a view or a message changes so that the release before could not follow.
API_VERSION = 1
MAX_EVENTS = 100
_GREETING = re.compile(rb"thenq-link (\d{1,9}) ([\w.+-]{1,40})\n")


class Message(Struct, tag=True):
    pass


class Hello(Message):
    """The far side's first."""

    # Made at each start of its backend. It tells two names for one machine.
    run: Annotated[str, Meta(max_length=64)]
    clock: float


class Follow(Message):
    """The near side's first. It asks for the feed, and for the log after `since`. None: only what is new."""

    language: str
    since: int | None


class Beat(Message):
    """Either side's sign of life, with its monotonic clock."""

    clock: float


class Open(Message):
    """A request, which gets an `Answer`, or a websocket, which goes on with `Data`."""

    channel: int
    method: str
    # With its query.
    path: str
    body: bytes
    language: str
    # On the far side's clock. What a stalled link brings later than this, the near side has given up.
    begin_by: float | None
    is_socket: bool = False


class Answer(Message):
    channel: int
    status: int
    body: bytes


class Data(Message):
    channel: int
    data: bytes
    is_text: bool


class Close(Message):
    channel: int


class Pushed(Message):
    """A message of the feed, as a page would get it."""

    json: bytes


class Event(Struct, array_like=True):
    at: Annotated[float, Meta(ge=0, le=2**34)]
    session: str | None
    note: str | None
    summary: str | None
    kind: str
    reason: str | None


class Logged(Message):
    # The number of the last one, there.
    last: Annotated[int, Meta(ge=0, lt=2**62)]
    events: Annotated[list[Event], Meta(max_length=MAX_EVENTS)]


class Goodbye(Message):
    """The far side was told to quit, or its state does not fit into a message."""

    too_large: bool = False


FromNear = Follow | Beat | Open | Data | Close
FromFar = Hello | Beat | Answer | Data | Close | Pushed | Logged | Goodbye


def greeting(version: str) -> bytes:
    """The line before the first message. Its form never changes, so any two versions can tell that they differ."""
    return f"thenq-link {API_VERSION} {version}\n".encode()


def versions_in(line: bytes) -> tuple[int, str] | None:
    """Of the API and of thenq. A shell's files may have printed something before it."""
    found = _GREETING.search(line)
    return (int(found[1]), found[2].decode()) if found else None
