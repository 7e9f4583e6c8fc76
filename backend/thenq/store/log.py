"""The decision log."""

from typing import Literal, NamedTuple

from thenq.core.ids import NoteId, SessionId
from thenq.core.notes.note import Note
from thenq.store.database import Database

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
    "auto_approved",
    "auto_left",
    "auto_stale",
]
KEPT_ENTRIES = 10_000


class Entry(NamedTuple):
    at: float
    session: SessionId | None
    note: NoteId | None
    summary: str | None
    kind: Kind
    reason: str | None


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, at: float, note: Note, kind: Kind, reason: str | None = None) -> None:
        self.add_entry(Entry(at, note.session, note.id, note.summary, kind, reason))

    def add_entry(self, row: Entry) -> None:
        with self._database.joined():
            ((entry_id,),) = self._database.query("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id", *row)
            self._database.query("DELETE FROM log WHERE id <= ?", entry_id - KEPT_ENTRIES)

    def has_hold(self, note: Note, hold: str) -> bool:
        """Whether this hold is on record since the note last went out."""
        return bool(
            self._database.query(
                "SELECT 1 FROM log WHERE note = ? AND session = ? AND kind = 'held' AND reason = ? AND at >= ?",
                *(note.id, note.session, hold, note.sent_at or 0),
            )
        )

    def latest(self, limit: int, session: SessionId | None = None) -> list[Entry]:
        """Oldest first."""
        rows = self._database.query(
            """SELECT at, session, note, summary, kind, reason FROM log
            WHERE ?1 IS NULL OR session = ?1 ORDER BY id DESC LIMIT ?2""",
            *(session, limit),
        )
        return [Entry(*row) for row in reversed(rows)]
