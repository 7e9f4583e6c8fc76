"""Transcripts that hold one JSON record on each line."""

import contextlib
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from thenq.system import files

_TAIL_BYTES = 1 << 20
Record = TypeVar("Record")


def tail(path: str) -> list[bytes]:
    return files.new_lines(path, 0, _TAIL_BYTES)[0]


def newest_first(lines: list[bytes], shape: type[Record]) -> Iterator[Record]:
    """Lines of another shape are passed over."""
    for line in reversed(lines):
        with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            yield msgspec.json.decode(line, type=shape)
