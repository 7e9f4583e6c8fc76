"""What the app and its window process say to each other: one JSON object a line, over a pair of pipes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Literal, TypeVar

import msgspec

Action = Literal["show", "toggle"]
_Message = TypeVar("_Message")


class Request(msgspec.Struct):
    """To the window process. The URL holds the token, which is why it is not an argument of the process."""

    action: Action
    url: str


class Report(msgspec.Struct):
    """From the window process, each time that it shows or hides the window."""

    visible: bool


def write(pipe: IO[bytes], message: Request | Report) -> None:
    # When the other side has ended, our reader is about to see the end of its pipe, and deals with it.
    with suppress(BrokenPipeError):
        pipe.write(msgspec.json.encode(message) + b"\n")


def read(pipe: IO[bytes], kind: type[_Message]) -> Iterator[_Message]:
    for line in pipe:
        yield msgspec.json.decode(line, type=kind)
