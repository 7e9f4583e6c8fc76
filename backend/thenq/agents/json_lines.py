"""Transcripts that hold one JSON record on each line."""

import contextlib
from collections.abc import Iterator
from datetime import datetime
from typing import TypeVar

import msgspec
from msgspec import Struct

from thenq.core.malformed import MALFORMED
from thenq.system import files

_TAIL_BYTES = 1 << 20
Record = TypeVar("Record")


class Dated(Struct):
    timestamp: datetime

    def __post_init__(self) -> None:
        check_year(self.timestamp)


def check_year(timestamp: datetime | None) -> None:
    """Near the ends of the calendar, a time cannot be converted or shown."""
    if timestamp is not None and not 1970 <= timestamp.year < 3000:
        raise ValueError("no such time")


def tail(path: str) -> list[bytes]:
    return files.new_lines(path, 0, _TAIL_BYTES)[0]


def newest_first(lines: list[bytes], shape: type[Record]) -> Iterator[Record]:
    """Lines of another shape are passed over."""
    for line in reversed(lines):
        with contextlib.suppress(*MALFORMED):
            yield msgspec.json.decode(line, type=shape)
