"""Bringing a database to today's format."""

import sqlite3
from pathlib import Path

from thenq.core.errors import StorageError
from thenq.store import journal
from thenq.store.migrations import STEPS


class NewerFormatError(StorageError):
    def __init__(self, path: Path, version: int) -> None:
        super().__init__(
            f"The database {path} is from a newer thenq (format {version}; this one reads up to {latest()}). "
            "Update thenq. The file was not changed."
        )


def latest() -> int:
    return len(STEPS)


def checked(connection: sqlite3.Connection, path: Path) -> int:
    version = journal.format_of(connection)
    if version > latest():
        raise NewerFormatError(path, version)
    return version


def migrate(connection: sqlite3.Connection, version: int | None = None) -> None:
    """To that version, or else to the latest."""
    for step in STEPS[journal.format_of(connection) : version]:
        for statement in step:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {version or latest()}")
