"""The backups, the journal and the store in use, combined: the latest version of each row, and how sure it is."""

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


class RowVersion(NamedTuple):
    """A row as one snapshot or journal entry has it."""

    # None: it was deleted.
    row: Row | None
    # The journal's number up to which this is known to be right.
    number: int
    format: int


class Evidence(NamedTuple):
    versions: dict[str, dict[str, RowVersion]]
    log: list[Row]
    last_number: int
    # The last number whose entry is missing. A row that is known only from before it may have changed since.
    gap: int | None
    # There is no gap, or a snapshot after it holds every note and session.
    is_complete: bool

    def is_sure(self, version: RowVersion) -> bool:
        return self.gap is None or version.number >= self.gap


def snapshot_of(path: Path) -> Snapshot:
    with backups.opened(path) as connection:
        rows = {table: journal.rows_of(connection, table) for table in journal.KEYS}
        log = connection.execute("SELECT * FROM log ORDER BY id").fetchall()
        return Snapshot(journal.mark_of(connection), rows, log)


def gather(snapshots: list[Snapshot], entries: list[Entry], *, end: int | None) -> Evidence:
    """`end` is the number of the last commit, if that is known."""
    snapshots = sorted(snapshots, key=lambda each: each.mark.number)
    start = snapshots[0].mark.number
    entries = [entry for entry in entries if entry.number > start]
    versions: dict[str, dict[str, RowVersion]] = {table: {} for table in journal.KEYS}

    def keep_if_latest(table: str, key: str, version: RowVersion) -> None:
        if key not in versions[table] or versions[table][key].number <= version.number:
            versions[table][key] = version

    for entry in entries:
        for table, rows in entry.rows.items():
            for key, row in rows.items():
                keep_if_latest(table, key, RowVersion(row, entry.number, entry.format))
    latest_of = {snapshot.mark.store: snapshot for snapshot in snapshots}
    for snapshot in snapshots:
        # A choice that a later copy of the same store lacks was taken back. A note that it lacks was lost.
        for table in journal.KEYS if snapshot is latest_of[snapshot.mark.store] else ("notes", "sessions"):
            for key, row in snapshot.rows[table].items():
                keep_if_latest(table, key, RowVersion(row, snapshot.mark.number, migrations.latest()))
    for table, of_table in versions.items():
        _upgrade(table, of_table)
    numbers = {entry.number for entry in entries}
    last = max([start, *numbers, *(each.mark.number for each in snapshots)])
    last = last + 1 if end is None else max(last, end)
    # An entry that several have keeps the number that the latest gives it.
    log = sorted({row[1:]: row for each in snapshots for row in each.log}.values(), key=lambda row: row[:2])
    gap = next((number for number in range(last, start, -1) if number not in numbers), None)
    known_at = (version.number for table in ("notes", "sessions") for version in versions[table].values())
    return Evidence(versions, log, last, gap, gap is None or min([snapshots[-1].mark.number, *known_at]) >= gap)


def insert(connection: sqlite3.Connection, table: str, rows: list[Row]) -> None:
    if rows:
        connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _upgrade(table: str, versions: dict[str, RowVersion]) -> None:
    """Rows of an earlier format go through the migrations, in a database of their own."""
    by_format = defaultdict(list)
    for version in versions.values():
        if version.row is not None and version.format < migrations.latest():
            by_format[version.format].append(version.row)
    for old_format, rows in by_format.items():
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
            migrations.migrate(connection, old_format)
            insert(connection, table, rows)
            migrations.migrate(connection)
            migrated = journal.rows_of(connection, table)
        for key, *_ in rows:
            versions[key] = RowVersion(migrated.get(key), versions[key].number, migrations.latest())
