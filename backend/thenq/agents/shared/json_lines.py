"""Transcripts that hold one JSON record on each line."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeVar

import msgspec
from msgspec import Struct

from thenq.core.malformed import MALFORMED
from thenq.system import files

_TAIL_BYTES = 1 << 20
Record = TypeVar("Record")


class MaybeDated(Struct):
    timestamp: datetime | None = None

    def __post_init__(self) -> None:
        # Near the ends of the calendar, a time cannot be converted or shown.
        if self.timestamp is not None and not 1970 <= self.timestamp.year < 3000:
            raise ValueError("no such time")


class Dated(MaybeDated):
    timestamp: datetime


def tail(path: str) -> list[bytes]:
    return files.new_lines(path, 0, _TAIL_BYTES)[0]


def head(path: str, offset: int, limit: int) -> list[bytes]:
    """The whole lines among the `limit` bytes from `offset` on."""
    try:
        with files.opened(path) as file:
            file.seek(offset)
            return file.read(limit).split(b"\n")[:-1]
    except OSError:
        return []


def records(lines: Iterable[bytes], shape: type[Record]) -> Iterator[Record]:
    """Lines of another shape are passed over."""
    decoder = msgspec.json.Decoder(shape)
    for line in lines:
        try:
            yield decoder.decode(line)
        except MALFORMED:
            continue
