"""Readable copies of the queue and the history. They are only ever written."""

from collections import defaultdict
from datetime import datetime
from itertools import groupby
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.core.ids import IDEABOX
from thenq.core.notes.note import Note
from thenq.services.app import App
from thenq.services.sessions import naming
from thenq.system import files, paths

HISTORY_ENTRIES = 300
_NOTICE = "<!-- Written by thenq. Edits here are overwritten. -->\n"


def write(app: App) -> None:
    # Or a command that read the queue earlier could write it later.
    with files.locked(paths.folder("run")):
        _write(app)


def _write(app: App) -> None:
    queue, history = paths.mirrors()
    if queue.exists() and not app.notes.exist():
        # No note ever leaves a store, so any in these files are those of a store that is lost.
        return
    sessions = app.sessions.shown()
    sections = {session.id: _section(naming.label(app, session), app.notes.open(session.id)) for session in sessions}
    whole = "".join([*sections.values(), _section("Ideabox", app.notes.open(IDEABOX))])
    _write_queue(queue, whole)
    files.write_if_changed(history, _history(app).encode())
    by_file: dict[Path, str] = defaultdict(str)
    for session in sessions:
        if queue_file := naming.pinned(app, session).queue_file:
            by_file[Path(session.first_cwd, paths.from_user(queue_file))] += sections[session.id]
    foreign = [path for path in by_file if not _may_replace(path)]
    for path in by_file.keys() - foreign:
        _write_queue(path, by_file[path])
    if foreign:
        raise ThenqError(f"The queue_file {foreign[0]} holds text that thenq did not write, so it is left alone.")


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        start = file.read(4096)
    return not start or _NOTICE.strip().encode() in start


def _write_queue(path: Path, body: str) -> None:
    files.write_if_changed(path, f"{_NOTICE}# Queue\n{body or chr(10) + 'Nothing is queued.' + chr(10)}".encode())


def _section(label: str, notes: list[Note]) -> str:
    items = (_item(f"{index}.", note, note.status.replace("_", " ")) for index, note in enumerate(notes, 1))
    return f"\n## {label}\n\n{''.join(items)}" if notes else ""


def _history(app: App) -> str:
    notes = app.notes.closed(HISTORY_ENTRIES)
    labels = naming.labels_of(app, {note.session for note in notes})
    text = f"{_NOTICE}# History\n"
    for day, group in groupby(notes, lambda note: _closed(note).date()):
        text += f"\n## {day}\n\n"
        text += "".join(
            _item("-", note, f"{note.status} {_closed(note):%H:%M}, {labels[note.session]}") for note in group
        )
    return text


def _closed(note: Note) -> datetime:
    return datetime.fromtimestamp(note.closed_at or 0)


def _item(marker: str, note: Note, facts: str) -> str:
    indent = "\n" + " " * (len(marker) + 1)
    return (
        f"{marker} {'★ ' if note.starred else ''}{note.text.replace(chr(10), indent)}{indent}({facts}; `{note.id}`)\n"
    )
