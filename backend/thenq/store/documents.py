"""Rows that hold a JSON document."""

from collections.abc import Iterable
from typing import TypeVar

import msgspec

from thenq.core.errors import StorageError
from thenq.store.connections import CURE

T = TypeVar("T")


def encode(value: msgspec.Struct) -> str:
    return msgspec.json.encode(value).decode()


def decode(rows: Iterable[tuple[str]], kind: type[T]) -> list[T]:
    try:
        return [msgspec.json.decode(document, type=kind) for (document,) in rows]
    except msgspec.DecodeError as error:
        raise StorageError(f"The database holds a corrupt {kind.__name__.lower()}: {error}. {CURE}") from error


def decode_one(document: str, kind: type[T]) -> T:
    return decode([(document,)], kind)[0]
