"""The draft under a session's `### WAIT`: showing it, making room for it, and sending it."""

import time

from msgspec.structs import replace

from thenq.core import times
from thenq.core.errors import ThenqError
from thenq.core.ids import SessionId, new_note_id
from thenq.core.notes.note import Note, checked_text
from thenq.core.sessions.session import Session
from thenq.core.workspace import todo, todo_edits
from thenq.core.workspace.todo import Section
from thenq.services.app import App
from thenq.services.notes import queue
from thenq.services.sessions import naming
from thenq.services.workspace import code_files
from thenq.services.workspace.todo import confirmations, message_log, todo_file, todo_sync
from thenq.services.workspace.todo.todo_file import TodoFile
from thenq.services.workspace.workspace_views import Todo
from thenq.store.todo_links import Filing


def view(app: App, session_id: SessionId) -> Todo:
    session = queue.require_takes_notes(app, session_id)
    with app.todo_lock:
        file, section = todo_file.load(app, session)
        return Todo(
            exists=file.exists,
            path=todo_file.NAME,
            wait_line=None if section is None or section.wait is None else section.wait + 1,
            draft=todo_file.shown(section.draft) if section else "",
            unconfirmed=confirmations.unconfirmed(app, session, file, section) if section else [],
        )


def add_wait(app: App, session_id: SessionId) -> None:
    """Adds the file, the session's section and its WAIT, as far as they are missing."""
    with app.todo_lock:
        session = queue.require_takes_notes(app, session_id)
        file, section = todo_file.load(app, session)
        is_new = section is None or section.wait is None
        if section is None:
            uuid = todo_file.uuid_for(app, session)
            file.write(todo_edits.with_section(file.text, naming.label(app, session), uuid))
            section = file.section(uuid)
        uuid = todo_sync.claim(app, session, file, section)
        file.write(todo_edits.with_wait(file.text, file.section(uuid)))
        if is_new:
            # The heading below is older than the WAIT, so it is no part of a draft.
            confirmations.accept_draft_end(app, file, file.section(uuid))


def send(app: App, session_id: SessionId) -> Note:
    """Stores the intent, writes the file, then makes the note. After a crash, `sync` finishes these steps."""
    with app.todo_lock:
        queue.require_takes_notes(app, session_id)
        todo_sync.sync(app, session_id)
        session = app.sessions.get(session_id)
        file, section = _load_draft(app, session)
        filing = _filing(app, session, section)
        uuid = todo_sync.claim(app, session, file, section)
        text = todo_edits.with_draft_filed(file.text, file.section(uuid), filing.number, filing.marker)
        filed = next(each for each in todo.sections(text) if each.uuid == uuid)
        filing, trimmed = replace(filing, body=filed.messages[-1].body), todo_edits.trimmed(text, filed)
        if old := todo_edits.outdated(filed):
            message_log.archive(file.path, text, old)
        app.todo_links.update(session_id, filing=filing)
        try:
            file.write(trimmed, backed_up=bool(old))
        except (ThenqError, OSError):
            app.todo_links.update(session_id, filing=None)
            raise
        return todo_sync.finish_send(app, session, filing)


def default_session(app: App, directory: str) -> Session:
    """For a user who names no session: this project's, or the only one. Of several, the one with a draft."""
    live, root = [each for each in app.sessions.live() if each.report is None], code_files.root_at(directory)
    # If this project has a TODO.md, another project's session is not meant.
    found = todo_file.sessions_in(root, live) or ([] if (root / todo_file.NAME).exists() else live)
    if not found:
        raise ThenqError(f"No session is running in {root}.")
    drafting = found if len(found) == 1 else [each for each in found if view(app, each.id).draft]
    if len(drafting) == 1:
        return drafting[0]
    listing = "".join(f"\n  {each.id}  {naming.label(app, each)}" for each in drafting or found)
    raise ThenqError(f"Several sessions could be meant. Name one of:{listing}")


def _load_draft(app: App, session: Session) -> tuple[TodoFile, Section]:
    file, section = todo_file.load(app, session)
    if section is None:
        _refuse_near_miss(file, todo.TOP)
        lack = f"{file.path} has no section for this session." if file.exists else f"There is no {file.path}."
        raise ThenqError(
            f"{lack} Below the line `{todo.TOP}` it needs a `## ` heading, `> uuid={todo_file.uuid_for(app, session)}` "
            f"and `{todo.WAIT}`. `thenq todo start {session.id}` adds them."
        )
    if section.wait is None:
        _refuse_near_miss(file, todo.WAIT, section.line, section.end + 1)
    _require_whole(app, session, file, section)
    if section.wait is None or not section.draft:
        raise ThenqError(f"There is no draft under `{todo.WAIT}` in the section {section.label!r} of {file.path}.")
    for number, line in enumerate(todo.lines_of(file.text)[section.wait : section.end], section.wait + 1):
        if line != todo_file.shown(line):
            raise ThenqError(f"Line {number} of {file.path} is not UTF-8 text. Save the file as UTF-8.")
    return file, section


def _refuse_near_miss(file: TodoFile, wanted: str, start: int = 0, end: int | None = None) -> None:
    if (line := todo.near_miss(file.text, wanted, start, end)) is not None:
        raise ThenqError(f"Line {line + 1} of {file.path} counts only if it reads exactly `{wanted}`.")


def _require_whole(app: App, session: Session, file: TodoFile, section: Section) -> None:
    heading = f"Line {section.end + 1} of {file.path} reads as a heading, which ends the draft"
    if todo.is_cut_off(file.text, section):
        raise ThenqError(f"{heading} in the middle of a code block. Put a space before it.")
    if end := confirmations.draft_end(app, session, file, section):
        advice = "If it is a part of the draft, put a space before it and each such line."
        if not section.draft:
            raise ThenqError(f"{heading} while that is still empty, so there is no draft. {advice}")
        raise ThenqError(
            f"{heading}, so nothing was sent. {advice} If the draft ends there, confirm that in the TODO.md view, or "
            f"with `thenq todo confirm {end.id} {session.id}`."
        )


def _filing(app: App, session: Session, section: Section) -> Filing:
    when, body = todo.split_schedule(section.draft)
    at = None if when is None else times.parse(when, time.time())
    return Filing(
        number=max([section.next_number, *(each.number + 1 for each in app.todo_links.of(session.id).schedules)]),
        note=new_note_id(),
        body=checked_text(body),
        marker=None if at is None else times.as_marker(at),
        at=at,
    )
