"""What became of the notes that were handed over."""

from collections.abc import Iterable

from msgspec.structs import replace

from thenq.core.ids import NoteId, SessionId
from thenq.core.notes.note import Note
from thenq.services.app import App


def latest(app: App, limit: int, tab: SessionId | None = None, *, only_unread: bool = False) -> list[Note]:
    """Newest first. No unread one is left out for one that has been read."""
    unread = app.notes.unread(tab)
    read = [] if only_unread else [note for note in app.notes.results(limit, tab) if not note.unread]
    return _newest_first([*_newest_first(unread), *read][:limit])


def mark_read(app: App, note_ids: Iterable[NoteId]) -> None:
    with app.database.transaction(durable=False):
        for note in filter(None, map(app.notes.find, note_ids)):
            if note.unread:
                app.notes.save(replace(note, unread=False))


def _newest_first(notes: list[Note]) -> list[Note]:
    return sorted(notes, key=lambda note: note.ended_at or 0, reverse=True)
