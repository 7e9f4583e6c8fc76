"""The evidence outside the database: each change that a restore must not undo, on disk before its commit.

A line is a checksum and an entry. Entries are numbered in a row, and the database holds the number of its last one.
So a missing number is a gap, and a number that comes again replaces an entry whose transaction never committed.
"""

import contextlib
import os
import sqlite3
import time
from binascii import crc32
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from thenq.core.ids import SessionId
from thenq.store import documents
from thenq.system import files, paths

PART_BYTES = 4 << 20
KEPT_PARTS = 8
MARK_KEY = "journal"
# The tables whose rows are journalled, and the key of each.
KEYS = {"notes": "id", "sessions": "id", "auto": "directory", "memory": "key"}
Row = tuple[Any, ...]
# By table and key. None for a row that was deleted.
Rows = dict[str, dict[str, Row | None]]


class Entry(Struct):
    number: int
    # The database's format, which is that of the rows.
    format: int
    rows: Rows


class Mark(Struct, frozen=True):
    """Where a database stands in the journal."""

    # The number of its first entry, which tells it from a store that was there before.
    store: int = 0
    number: int = 0
    # The tabs that commands changed last, and at which entry. "" is any tab.
    tabs: dict[SessionId, int] = {}


def mark_of(connection: sqlite3.Connection) -> Mark:
    found = connection.execute("SELECT value FROM memory WHERE key = ?", [MARK_KEY]).fetchall()
    return documents.decode_one(found[0][0], Mark) if found else Mark()


def set_mark(connection: sqlite3.Connection, mark: Mark) -> None:
    connection.execute("INSERT OR REPLACE INTO memory VALUES (?, ?)", [MARK_KEY, documents.encode(mark)])


def format_of(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchall()[0][0]
    return version


def rows_of(connection: sqlite3.Connection, table: str, keys: set[str] | None = None) -> dict[str, Row]:
    """As an INSERT takes them: without the generated columns."""
    columns = ", ".join(name for _, name, *_ in connection.execute(f"PRAGMA table_info({table})"))
    select = f"SELECT {columns} FROM {table}"
    if keys is None:
        return {row[0]: row for row in connection.execute(select)}
    return {key: row for key in keys for row in connection.execute(f"{select} WHERE {KEYS[table]} = ?", [key])}


def append(entry: Entry) -> bool:
    """Only with the database's write lock. Returns whether it has filled its part of the journal."""
    parts, content = _parts(), msgspec.json.encode(entry)
    is_new = not parts or parts[-1].stat().st_size >= PART_BYTES
    part = paths.folder(paths.journal_dir().name) / f"{entry.number:020}.log" if is_new else parts[-1]
    with os.fdopen(os.open(part, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab") as file:
        # The line break comes first, so that it ends a line that was torn.
        file.write(b"\n%08x %s" % (crc32(content), content))
        size = file.tell()
    for path in (part, part.parent, paths.data_dir()) if is_new else (part,):
        files.sync(path)
    return size >= PART_BYTES


def entries() -> list[Entry]:
    """Those that can be read, in order."""
    found: list[Entry] = []
    for part in _parts():
        for entry in _read(part):
            while found and found[-1].number >= entry.number:
                found.pop()
            found.append(entry)
    return found


def note_commit(number: int) -> None:
    """In a file of its own, which shows when the journal or the database has lost its end. It may lag, never lead."""
    with contextlib.suppress(OSError), os.fdopen(os.open(_witness(), os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.write(b"%020d" % number)


def last_commit() -> int | None:
    try:
        return int(files.read(_witness(), 20))
    except (OSError, ValueError):
        return None


def first_number() -> int:
    """For a new store. Where the journal's end is not known, the clock leaves a gap above every earlier number."""
    last = last_commit()
    return max([time.time_ns() // 1000 if last is None else last, *(entry.number for entry in entries())]) + 1


def prune() -> None:
    """Only after a sound backup, which holds all that these parts told."""
    for part in _parts()[:-KEPT_PARTS]:
        part.unlink(missing_ok=True)


def _read(part: Path) -> Iterator[Entry]:
    with contextlib.suppress(OSError), files.opened(part) as file:
        for line in file:
            checksum, _, content = line.rstrip(b"\n").partition(b" ")
            if content and checksum == b"%08x" % crc32(content):
                yield msgspec.json.decode(content, type=Entry)


def _parts() -> list[Path]:
    folder = paths.journal_dir()
    return [folder / name for name in sorted(files.names_in(folder)) if name.endswith(".log")]


def _witness() -> Path:
    return paths.journal_dir() / "last"
