"""Routes for notes."""

from typing import Annotated

from flask import Blueprint, Response
from msgspec import Meta, Struct

from thenq.core.errors import ThenqError
from thenq.core.holds import Hold
from thenq.core.ids import NoteId, SessionId
from thenq.core.notes.note import Note, session_of
from thenq.server.site import answer, body, query, the_app
from thenq.services.delivery import send
from thenq.services.notes import queue
from thenq.services.notes.conditions import Wanted
from thenq.services.views import log_views, note_views

routes = Blueprint("notes", __name__, url_prefix="/api")


class NewNote(Struct, forbid_unknown_fields=True):
    text: str
    session: SessionId | None = None
    command: bool = False
    send: bool = False
    conditions: Wanted | None = None
    id: Annotated[NoteId, Meta(pattern=r"^[0-9a-f]{8,32}\Z")] | None = None


class Edit(Struct, forbid_unknown_fields=True):
    text: str | None = None
    starred: bool | None = None


class Move(Struct, forbid_unknown_fields=True):
    session: SessionId | None = None
    position: int | None = None
    steps: int | None = None


class Sending(Struct, forbid_unknown_fields=True):
    force: bool = False
    only: Hold | None = None
    now: bool = False
    wait: bool = False
    overrides: bool = True


class Listing(Struct):
    q: Annotated[str, Meta(max_length=500)] = ""
    session: SessionId | None = None
    limit: Annotated[int, Meta(ge=0, le=10_000)] = 50


@routes.post("/notes")
def add() -> Response:
    app, new = the_app(), body(NewNote)
    conditions = new.conditions.read() if new.conditions else None
    note = queue.add(app, new.text, session_of(new.session), command=new.command, note_id=new.id, conditions=conditions)
    app.choices.use_tab(note.tab)
    return _shown(send.arm(app, note.id) if new.send and note.session else note)


@routes.patch("/notes/<note_id>")
def edit(note_id: NoteId) -> Response:
    change = body(Edit)
    return _shown(queue.edit(the_app(), note_id, text=change.text, starred=change.starred))


@routes.post("/notes/<note_id>/move")
def move(note_id: NoteId) -> Response:
    to = body(Move)
    if [to.session, to.position, to.steps].count(None) != 2:
        raise ThenqError("Give either a session, a position or steps.")
    if to.steps is not None:
        return _shown(queue.step(the_app(), note_id, to.steps))
    if to.position is not None:
        return _shown(queue.reorder(the_app(), note_id, to.position))
    return _shown(queue.move(the_app(), note_id, session_of(to.session)))


@routes.post("/notes/<note_id>/<any(send, resend):action>")
def arm(note_id: NoteId, action: str) -> Response:
    app, how = the_app(), body(Sending)
    again = action == "resend"
    note = send.arm(app, note_id, force=how.force, now=how.now, only=how.only, again=again, overrides=how.overrides)
    return answer(send.outcome(app, note_id, note_views.of)) if how.wait else _shown(note)


@routes.post("/notes/<note_id>/disarm")
def disarm(note_id: NoteId) -> Response:
    return _shown(queue.disarm(the_app(), note_id))


@routes.post("/notes/<note_id>/<any(done, delete):action>")
def close(note_id: NoteId, action: str) -> Response:
    return _shown(queue.close(the_app(), note_id, deleted=action == "delete"))


@routes.post("/notes/<note_id>/restore")
def restore(note_id: NoteId) -> Response:
    return _shown(queue.restore(the_app(), note_id))


@routes.get("/history")
def history() -> Response:
    listing = query(Listing)
    return answer(note_views.history(the_app(), listing.limit, listing.session))


@routes.get("/search")
def search() -> Response:
    listing = query(Listing)
    return answer(note_views.search(the_app(), listing.q, listing.limit))


@routes.get("/log")
def log() -> Response:
    listing = query(Listing)
    return answer(log_views.latest(the_app(), listing.limit, listing.session))


def _shown(note: Note) -> Response:
    return answer(note_views.of(the_app(), note))
