"""Keeping a section's log true: which messages the agent has not got, with what text the others went, and when."""

import time
from pathlib import Path

from msgspec.structs import replace

from thenq.core import times
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Session
from thenq.core.workspace import todo_edits
from thenq.core.workspace.todo import Message, Remark, Section, lines_of
from thenq.services.app import App
from thenq.services.workspace.todo.todo_file import TodoFile
from thenq.store.todo_links import Filed
from thenq.system import files, paths


def follow_from_now(app: App, session: Session, filed: Filed) -> None:
    link = app.todo_links.of(session.id)
    others = (each for each in link.filed if each.number != filed.number)
    app.todo_links.save(session.id, replace(link, filed=(*others, filed)))


def follow_notes(app: App, session: Session, file: TodoFile, uuid: str) -> None:
    """A message is followed until the agent has it, or it has left the file. A deleted note can be restored."""
    for filed in app.todo_links.of(session.id).filed:
        note, section = app.notes.find(filed.note), file.section(uuid)
        message = next((each for each in section.messages if each.number == filed.number), None)
        if note is not None and message is not None and message.marker is None:
            if not _has_arrived(note, session):
                file.write(todo_edits.with_remark(file.text, message, _remark(note, session)))
                continue
            file.write(_as_sent(file.text, section, message, note, filed))
        link = app.todo_links.of(session.id)
        app.todo_links.save(session.id, replace(link, filed=tuple(each for each in link.filed if each != filed)))


def keep_trimmed(path: Path, text: str, messages: tuple[Message, ...]) -> None:
    """People and agents write among the messages too, and that is in no history."""
    lines = lines_of(text)[messages[0].line : messages[-1].end]
    entry = f"## {path}, {times.as_marker(time.time())}\n{''.join(lines)}\n"
    files.append(paths.data_dir() / "TRIMMED.md", entry.encode(errors="surrogateescape"))


def _has_arrived(note: Note, session: Session) -> bool:
    return note.session == session.id and note.received and note.cause != "refused"


def _remark(note: Note, session: Session) -> Remark | None:
    """None while it is on its way."""
    if note.session == session.id and not session.ended and note.status in ("armed", "unconfirmed"):
        return None
    if not note.attempts or note.cause == "refused":
        return "not sent"
    return "no receipt" if note.session == session.id else "moved"


def _as_sent(text: str, section: Section, message: Message, note: Note, filed: Filed) -> str:
    """From the bottom up, so that the lines above stay where they are."""
    # What has been written into the message since is not ours to replace.
    if message.body == filed.body != note.text:
        text = todo_edits.with_body(text, message, note.text)
    text = todo_edits.with_remark(text, message, None)
    return text if note.sent_at is None else todo_edits.with_key(text, section, "last", str(int(note.sent_at)))
