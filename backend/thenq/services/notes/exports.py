"""Readable copies of the queue and the history. They are only ever written."""

import threading
import time
from collections import defaultdict
from datetime import datetime
from itertools import groupby
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.core.ids import IDEABOX
from thenq.core.notes.note import Note
from thenq.services.app import App
from thenq.services.sessions import naming
from thenq.store import shared_tabs
from thenq.system import files, paths

HISTORY_ENTRIES = 300
DELAY_SECONDS = 0.3
# A long queue is written less often.
_PROCESSOR_SHARE = 0.1
_NOTICE = "<!-- Written by thenq. Edits here are overwritten. -->\n"


def listen(app: App) -> None:
    """Keeps the copies current. Most changes are of a session's state, which they do not show, and write nothing."""
    # Not at the top: commands that write the copies need no background jobs.
    from thenq.services.jobs import survived

    def run() -> None:
        written, cost = None, 0.0
        while changed.wait() and not app.stopping.wait(max(DELAY_SECONDS, cost / _PROCESSOR_SHARE)):
            changed.clear()
            began = time.thread_time()
            with survived(app, "export"):
                tabs = [
                    (each.id, naming.label(app, each), naming.settings_of(app, each)) for each in app.sessions.shown()
                ]
                if (sources := (app.notes.revision(), tabs, app.settings)) != written:
                    write(app)
                    written = sources
            cost = time.thread_time() - began

    changed = threading.Event()
    app.changes.subscribe(lambda _tab: changed.set())
    threading.Thread(target=run, name="export", daemon=True).start()


def write(app: App) -> None:
    # Without the lock, a command that has read an older queue could overwrite a newer copy.
    with files.locked(paths.folder("run")):
        _write_copies(app)


def _write_copies(app: App) -> None:
    queue, history = paths.mirrors()
    if queue.exists() and not app.notes.exist():
        # This store has never had a note, so these copies are of one that was lost. They may be all that is left.
        return
    sessions = app.sessions.shown()
    sections = {session.id: _section(naming.label(app, session), app.notes.open(session.id)) for session in sessions}
    others = dict.fromkeys([*shared_tabs.with_open_notes(app.database), *(note.tab for note in app.notes.kept())])
    shared = (_section(naming.tab_label(app, tab), app.notes.open(tab)) for tab in others)
    whole = "".join([*sections.values(), *shared, _section("Ideabox", app.notes.open(IDEABOX))])
    files.write_if_changed(queue, _queue_file(whole))
    files.write_if_changed(history, _history(app).encode())
    by_file: dict[Path, str] = defaultdict(str)
    for session in sessions:
        if queue_file := naming.settings_of(app, session).queue_file:
            by_file[Path(session.first_cwd, paths.from_user(queue_file))] += sections[session.id]
    foreign = [path for path in by_file if not _may_replace(path)]
    for path in by_file.keys() - foreign:
        files.write_if_changed(path, _queue_file(by_file[path]))
    if foreign:
        raise ThenqError(
            "The queue_file {path} holds text that thenq did not write, so it is left alone. Move it, or set "
            "another queue_file.",
            path=foreign[0],
        )


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        start = file.read(4096)
    return not start or _NOTICE.strip().encode() in start


def _queue_file(sections: str) -> bytes:
    return (f"{_NOTICE}# Queue\n" + (sections or "\nNothing is queued.\n")).encode()


def _section(label: str, notes: list[Note]) -> str:
    items = (_item(f"{index}.", note, _status(note)) for index, note in enumerate(notes, 1))
    return f"\n## {label}\n\n{''.join(items)}" if notes else ""


def _status(note: Note) -> str:
    # Not from the catalog, which `thenq add` would have to load.
    return "ready to send" if note.status == "armed" else note.shown_status.replace("_", " ")


def _history(app: App) -> str:
    notes = app.notes.closed(HISTORY_ENTRIES)
    labels = {tab: naming.tab_label(app, tab) for tab in {note.tab for note in notes}}
    text = f"{_NOTICE}# History\n"
    for day, group in groupby(notes, lambda note: _closing_time(note).date()):
        text += f"\n## {day}\n\n"
        text += "".join(
            _item("-", note, f"{note.status} {_closing_time(note):%H:%M}, {labels[note.tab]}") for note in group
        )
    return text


def _closing_time(note: Note) -> datetime:
    return datetime.fromtimestamp(note.closed_at or 0)


def _item(marker: str, note: Note, facts: str) -> str:
    indent, star = "\n" + " " * (len(marker) + 1), "★ " if note.starred else ""
    text = note.text.replace("\n", indent)
    return f"{marker} {star}{text}{indent}({facts}; `{note.id}`)\n"
