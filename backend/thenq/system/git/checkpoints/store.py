"""The folder in which a repository's checkpoints keep what its index did not hold.

No ref leads here, so no push can publish the plain text of an encrypted file, or a file that was never added.
"""

import contextlib
import hashlib
import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from thenq.system import files

Omission = Literal["ignored", "large", "repository", "unreadable"]
T = TypeVar("T")


class Record(Struct, kw_only=True):
    """A checkpoint, as its differences from a tree. A stamp changes when its file does."""

    algorithm: str
    tree: str
    at: float
    # Mode, blob and stamp.
    files: dict[str, tuple[str, str, str]] = {}
    gone: list[str] = []
    # Reason and stamp. A folder's name ends in "/".
    left_out: dict[str, tuple[Omission, str]] = {}


class Store:
    def __init__(self, repository: Path) -> None:
        self.folder = repository / "thenq"
        self.objects, self.records, self.bases = (self.folder / name for name in ("objects", "records", "bases"))

    @contextlib.contextmanager
    def locked(self, operation: int) -> Iterator[None]:
        """Shared to add to it, exclusive to remove from it."""
        for folder in (self.folder, self.objects, self.records, self.bases):
            folder.mkdir(mode=0o700, exist_ok=True)
        descriptor = files.lock(self.folder, operation)
        try:
            yield
        finally:
            os.close(descriptor)

    def record(self, name: str) -> Record | None:
        return load(self.records / name, Record) if name else None


def load(path: Path, kind: type[T]) -> T | None:
    """None if it is missing, or was cut off by a power failure."""
    try:
        found: T = msgspec.convert(json.loads(zlib.decompress(path.read_bytes())), kind)
    except (FileNotFoundError, NotADirectoryError, zlib.error, ValueError, msgspec.ValidationError):
        return None
    return found


def save(path: Path, content: Any) -> None:
    # Python's own JSON, since only that takes a name that is not UTF-8.
    _put(path, json.dumps(msgspec.to_builtins(content)).encode())


def object_id(algorithm: str, data: bytes, kind: str = "blob") -> str:
    return hashlib.new(algorithm, _framed(data, kind), usedforsecurity=False).hexdigest()


def write_object(objects: Path, algorithm: str, data: bytes, kind: str = "blob") -> str:
    """As git stores it. `git hash-object` would follow a link, wait on a pipe, and give up when one file has gone."""
    name = object_id(algorithm, data, kind)
    (objects / name[:2]).mkdir(exist_ok=True)
    _put(objects / name[:2] / name[2:], _framed(data, kind))
    return name


def _framed(data: bytes, kind: str) -> bytes:
    return f"{kind} {len(data)}\0".encode() + data


def _put(path: Path, data: bytes) -> None:
    partial = path.with_name(f"tmp_{os.urandom(8).hex()}")
    try:
        partial.write_bytes(zlib.compress(data, 1))
        partial.replace(path)
    except OSError:
        partial.unlink(missing_ok=True)
        raise
