"""Stored notes."""

from thenq.core.errors import NotFoundError
from thenq.core.note import Note, Status
from thenq.store import documents
from thenq.store.database import Database


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.define("holds_all", _holds_all)

    def find(self, note_id: str) -> Note | None:
        return next(iter(self._select("id = ?", note_id)), None)

    def get(self, note_id: str) -> Note:
        note = self.find(note_id)
        if note is None:
            raise NotFoundError(f"There is no note {note_id!r}.")
        return note

    def open(self, tab: str | None = None) -> list[Note]:
        """In queue order."""
        if tab is None:
            return self._select("closed_at IS NULL ORDER BY tab, position")
        return self._select("closed_at IS NULL AND tab = ? ORDER BY position", tab)

    def with_status(self, tab: str, *statuses: Status, limit: int = -1) -> list[Note]:
        marks = ", ".join("?" * len(statuses))
        return self._select(f"tab = ? AND status IN ({marks}) ORDER BY position LIMIT ?", tab, *statuses, limit)

    def closed(self, limit: int, tab: str | None = None) -> list[Note]:
        """Newest first."""
        if tab is None:
            return self._select("closed_at IS NOT NULL ORDER BY closed_at DESC LIMIT ?", limit)
        return self._select("closed_at IS NOT NULL AND tab = ? ORDER BY closed_at DESC LIMIT ?", tab, limit)

    def matching(self, words: list[str], limit: int) -> list[Note]:
        """Those whose text or result holds all these case-folded words. Open ones first, then the newest."""
        condition = "holds_all(json_extract(document, '$.text'), json_extract(document, '$.result'), ?)"
        order = "closed_at IS NOT NULL, closed_at DESC, json_extract(document, '$.created_at') DESC"
        return self._select(f"{condition} ORDER BY {order} LIMIT ?", " ".join(words), limit) if words else []

    def more_open_than(self, count: int) -> bool:
        return bool(self._database.query("SELECT 1 FROM notes WHERE closed_at IS NULL LIMIT 1 OFFSET ?", count))

    def end_of(self, tab: str) -> float:
        """The position after the tab's last open note."""
        last = self._database.query("SELECT max(position) FROM notes WHERE closed_at IS NULL AND tab = ?", tab)[0][0]
        return 1.0 + (last or 0)

    def save(self, note: Note) -> Note:
        with self._database.transaction():
            for (earlier_tab,) in self._database.query("SELECT tab FROM notes WHERE id = ?", note.id):
                self._database.touch(earlier_tab)
            row = (note.id, note.tab, note.status, note.position, note.closed_at, documents.encode(note))
            self._database.query("INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?)", *row)
            self._database.touch(note.tab)
        return note

    def _select(self, condition: str, *parameters: object) -> list[Note]:
        return documents.decode(
            self._database.query(f"SELECT document FROM notes WHERE {condition}", *parameters), Note
        )


def _holds_all(text: str, result: str | None, words: str) -> bool:
    # SQLite itself folds only ASCII letters.
    folded = f"{text}\n{result or ''}".casefold()
    return all(word in folded for word in words.split())
