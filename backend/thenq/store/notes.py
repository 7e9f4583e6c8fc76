"""Stored notes."""

from collections.abc import Iterator

from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.ids import NoteId, SessionId, plan_tab, pool_tab
from thenq.core.machines import machine_of
from thenq.core.notes import lifecycle
from thenq.core.notes.note import Note, StoredStatus
from thenq.store import documents
from thenq.store.database import Database

HEAD_NOTES = 20
_IN_LINE = """notes INDEXED BY notes_in_line
    WHERE tab = ?1 AND status = 'queued' AND due_at IS NULL AND json_extract(document, '$.conditions.parked') IS NULL
    AND (awaits IS NULL OR (SELECT status FROM notes AS awaited WHERE awaited.id = notes.awaits) = 'done')"""
# Once it is over, thenq's own clear command is no news: the note that it made way for is.
_IS_LISTED = "(closed_at IS NULL OR unread OR json_extract(document, '$.clears_for') IS NULL)"


class Notes:
    def __init__(self, database: Database) -> None:
        self._database, self._writes = database, 0
        database.define("holds_all", _holds_all)

    def find(self, note_id: NoteId) -> Note | None:
        return next(iter(self._select("id = ?", note_id)), None)

    def get(self, note_id: NoteId) -> Note:
        note = self.find(note_id)
        if note is None:
            raise NotFoundError("There is no note {id!r}. `thenq list` shows them.", id=note_id)
        return note

    def get_all(self, ids: list[NoteId]) -> list[Note]:
        found = self._select("id IN (SELECT value FROM json_each(?))", documents.encode(ids))
        by_id = {note.id: note for note in found}
        return [by_id.get(each) or self.get(each) for each in ids]

    def open(self, tab: SessionId | None = None) -> list[Note]:
        """In queue order."""
        return self._of_tab(tab, "closed_at IS NULL ORDER BY tab, position")

    def with_status(self, tab: SessionId, *statuses: StoredStatus) -> list[Note]:
        marks = ", ".join("?" * len(statuses))
        return self._select(f"tab = ? AND status IN ({marks}) ORDER BY position", tab, *statuses)

    def queue_head(self, tab: SessionId) -> list[Note]:
        """The queued notes up to the first that has no conditions, which no later one can pass.

        Those that are parked, or wait for a time or a note, cannot be next, so only the first few of them are read.
        """
        plain = f"SELECT position FROM {_IN_LINE} AND coalesce(conditions, '{{}}') = '{{}}' ORDER BY position LIMIT 1"
        ahead = f"position <= coalesce(({plain}), 9e999)"
        first = f"SELECT rowid FROM notes WHERE tab = ?1 AND status = 'queued' AND {ahead} ORDER BY position LIMIT ?2"
        rows = f"SELECT * FROM ({first}) UNION ALL SELECT rowid FROM {_IN_LINE} AND {ahead}"
        return self._select(f"rowid IN ({rows}) ORDER BY position", tab, HEAD_NOTES)

    def revision(self) -> tuple[int, int]:
        """It changes whenever a note may have, in this process or in another."""
        # In this order: the second waits for the end of a transaction that the first has counted.
        return self._writes, self._database.outside_version()

    def due(self, now: float) -> list[Note]:
        """Those whose time has come, in sessions that still run."""
        live = "EXISTS (SELECT 1 FROM sessions WHERE id = tab AND NOT ended)"
        return self._select(f"due_at <= ? AND closed_at IS NULL AND {live} ORDER BY due_at", now)

    def results(self, limit: int, tab: SessionId | None = None) -> list[Note]:
        """Those whose turn has ended. Newest first."""
        return self._of_tab(tab, "ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT ?", limit)

    def timeline(self, limit: int, tab: SessionId | None = None) -> list[Note]:
        """Each note that is closed or whose turn has ended, once, newest first. Unread ones are left out last."""
        own = "?2 IS NULL" if tab is None else "tab = ?2"
        closed = f"{own} AND closed_at IS NOT NULL AND {_IS_LISTED} ORDER BY closed_at DESC LIMIT ?1"
        ended = f"{own} AND closed_at IS NULL AND status != 'queued' AND ended_at IS NOT NULL"
        rows = f"""SELECT * FROM (SELECT rowid FROM notes WHERE {closed})
            UNION ALL SELECT rowid FROM notes INDEXED BY notes_in_order WHERE {ended}
            UNION ALL SELECT rowid FROM notes INDEXED BY notes_unread WHERE {own} AND unread"""
        newest = "coalesce(closed_at, ended_at) DESC"
        chosen = f"SELECT rowid FROM notes WHERE rowid IN ({rows}) ORDER BY unread IS NULL, {newest} LIMIT ?1"
        return self._select(f"rowid IN ({chosen}) ORDER BY {newest}", limit, tab)

    def unread(self, tab: SessionId | None = None) -> list[Note]:
        return self._of_tab(tab, "unread")

    def with_files_due(self, tab: SessionId | None = None) -> list[Note]:
        return self._of_tab(tab, "files_due")

    def result_counts(self, tab: SessionId) -> tuple[int, int, float | None, float | None]:
        """How many results are unread, how many lack their files, when the last one came and the last note closed."""
        counts: tuple[int, int, float | None, float | None] = self._database.query(
            """SELECT (SELECT count(*) FROM notes WHERE unread AND tab = ?1),
                (SELECT count(*) FROM notes WHERE files_due AND tab = ?1),
                (SELECT max(ended_at) FROM notes WHERE ended_at IS NOT NULL AND tab = ?1),
                (SELECT max(closed_at) FROM notes WHERE closed_at IS NOT NULL AND tab = ?1)""",
            tab,
        )[0]
        return counts

    def closed(self, limit: int, tab: SessionId | None = None) -> list[Note]:
        """Newest first."""
        return self._of_tab(tab, "closed_at IS NOT NULL ORDER BY closed_at DESC LIMIT ?", limit)

    def matching(self, words: list[str], limit: int) -> list[Note]:
        """Those whose text or result holds all these case-folded words. Open ones first, then the newest."""
        holds = "holds_all(json_extract(document, '$.text'), json_extract(document, '$.result'), ?)"
        condition = f"{holds} AND {_IS_LISTED}"
        order = "closed_at IS NOT NULL, closed_at DESC, json_extract(document, '$.created_at') DESC"
        return self._select(f"{condition} ORDER BY {order} LIMIT ?", " ".join(words), limit) if words else []

    def every(self) -> Iterator[Note]:
        """The open ones in queue order, then the closed ones, oldest first."""
        order = "closed_at, iif(closed_at IS NULL, tab, ''), iif(closed_at IS NULL, position, rowid)"
        for row in self._database.stream(f"SELECT document FROM notes ORDER BY {order}"):
            yield from documents.decode([row], Note)

    def is_awaited(self, note_id: NoteId) -> bool:
        return bool(self._database.query("SELECT 1 FROM notes WHERE awaits = ? AND closed_at IS NULL", note_id))

    def exist(self) -> bool:
        """Or have: those that went to a remote have left only their trace in the log."""
        trace = "SELECT 1 FROM log WHERE note IS NOT NULL"
        return bool(self._database.query(f"SELECT 1 FROM notes UNION ALL {trace} LIMIT 1"))

    def ids(self) -> set[str]:
        return {note_id for (note_id,) in self._database.query("SELECT id FROM notes")}

    def origins(self) -> dict[str, tuple[str, StoredStatus]]:
        """The id and status of each imported note."""
        rows = self._database.stream("SELECT json_extract(document, '$.origin'), id, status FROM notes")
        return {origin: (note_id, status) for origin, note_id, status in rows if origin}

    def more_open_than(self, count: int) -> bool:
        return bool(self._database.query("SELECT 1 FROM notes WHERE closed_at IS NULL LIMIT 1 OFFSET ?", count))

    def end_of(self, tab: SessionId) -> float:
        """The position after the tab's last open note."""
        last = self._database.query("SELECT max(position) FROM notes WHERE closed_at IS NULL AND tab = ?", tab)[0][0]
        return 1.0 + (last or 0)

    def save(self, note: Note) -> Note:
        with self._database.joined():
            if (stored := self.find(note.id)) is not None:
                lifecycle.check_change(stored, note)
                _check_not_in_transfer(stored, note)
            # The tab that it may be leaving, and those of the notes that wait for it.
            concerned = "SELECT tab FROM notes WHERE id = ?1 OR (awaits = ?1 AND closed_at IS NULL)"
            for (tab,) in self._database.query(concerned, note.id):
                self._database.touch(tab)
            self._database.query("INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?)", *row_of(note))
            self._written(note)
        return note

    def hand_off(self, note: Note) -> None:
        """The one way in which a note leaves the store: its remote has it, or it was refused as it was added."""
        with self._database.joined():
            self._database.query("DELETE FROM notes WHERE id = ?", note.id)
            self._written(note)

    def kept(self, machine: str | None = None) -> list[Note]:
        """The open ones for a remote's sessions and pools, or for those of every remote. In queue order."""
        return [note for tab in self._kept_by_tab(machine) for note in self.open(tab)]

    def count_kept(self, machine: str) -> int:
        return sum(self._kept_by_tab(machine).values())

    def _kept_by_tab(self, machine: str | None) -> dict[SessionId, int]:
        counts = "SELECT tab, count(*) FROM notes INDEXED BY notes_in_order WHERE closed_at IS NULL AND {} GROUP BY tab"
        if machine is None:
            return {
                tab: count for tab, count in self._database.query(counts.format("instr(tab, ':')")) if machine_of(tab)
            }
        # A semicolon is the character after a colon.
        ranges = ((f"{start}:", f"{start};") for start in (machine, pool_tab(machine)))
        return dict(
            row for each in ranges for row in self._database.query(counts.format("tab >= ? AND tab < ?"), *each)
        )

    def add_all(self, notes: list[Note]) -> None:
        with self._database.joined():
            self._database.repeat("INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?)", map(row_of, notes))
            for note in notes:
                self._written(note)

    def _written(self, note: Note) -> None:
        self._writes += 1
        self._database.touch(note.tab)
        if note.plan is not None:
            self._database.touch(plan_tab(note.plan))
        self._database.put_on_record("notes", note.id)
        if note.session is not None and not machine_of(note.session):
            # Or a restore would take an earlier turn of that session for the note's.
            self._database.put_on_record("sessions", note.session)

    def _of_tab(self, tab: SessionId | None, condition: str, *parameters: object) -> list[Note]:
        """None means every tab."""
        if tab is None:
            return self._select(condition, *parameters)
        return self._select(f"tab = ? AND {condition}", tab, *parameters)

    def _select(self, condition: str, *parameters: object) -> list[Note]:
        rows = self._database.query(f"SELECT document FROM notes WHERE {condition}", *parameters)
        return documents.decode(rows, Note)


def row_of(note: Note) -> tuple[object, ...]:
    return note.id, note.tab, note.status, note.position, note.closed_at, documents.encode(note)


def _check_not_in_transfer(stored: Note, note: Note) -> None:
    if stored.in_transfer and note.in_transfer and note != stored:
        raise ThenqError(
            "The note {id} is on its way to {machine}, which may have it already. Change it once {machine} has "
            "answered.",
            id=stored.id,
            machine=machine_of(stored.tab),
        )


def _holds_all(text: str, result: str | None, words: str) -> bool:
    # SQLite itself folds only ASCII letters.
    folded = f"{text}\n{result or ''}".casefold()
    return all(word in folded for word in words.split())
