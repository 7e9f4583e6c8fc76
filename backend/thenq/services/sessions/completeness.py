"""Whether all of a note has reached its agent."""

import contextlib
import time

from msgspec.structs import replace

from thenq.core.notes.note import Note
from thenq.core.sessions.events import Event, Prompted
from thenq.core.sessions.session import Session
from thenq.core.text import lost_lines
from thenq.services.app import App
from thenq.system import files

# A transcript may lag the end of a very short turn.
_LAG_SECONDS = 5
_MAX_MISSING_CHARS = 2000


def check_prompt(app: App, session: Session, note: Note, event: Event) -> Note:
    """Records what the prompt lacks. Only the agent's own report has it whole, and a user's own edit is no loss."""
    if not (isinstance(event, Prompted) and event.reported and event.text) or note.route != "tmux" or note.by_hand:
        return note
    sent = note.wire or ""
    return _with_missing(note, [lost_lines(event.text, sent), *app.agents.of(session).missing_images(event.text, sent)])


def check_attachments(app: App, session: Session, note: Note) -> Note:
    """Records the attached files that the agent never took. It has listed them all once the turn has ended well."""
    is_to_come = session.turn.is_open or (note.queued_in is not None and note.queued_in == session.turn.id)
    if note.status != "running" or not note.attached or is_to_come or session.outcome.pause is not None:
        return note
    return replace(_with_missing(note, [note.missing, *map(_file_start, _unattached(app, session, note))]), attached=())


def awaits_attachment(app: App, session: Session) -> bool:
    """The turn is ending, and the agent's records may yet show a file that its note has attached."""
    if session.turn.phase != "stopping" or time.time() - session.turn.heard_at > _LAG_SECONDS:
        return False
    return any(_unattached(app, session, note) for note in app.notes.with_status(session.id, "running"))


def _unattached(app: App, session: Session, note: Note) -> list[str]:
    return [path for path in note.attached if not app.agents.of(session).has_attached(session, path)]


def _file_start(path: str) -> str:
    with contextlib.suppress(OSError):
        return files.read(path, _MAX_MISSING_CHARS * 4).decode(errors="ignore")
    return path


def _with_missing(note: Note, parts: list[str | None]) -> Note:
    missing = "\n".join(filter(None, parts))
    return replace(note, missing=missing[:_MAX_MISSING_CHARS] + "…" * (len(missing) > _MAX_MISSING_CHARS) or None)
