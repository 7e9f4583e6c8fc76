"""What the backups, the journal and the store in use tell together: the last word on each row, and how sure it is."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from thenq.store import backups, journal, migrations
from thenq.store.journal import Entry, Mark, Row


class Snapshot(NamedTuple):
    """A whole database, in today's format."""

    mark: Mark
    rows: dict[str, dict[str, Row]]
    log: list[Row]

    @classmethod
    def empty(cls, mark: Mark) -> "Snapshot":
        return cls(mark, {table: {} for table in journal.KEYS}, [])


class Word(NamedTuple):
    # None: it was deleted.
    row: Row | None
    # The journal's number up to which this is known to be right.
    number: int
    format: int


class Evidence(NamedTuple):
    words: dict[str, dict[str, Word]]
    log: list[Row]
    last_number: int
    # The last number whose entry is missing. Whatever was told before it may have changed unseen.
    gap: int | None
    # There is no gap, or a snapshot after it tells of every note and session.
    is_complete: bool

    def is_sure(self, word: Word) -> bool:
        return self.gap is None or word.number >= self.gap


def snapshot_of(path: Path) -> Snapshot:
    with backups.opened(path) as connection:
        rows = {table: journal.rows_of(connection, table) for table in journal.KEYS}
        log = connection.execute("SELECT at, session, note, summary, kind, reason FROM log ORDER BY id").fetchall()
        return Snapshot(journal.mark_of(connection), rows, log)


def gather(snapshots: list[Snapshot], entries: list[Entry], *, end: int | None) -> Evidence:
    """`end` is the number of the last commit, if that is known."""
    snapshots = sorted(snapshots, key=lambda each: each.mark.number)
    start = snapshots[0].mark.number
    entries = [entry for entry in entries if entry.number > start]
    words: dict[str, dict[str, Word]] = {table: {} for table in journal.KEYS}

    def hear(table: str, key: str, word: Word) -> None:
        if key not in words[table] or words[table][key].number <= word.number:
            words[table][key] = word

    for entry in entries:
        for table, rows in entry.rows.items():
            for key, row in rows.items():
                hear(table, key, Word(row, entry.number, entry.format))
    latest_of = {snapshot.mark.store: snapshot for snapshot in snapshots}
    for snapshot in snapshots:
        # A choice that a later copy of the same store lacks was taken back. A note that it lacks was lost.
        for table in journal.KEYS if snapshot is latest_of[snapshot.mark.store] else ("notes", "sessions"):
            for key, row in snapshot.rows[table].items():
                hear(table, key, Word(row, snapshot.mark.number, migrations.latest()))
    for table, of_table in words.items():
        _upgrade(table, of_table)
    numbers = {entry.number for entry in entries}
    last = max([start, *numbers, *(each.mark.number for each in snapshots)])
    last = last + 1 if end is None else max(last, end)
    log = sorted(dict.fromkeys(row for each in snapshots for row in each.log), key=lambda row: row[0])
    gap = next((number for number in range(last, start, -1) if number not in numbers), None)
    told_at = (word.number for table in ("notes", "sessions") for word in words[table].values())
    return Evidence(words, log, last, gap, gap is None or min([snapshots[-1].mark.number, *told_at]) >= gap)


def insert(connection: sqlite3.Connection, table: str, rows: list[Row]) -> None:
    if rows:
        connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _upgrade(table: str, words: dict[str, Word]) -> None:
    """Rows of an earlier format go through the migrations, in a database of their own."""
    by_format = defaultdict(list)
    for word in words.values():
        if word.row is not None and word.format < migrations.latest():
            by_format[word.format].append(word.row)
    for version, rows in by_format.items():
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
            migrations.migrate(connection, version)
            insert(connection, table, rows)
            migrations.migrate(connection)
            migrated = journal.rows_of(connection, table)
        for key, *_ in rows:
            words[key] = Word(migrated.get(key), words[key].number, migrations.latest())
