"""The log of what happened to notes. Its entries are numbered, and a number is never used again."""

import time
from typing import Literal, NamedTuple, get_args

from thenq.core.ids import NoteId, SessionId
from thenq.core.notes.note import Note
from thenq.store.database import Database

# These are events for scripts, but no decisions of thenq's. `gap`: the store was replaced.
Happening = Literal["added", "moved", "marked_done", "deleted", "restored", "gap"]
Kind = Literal[
    "held",
    "sent",
    "received",
    "in_box",
    "not_sent",
    "done",
    "cut_short",
    "due",
    "check_passed",
    "check_failed",
    "verifying",
    "retry",
    "passed",
    "failed",
    "undone",
    "redone",
    "committed",
    "landed",
    "auto_approved",
    "auto_left",
    "auto_stale",
]
KEPT_ENTRIES = 10_000
# Of those, so that no remote can push this machine's own out.
KEPT_OF_REMOTES = 5000


class Entry(NamedTuple):
    at: float
    session: SessionId | None
    note: NoteId | None
    summary: str | None
    kind: Kind | Happening
    reason: str | None


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database
        if database.remains:
            with database.transaction():
                database.query("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?)", *gap_row(self.span()[1], time.time()))

    def add(self, at: float, note: Note, kind: Kind | Happening, reason: str | None = None) -> None:
        self.add_entry(Entry(at, note.session, note.id, note.summary, kind, reason))

    def add_entry(self, row: Entry) -> None:
        with self._database.joined():
            self._database.query("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?)", *row)
            # By count, since the numbers jump at a gap.
            newest_to_go = "SELECT id FROM log ORDER BY id DESC LIMIT 1 OFFSET ?"
            self._database.query(f"DELETE FROM log WHERE id <= ({newest_to_go})", KEPT_ENTRIES)

    def add_of_remote(self, rows: list[Entry]) -> None:
        """Inside a transaction. Their sessions have their machine's name."""
        self._database.repeat("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)
        for among, kept in (("instr(session, ':')", KEPT_OF_REMOTES), ("1", KEPT_ENTRIES)):
            newest_to_go = f"SELECT id FROM log WHERE {among} ORDER BY id DESC LIMIT 1 OFFSET ?"
            self._database.query(f"DELETE FROM log WHERE {among} AND id <= ({newest_to_go})", kept)

    def has_hold(self, note: Note, hold: str) -> bool:
        """Whether this hold is on record since the note last went out."""
        return bool(
            self._database.query(
                "SELECT 1 FROM log WHERE note = ? AND session = ? AND kind = 'held' AND reason = ? AND at >= ?",
                *(note.id, note.session, hold, note.sent_at or 0),
            )
        )

    def latest(self, limit: int, session: SessionId | None = None) -> list[Entry]:
        """The decisions, oldest first."""
        rows = self._database.query(
            f"""SELECT at, session, note, summary, kind, reason FROM log
            WHERE (?1 IS NULL OR session = ?1) AND kind NOT IN {get_args(Happening)} ORDER BY id DESC LIMIT ?2""",
            *(session, limit),
        )
        return [Entry(*row) for row in reversed(rows)]

    def after(self, number: int) -> list[tuple[int, Entry]]:
        """Each with its number, oldest first."""
        rows = self._database.query("SELECT * FROM log WHERE id > ? ORDER BY id", number)
        return [(row[0], Entry(*row[1:])) for row in rows]

    def span(self) -> tuple[int, int]:
        """The oldest and the newest number that are kept. Both are 0 while the log is empty."""
        ((oldest, newest),) = self._database.query("SELECT (SELECT min(id) FROM log), (SELECT max(id) FROM log)")
        return oldest or 0, newest or 0


def gap_row(last: int, now: float) -> tuple[object, ...]:
    """For a store that replaces another. That one's last number may be unknown, but the clock is above it."""
    return max(last + 1, int(now * 1000)), *Entry(now, None, None, None, "gap", None)
