"""The far side of a transfer: taking a note that was kept on the user's machine, once."""

from msgspec import Struct
from msgspec.structs import replace

from thenq.core.errors import StaleError
from thenq.core.ids import NoteId, SessionId
from thenq.core.machines import AGENT_ELSEWHERE
from thenq.core.notes.conditions import Conditions
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Sender
from thenq.services.app import App
from thenq.services.delivery import send
from thenq.services.notes import pools, queue

# A longer id comes from a key or from enough chance, so with the same text it is the same note.
_SHORT_ID_CHARS = 8


class Transfer(Struct, kw_only=True):
    id: NoteId
    text: str
    # Of its text as it is kept, without the paths that its files have here.
    digest: str
    session: SessionId | None
    pool: str | None
    created_at: float
    command: bool
    starred: bool
    project: str | None
    conditions: Conditions
    by_agent: bool
    editing: bool
    is_sent: bool
    sent_by: Sender | None


def take(app: App, given: Transfer) -> Note:
    """A repeat changes nothing, whatever has become of the note. A refusal leaves nothing behind."""
    # A repeat must not be refused because the pool's folder has gone since.
    pool = pools.root_of(given.pool) if given.pool is not None and app.notes.find(given.id) is None else None
    with app.database.transaction():
        if (known := app.notes.find(given.id)) is not None:
            return _as_repeat(known, given)
        note = queue.add(
            app,
            given.text,
            given.session,
            project=given.project,
            command=given.command,
            note_id=given.id,
            conditions=given.conditions,
            pool=pool,
            author=AGENT_ELSEWHERE if given.by_agent else None,
        )
        note = replace(note, offered_as=given.digest, created_at=given.created_at, starred=given.starred)
        note = app.notes.save(replace(note, editing=given.editing, edit_left=given.editing))
        # Of all that holds it here, the user has seen only that it is parked.
        return send.mark_armed(app, note, {"parked"}, given.sent_by) if given.is_sent and note.session else note


def _as_repeat(known: Note, given: Transfer) -> Note:
    """The other machine drops its copy on this answer, so other words must not pass for a repeat."""
    if known.offered_as != given.digest and (len(given.id) <= _SHORT_ID_CHARS or known.text != given.text):
        raise StaleError("Another note there has the id {id}. Add its text as a new note.", id=given.id)
    return known
