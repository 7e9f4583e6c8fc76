"""What the app and a window's process say to each other: one JSON object a line, over a pair of pipes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, Literal, TypeVar

import msgspec

from thenq.core.windows import WindowName

Action = Literal["show", "toggle", "hide", "prepare"]
# What the page finds in `window.thenqInbox`.
PageMessage = dict[str, Any]
Message = TypeVar("Message")


class Setup(msgspec.Struct, frozen=True):
    """The URL holds the token, which is why it is not an argument of the process."""

    name: WindowName
    url: str
    keep_above: bool
    theme: str


class Request(msgspec.Struct):
    """To the window's process. `prepare` applies the setup, and neither shows nor hides."""

    action: Action
    setup: Setup
    for_page: PageMessage | None = None


class Report(msgspec.Struct):
    """From the window's process, after each request and each change."""

    visible: bool
    focused: bool


def write(pipe: IO[bytes], message: Request | Report) -> None:
    # When the other side has ended, our reader is about to see the end of its pipe, and deals with it.
    with suppress(BrokenPipeError):
        pipe.write(msgspec.json.encode(message) + b"\n")


def read(pipe: IO[bytes], kind: type[Message]) -> Iterator[Message]:
    return (msgspec.json.decode(line, type=kind) for line in pipe)
