"""The hold on a note that is being edited. It lasts until the edit is saved (`queue.edit`) or dropped."""

from collections import Counter

from msgspec.structs import replace

from thenq.core.ids import NoteId
from thenq.core.notes.note import WAITING, Note
from thenq.services.app import App


class Editors:
    """Counts the pages that have each note's edit open. The database's lock guards the count."""

    def __init__(self, app: App) -> None:
        self._app, self._pages = app, Counter[str]()

    def open(self, note_id: NoteId) -> None:
        with self._app.database.transaction():
            self._pages[note_id] += 1
            note = self._app.notes.find(note_id)
            if note is not None and note.shown_status in (*WAITING, "cut_short"):
                _mark(self._app, note, editing=True, left=False)

    def close(self, note_id: NoteId, *, dropped: bool) -> None:
        """An edit that is not dropped goes on holding the note, until a page opens it again."""
        with self._app.database.transaction():
            self._pages -= Counter([note_id])
            note = self._app.notes.find(note_id)
            if note is not None and note.editing and not self._pages[note_id]:
                _mark(self._app, note, editing=not dropped, left=not dropped)


def mark_edits_left(app: App) -> None:
    """At start, when no page is connected."""
    with app.database.transaction():
        for note in app.notes.open():
            if note.editing:
                _mark(app, note, editing=True, left=True)


def _mark(app: App, note: Note, *, editing: bool, left: bool) -> None:
    if (note.editing, note.edit_left) != (editing, left) and not note.in_transfer:
        app.notes.save(replace(note, editing=editing, edit_left=left))
