"""Saving in thenq's editor. The user makes these changes to a TODO.md, so they count as confirmed."""

import contextlib
from pathlib import Path

from thenq.core import line_ends
from thenq.core.errors import ThenqError
from thenq.core.sessions.session import Session
from thenq.core.workspace import todo
from thenq.services.app import App
from thenq.services.workspace import code_files
from thenq.services.workspace.todo import confirmations, schedules, todo_file, todo_sync
from thenq.services.workspace.workspace_views import CodeFile, FileForm


def save(app: App, session: Session, path: str, text: str, version: str, form: FileForm | None = None) -> CodeFile:
    """Saves any file of the editor."""
    with app.todo_lock:
        file = todo_file.readable(session.first_cwd)
        saved = code_files.save(app, session, path, text, version, form)
        if file is not None and Path(saved.place) == file.path.resolve():
            # Not read again: an agent may have written it since.
            before = line_ends.plain(file.text)
            _confirm_flags(app, file.root, before, text)
            for each in todo_file.sessions_in(file.root, app.sessions.shown()):
                _confirm_schedules(app, each, before, text)
                todo_sync.try_sync(app, each.id)
        return saved


def _confirm_flags(app: App, root: Path, before: str, after: str) -> None:
    """A line that was there already is not the user's, even if their edit has made it a flag."""
    old, is_added = todo.sections(before), after.count("dangerous") > before.count("dangerous")
    for section in todo.sections(after):
        same = (each for each in old if each.label == section.label or (each.uuid and each.uuid == section.uuid))
        if not section.dangerous or (is_added and not any(each.dangerous for each in same)):
            app.todo_links.allow_danger(root, todo_file.danger_key(section), section.dangerous)


def _confirm_schedules(app: App, session: Session, before: str, after: str) -> None:
    """A schedule that was unconfirmed stays so, as does one that the edit only moved or uncovered."""
    own = todo_file.own_section(app, session, todo.sections(after))
    if own is None:
        return
    earlier = todo_file.own_section(app, session, todo.sections(before))
    pending = confirmations.unconfirmed_schedules(app, session, earlier) if earlier else []
    lines = todo.lines_of(after)
    for message in confirmations.unconfirmed_schedules(app, session, own):
        was_there = "".join(lines[message.line : message.end]).strip() in before
        was_agreed = earlier is not None and message.number in earlier.schedules
        if any(message.number == each.number or message.body == each.body for each in pending):
            continue
        if was_agreed or not was_there:
            # One without a time or a text stays unconfirmed, and confirming it says why.
            with contextlib.suppress(ThenqError):
                schedules.accept(app, session, message)
