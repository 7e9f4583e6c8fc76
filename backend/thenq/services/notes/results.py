"""What became of the notes that were handed over."""

import contextlib
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from thenq.core.ids import NoteId, SessionId
from thenq.core.notes.note import ChangedFile, Note
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.system import git
from thenq.system.git import changed_files

MAX_FILES = 200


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


def listen(app: App) -> None:
    """Lists the files that each turn has changed."""
    # Not at the top: commands that list results need no background jobs.
    from thenq.services.jobs import ChangeListener

    listener = ChangeListener(app, "results", partial(_list_files, app), lambda each: app.notes.with_files_due(each.id))
    listener.start(note.tab for note in app.notes.with_files_due())


def _list_files(app: App, session: Session) -> None:
    for note in app.notes.with_files_due(session.id):
        files: list[ChangedFile] = []
        if note.sent_at and note.ended_at:
            with contextlib.suppress(git.GitError):
                files = changed_files.between(session.cwd, note.sent_at, note.ended_at)
        with app.database.transaction(durable=False):
            if (stored := app.notes.get(note.id)).ended_at == note.ended_at:
                app.notes.save(replace(stored, files=tuple(files[:MAX_FILES]), file_count=len(files), files_due=False))


def _newest_first(notes: list[Note]) -> list[Note]:
    return sorted(notes, key=lambda note: note.ended_at or 0, reverse=True)
