"""`thenq import ccdo`: copies ccdo's notes and choices in one transaction, and sends nothing."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from thenq.core.errors import ThenqError
from thenq.core.ids import SessionId, new_note_id
from thenq.core.notes.conditions import Conditions
from thenq.core.notes.note import WAITING, Note
from thenq.services.app import App
from thenq.services.notes import authors
from thenq.services.sessions import tabs
from thenq.services.setup.ccdo import ccdo_choices, ccdo_hooks
from thenq.store.ccdo import folders, preferences
from thenq.store.ccdo.tasks import Found, Tasks
from thenq.system import files

# Any other id might read as an option, or not fit a URL.
_PLAIN_ID = re.compile(r"[0-9a-f]{8}")


class Counts(Struct):
    sessions: int = 0
    ideabox: int = 0
    history: int = 0
    # Those that an earlier import brought.
    known: int = 0


class ChoiceOutcome(Struct):
    kind: str
    name: str
    value: Any
    skipped: str | None


class Report(Struct):
    source: str
    dry_run: bool
    notes: Counts = field(default_factory=Counts)
    choices: list[ChoiceOutcome] = field(default_factory=list)
    # The tasks that could not be read.
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class _DryRun(Exception):
    """Rolls the transaction back."""


def run(app: App, folder: Path | None, config: Path | None, *, dry_run: bool) -> Report:
    if app.settings_file.problem:
        raise ThenqError("Mend thenq's settings file first: your own choices cannot be read.")
    folder, config = folders.locate(folder, config)
    tasks, settings, switches = Tasks(folder), preferences.settings(config), preferences.switches(folder)
    report = Report(str(folder), dry_run, problems=tasks.problems, warnings=list(ccdo_hooks.warnings()))
    with contextlib.suppress(_DryRun), contextlib.ExitStack() as undo:
        with app.database.transaction():
            changes = ccdo_choices.apply(app, settings, switches)
            notes = _placed(app, _not_yet_imported(app, tasks.found, report), report.notes)
            if dry_run:
                raise _DryRun
            app.notes.add_all(notes)
            if changes:
                _change_settings(app, changes, undo)
        undo.pop_all()
    report.choices = [ChoiceOutcome(each.kind, each.name, each.value, each.skipped) for each in (*switches, *settings)]
    report.warnings += _left_behind(folder, notes)
    return report


def _not_yet_imported(app: App, found: list[Found], report: Report) -> list[Found]:
    """A note's origin outlasts whatever the user does with it, a move to a remote too."""
    known, warnings = app.notes.origins(), report.warnings
    for note, _ in found:
        twin, status = known.get(note.origin or "", (None, None))
        if status in WAITING and note.closed_at:
            warnings.append(f"ccdo has sent or closed the note {twin} since it was imported. It still waits here.")
    imported = known.keys() | app.remotes.departed()
    new = [each for each in found if each.note.origin not in imported]
    report.notes.known = len(found) - len(new)
    return new


def _placed(app: App, found: list[Found], counts: Counts) -> list[Note]:
    holders, taken, author = _holders(app), app.notes.ids(), authors.calling_session(app)
    positions: dict[str, float] = {}
    for note, conversation in found:
        while note.id in taken or not _PLAIN_ID.fullmatch(note.id):
            note.id = new_note_id()
        taken.add(note.id)
        note.session, note.author = holders.get(conversation), author
        note.position = positions.get(note.tab) or app.notes.end_of(note.tab)
        positions[note.tab] = note.position + 1
        if note.closed_at:
            counts.history += 1
        elif note.session is None:
            counts.ideabox += 1
        else:
            # Whether auto is on or not: ccdo may still be running, and would send its own copy too.
            note.conditions = Conditions(parked=True)
            counts.sessions += 1
    return [each.note for each in found]


def _holders(app: App) -> dict[str | None, SessionId | None]:
    """The session that has each conversation open. None if several have."""
    holders: dict[str | None, SessionId | None] = {}
    for session in tabs.running(app):
        if conversation := session.conversation.id:
            holders[conversation] = None if conversation in holders else session.id
    return holders


def _change_settings(app: App, changes: dict[tuple[str, ...], object], undo: contextlib.ExitStack) -> None:
    path = app.settings_file.path
    before = files.read(path) if path.exists() else None
    app.settings_file.set_all(changes)
    undo.callback(lambda: path.resolve().unlink() if before is None else files.write_whole(path, before))


def _left_behind(folder: Path, notes: list[Note]) -> Iterator[str]:
    for path in sorted(folder.glob("queue.json.corrupt-*")):
        yield f"ccdo once set {path} aside. To import it, mend a copy and save it as queue.json in another folder."
    if any("/ccdo/images/" in note.text for note in notes if not note.closed_at):
        yield "Some notes name images in ccdo's own folder. Keep its images folder until they have been sent."
