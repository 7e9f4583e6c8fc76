"""Syncs a session with its section: an unfinished send, the uuid, `[D]`, schedules and the log."""

from msgspec.structs import replace

from thenq.core.ids import SessionId
from thenq.core.notes.conditions import Conditions
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Session
from thenq.core.workspace import todo, todo_edits
from thenq.core.workspace.todo import Section
from thenq.services.app import App
from thenq.services.delivery import schedule, send
from thenq.services.jobs import survived
from thenq.services.notes import queue
from thenq.services.workspace.todo import message_log, schedules, todo_file
from thenq.services.workspace.todo.todo_file import TodoFile
from thenq.store.todo_links import Filed, Filing, Schedule


def sync(app: App, session_id: SessionId) -> None:
    """It touches no file in which the session has no section."""
    with app.todo_lock:
        session = app.sessions.get(session_id)
        file = todo_file.readable(session.first_cwd)
        section = todo_file.own_section(app, session, file.sections if file else [])
        if (filing := app.todo_links.of(session_id).filing) is not None:
            _recover_send(app, session, filing, section)
        schedules.update_notes(app, session, section)
        if file is None or section is None:
            return
        # A confirmed heading that has left the file is forgotten, since the same words may come back in a draft.
        if ends := app.todo_links.draft_ends(file.root):
            app.todo_links.save_draft_ends(file.root, ends.intersection(map(str.rstrip, todo.lines_of(file.text))))
        if not section.dangerous:
            app.todo_links.allow_danger(file.root, todo_file.danger_key(section), False)
        _sync_disabled(app, session_id, file, section)
        uuid = claim(app, session, file, file.section(section.uuid))
        schedules.update_file(app, session, file, uuid)
        message_log.update_file(app, session, file, uuid)


def try_sync(app: App, session_id: SessionId) -> None:
    with survived(app, f"{todo_file.NAME} of {session_id}"):
        sync(app, session_id)


def arm_due(app: App, now: float) -> None:
    """Arms every note whose time has come. One from a TODO.md is held first, if the file has changed it."""
    if due := app.notes.due(now):
        for session_id in {note.tab for note in due}:
            if app.todo_links.of(session_id).schedules:
                try_sync(app, session_id)
        schedule.arm_due(app, now)


def claim(app: App, session: Session, file: TodoFile, section: Section) -> str:
    """Puts the session's present uuid in the section, and returns it."""
    uuid, links, key = todo_file.uuid_for(app, session), app.todo_links, todo_file.danger_key(section)
    if section.uuid != uuid:
        links.allow_danger(file.root, uuid, todo_file.allows_danger(app, file, section))
        file.write(todo_edits.with_key(file.text, section, "uuid", uuid))
        links.allow_danger(file.root, key, False)
    if links.of(session.id).uuid != uuid:
        with app.database.transaction():
            links.update(session.id, uuid=uuid)
            # So that the file is watched from now on.
            app.database.touch(session.id)
    return uuid


def finish_send(app: App, session: Session, filing: Filing) -> Note:
    """Makes the note of a message that is now in the file."""
    with app.database.transaction():
        app.todo_links.update(session.id, filing=None)
        note = queue.add(app, filing.body, session.id, note_id=filing.note, conditions=Conditions(at=filing.at))
        if filing.at is not None and filing.marker is not None:
            timed = Schedule(number=filing.number, note=note.id, marker=filing.marker, at=filing.at, body=filing.body)
            schedules.save(app, session, timed)
            return note
        message_log.follow(app, session, Filed(filing.number, note.id, filing.body))
        # A session that has ended has no armed notes.
        return note if session.ended else send.mark_armed(app, note)


def _recover_send(app: App, session: Session, filing: Filing, section: Section | None) -> None:
    if section and any((each.number, each.body) == (filing.number, filing.body) for each in section.messages):
        finish_send(app, session, filing)
        return
    with app.database.transaction():
        app.todo_links.update(session.id, filing=None)
        if section is None or filing.body not in section.draft:
            # The file has changed since, and has it neither as a message nor as the draft.
            queue.add(app, filing.body, session.id, note_id=filing.note, conditions=Conditions(parked=True))


def _sync_disabled(app: App, session_id: SessionId, file: TodoFile, section: Section) -> None:
    """Whichever side has changed wins."""
    link, disabled = app.todo_links.of(session_id), app.sessions.get(session_id).disabled
    if section.disabled != link.disabled:
        with app.database.transaction():
            app.sessions.save(replace(app.sessions.get(session_id), disabled=section.disabled))
            app.todo_links.update(session_id, disabled=section.disabled)
    elif disabled != link.disabled:
        file.write(todo_edits.with_disabled(file.text, section, disabled))
        app.todo_links.update(session_id, disabled=disabled)
