"""Keeps a scheduled message and its note in sync. The note only ever holds what the user has confirmed."""

import time

from msgspec.structs import replace

from thenq.core import times
from thenq.core.notes.note import WAITING, Note
from thenq.core.sessions.session import Session
from thenq.core.workspace import todo_edits
from thenq.core.workspace.todo import Message, Section
from thenq.services.app import App
from thenq.services.notes import queue
from thenq.services.workspace.todo import message_log
from thenq.services.workspace.todo.todo_file import TodoFile
from thenq.store.todo_links import Filed, Schedule


def accept(app: App, session: Session, message: Message) -> None:
    """The user has agreed to this message as it stands."""
    marker = message.marker or ""
    with app.database.transaction():
        known = next((each for each in app.todo_links.of(session.id).schedules if each.number == message.number), None)
        at = known.at if known and known.marker == marker else times.of_marker(marker, time.time())
        if known and _is_waiting(app.notes.get(known.note), session):
            note = queue.edit(app, known.note, text=message.body)
        else:
            note = queue.add(app, message.body, session.id)
        _set_time(app, note, at)
        save(app, session, Schedule(number=message.number, note=note.id, marker=marker, at=at, body=message.body))


def save(app: App, session: Session, schedule: Schedule) -> None:
    app.todo_links.update(session.id, schedules=(*_others(app, session, schedule), schedule))


def is_agreed(schedule: Schedule, message: Message | None) -> bool:
    return message is not None and (message.marker, message.body) == (schedule.marker, schedule.body)


def update_notes(app: App, session: Session, section: Section | None) -> None:
    """Writes no file, so that a changed message is held even where the file cannot be written."""
    marked = section.schedules if section else {}
    with app.database.transaction():
        for schedule in app.todo_links.of(session.id).schedules:
            note, message = app.notes.get(schedule.note), marked.get(schedule.number)
            if not _is_waiting(note, session):
                continue
            if is_agreed(schedule, message):
                if schedule.suspended:
                    _set_time(app, note, schedule.at)
                    save(app, session, replace(schedule, suspended=False))
            elif is_agreed(wanted := _from_note(note, schedule), message):
                save(app, session, wanted)
            elif message is None and section is not None and section.wait is not None:
                queue.close(app, note.id, deleted=True)
                _end(app, session, schedule)
            elif not schedule.suspended:
                # A file or a section that is gone may be back in a moment, as after a checkout.
                _set_time(app, queue.disarm(app, note.id), None)
                save(app, session, replace(schedule, suspended=True))


def update_file(app: App, session: Session, file: TodoFile, uuid: str) -> None:
    """The file is written before the store, so that the next sync can repeat a write that has failed."""
    for schedule in app.todo_links.of(session.id).schedules:
        note, message = app.notes.get(schedule.note), file.section(uuid).schedules.get(schedule.number)
        is_untimed = note.conditions.at is None and note.status == "queued" and not schedule.suspended
        if not _is_waiting(note, session) or is_untimed:
            if message is not None:
                file.write(todo_edits.with_marker(file.text, message, None))
            _end(app, session, schedule)
        elif message is not None and not schedule.suspended and (wanted := _from_note(note, schedule)) != schedule:
            text = file.text if wanted.body == message.body else todo_edits.with_body(file.text, message, wanted.body)
            file.write(todo_edits.with_marker(text, message, wanted.marker))
            save(app, session, replace(wanted, body=file.section(uuid).schedules[schedule.number].body))


def _from_note(note: Note, schedule: Schedule) -> Schedule:
    at = note.conditions.at
    if at is not None and at != schedule.at:
        schedule = replace(schedule, at=at, marker=times.as_marker(at))
    return replace(schedule, body=note.text)


def _is_waiting(note: Note, session: Session) -> bool:
    return note.status in WAITING and not note.attempts and note.session == session.id


def _set_time(app: App, note: Note, at: float | None) -> None:
    queue.set_conditions(app, note.id, replace(note.conditions, at=at, parked=at is None))


def _end(app: App, session: Session, schedule: Schedule) -> None:
    with app.database.transaction():
        app.todo_links.update(session.id, schedules=_others(app, session, schedule))
        message_log.follow(app, session, Filed(schedule.number, schedule.note, schedule.body))


def _others(app: App, session: Session, schedule: Schedule) -> tuple[Schedule, ...]:
    return tuple(each for each in app.todo_links.of(session.id).schedules if each.number != schedule.number)
