"""One SQLite connection, shared by all threads, and its transactions."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from thenq.core.errors import StorageError
from thenq.store.migrations import STEPS


class Database:
    """`on_change` is told of each tab that a committed transaction touched. None means any tab."""

    def __init__(self, path: Path, on_change: Callable[[str | None], None]) -> None:
        self._path, self._on_change = path, on_change
        self._lock = threading.RLock()
        self._touched: set[str | None] = set()
        with self._explained():
            self._connection = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
        # Where a plain fsync leaves the data in the drive's cache, a power cut could forget that a note was sent.
        self.query("PRAGMA fullfsync = ON")
        if self._version() != len(STEPS):
            self._migrate()

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock, self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    def stream(self, sql: str) -> Iterator[Any]:
        """Until the last row, this and every other query see the database as it was at the first."""
        with self._lock, self._explained():
            yield from self._connection.execute(sql)

    def repeat(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._lock, self._explained():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self, *, durable: bool = True) -> Iterator[None]:
        """Nested calls join the outer one. Not `durable`: a power cut may undo it, which suits what is polled again."""
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            self.query(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self.query("BEGIN IMMEDIATE")
            try:
                yield
                self.query("COMMIT")
            finally:
                self._connection.rollback()
                touched, self._touched = self._touched, set()
        for tab in touched:
            self._on_change(tab)

    @contextmanager
    def held_still(self) -> Iterator[None]:
        """No other thread writes meanwhile, so several reads agree."""
        with self._lock:
            yield

    def define(self, name: str, function: Callable[..., Any]) -> None:
        self._connection.create_function(name, -1, function, deterministic=True)

    def touch(self, tab: str | None) -> None:
        self._touched.add(tab)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _version(self) -> int:
        version: int = self.query("PRAGMA user_version")[0][0]
        if version > len(STEPS):
            raise StorageError(
                f"The database {self._path} is from a newer thenq (format {version}; this one reads up to "
                f"{len(STEPS)}). Update thenq. The file was not changed."
            )
        return version

    def _migrate(self) -> None:
        with self.transaction():
            for step in STEPS[self._version() :]:
                for statement in step:
                    self.query(statement)
            self.query(f"PRAGMA user_version = {len(STEPS)}")
        self._use_write_ahead_log()

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait for a lock here, and several first runs may race. The mode is kept in the file.
        for attempts_left in reversed(range(100)):
            try:
                self.query("PRAGMA journal_mode = WAL")
                return
            except StorageError:
                if not attempts_left:
                    raise
                threading.Event().wait(0.02)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            damaged = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
            advice = (
                "The file is corrupt and was left as it is. Restore it from a backup, or move it away to start afresh."
                if damaged
                else "Nothing was changed. Check that the disk is not full and that the file can be written."
            )
            raise StorageError(f"Cannot use the database {self._path}: {error}. {advice}") from error
