"""Routes for notes, their conditions and results, and the files that they name."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from flask import Response, current_app, request, send_from_directory
from msgspec import Meta, Struct, json
from simple_websocket import ConnectionClosed

from thenq.core import times
from thenq.core.errors import ThenqError
from thenq.core.ids import NoteId, SessionId, is_shared_tab
from thenq.core.machines import machine_of
from thenq.core.notes.note import Note, session_of
from thenq.core.text import quoted_path
from thenq.core.time_format import iso
from thenq.server.site import Routes
from thenq.server.sockets import WebSocket
from thenq.services.app import App
from thenq.services.delivery import send
from thenq.services.notes import attachments, keys, pools, queue, results
from thenq.services.notes.conditions import Wanted
from thenq.services.notes.seats import PageKind, Seating, Seats
from thenq.services.views import note_views
from thenq.services.views.note_views import NoteView
from thenq.system import paths

routes, page_routes = Routes("notes"), Routes("attachments")


class NewNote(Struct, forbid_unknown_fields=True):
    text: str
    session: SessionId | None = None
    command: bool = False
    send: bool = False
    conditions: Wanted | None = None
    id: Annotated[NoteId, Meta(pattern=r"^[0-9a-f]{8,32}\Z")] | None = None
    key: str | None = None
    pool: str | None = None


class Edit(Struct, forbid_unknown_fields=True):
    text: str | None = None
    starred: bool | None = None


class Move(Struct, forbid_unknown_fields=True):
    session: SessionId | None = None
    position: int | None = None
    steps: int | None = None


class Destination(Struct):
    session: SessionId


class When(Struct):
    at: str


class Listing(Struct):
    q: Annotated[str, Meta(max_length=500)] = ""
    session: SessionId | None = None
    limit: Annotated[int, Meta(ge=0, le=10_000)] = 50


class ResultListing(Struct):
    session: SessionId | None = None
    unread: bool = False
    limit: Annotated[int, Meta(ge=0, le=1000)] = 50


class Read(Struct):
    notes: Annotated[list[NoteId], Meta(max_length=10_000)] = []
    # Also all unread results of this session, or with "*" of every session.
    session: SessionId | None = None


class FileName(Struct):
    name: str = ""


class FilePath(Struct):
    path: Annotated[str, Meta(max_length=4096)]


@routes.post("/notes")
def add(app: App, body: NewNote) -> NoteView:
    _, note = add_once(app, body)
    return note_views.of(app, send.arm(app, note.id) if body.send and note.session else note)


def add_once(app: App, body: NewNote) -> tuple[bool, Note]:
    """Whether it is new, and the note."""
    if body.id is not None and body.key is not None:
        raise ThenqError("The note has both an id and a key. Give either an id or a key.")
    session, note_id = session_of(body.session), body.id if body.key is None else keys.note_id_for(body.key)
    if body.send and session is None:
        queue.refuse_send(pooled=body.pool is not None)
    # Before the pool and the time are read: when a script tries again, they may no longer be valid.
    known = app.notes.find(note_id) if note_id else None
    if (note := known) is None:
        pool = body.pool if body.pool is None or machine_of(body.pool) else pools.root_of(body.pool)
        conditions = body.conditions.read() if body.conditions else None
        note = queue.add(
            app, body.text, session, command=body.command, note_id=note_id, conditions=conditions, pool=pool
        )
    if not is_shared_tab(note.tab):
        app.choices.use_tab(note.tab)
    return known is None, note


@routes.patch("/notes/<note_id>")
def edit(app: App, note_id: NoteId, body: Edit) -> NoteView:
    return note_views.of(app, queue.edit(app, note_id, text=body.text, starred=body.starred))


@routes.put("/notes/<note_id>/conditions")
def set_conditions(app: App, note_id: NoteId, body: Wanted) -> NoteView:
    return note_views.of(app, queue.set_conditions(app, note_id, body.read()))


@routes.get("/when")
def when(query: When) -> object:
    return {"at": iso(times.parse(query.at, time.time()))}


@routes.post("/notes/<note_id>/move")
def move(app: App, note_id: NoteId, body: Move) -> NoteView:
    if [body.session, body.position, body.steps].count(None) != 2:
        raise ThenqError("It is not clear where the note should go. Give either a session, a position or steps.")
    if body.steps is not None:
        return note_views.of(app, queue.step(app, note_id, body.steps))
    if body.position is not None:
        return note_views.of(app, queue.reorder(app, note_id, body.position))
    return note_views.of(app, queue.move(app, note_id, session_of(body.session)))


@routes.post("/notes/<note_id>/<any(done, delete):action>")
def close(app: App, note_id: NoteId, action: str) -> NoteView:
    return note_views.of(app, queue.close(app, note_id, deleted=action == "delete"))


@routes.post("/notes/<note_id>/restore")
def restore(app: App, note_id: NoteId) -> NoteView:
    return note_views.of(app, queue.restore(app, note_id))


@routes.post("/sessions/<session_id>/move-notes")
def move_all(app: App, session_id: SessionId, body: Destination) -> None:
    queue.move_all(app, app.sessions.get(session_id).id, session_of(body.session))


@routes.post("/sessions/<session_id>/close")
def close_tab(app: App, session_id: SessionId) -> None:
    queue.close_tab(app, session_id)


@routes.get("/history")
def history(app: App, query: Listing) -> list[NoteView]:
    return note_views.history(app, query.limit, query.session)


@routes.get("/timeline")
def timeline(app: App, query: Listing) -> list[NoteView]:
    return note_views.results(app, app.notes.timeline(query.limit, query.session))


@routes.get("/search")
def search(app: App, query: Listing) -> list[NoteView]:
    return note_views.search(app, query.q, query.limit)


@routes.get("/results")
def list_results(app: App, query: ResultListing) -> list[NoteView]:
    return note_views.results(app, results.latest(app, query.limit, query.session, only_unread=query.unread))


@routes.post("/results/read")
def mark_read(app: App, body: Read) -> None:
    unread = app.notes.unread(None if body.session == "*" else body.session) if body.session else []
    results.mark_read(app, [*body.notes, *(note.id for note in unread)])


@page_routes.get("/seat/<any(main, quick):kind>/<wanted>")
def seat(kind: PageKind, wanted: str, connection: WebSocket) -> None:
    """The page has a seat until this closes, and is told whenever a page comes or goes. It asks for its last one."""
    seats: Seats = current_app.extensions.setdefault("seats", Seats())

    def tell(seating: Seating) -> None:
        with suppress(ConnectionClosed, OSError):
            connection.send(json.encode(seating).decode())

    with seats.taken(kind, int(wanted) if re.fullmatch("[0-9]{1,15}", wanted) else None, tell):
        while True:
            connection.receive()


@page_routes.post("/images")
def save_image() -> object:
    return _attachment(attachments.save_image(request.get_data()))


@page_routes.get("/images/<name>")
def image(name: str) -> Response:
    return send_from_directory(attachments.image_folder(), name)


@page_routes.post("/files")
def save_file(query: FileName) -> object:
    return _attachment(attachments.save_file(query.name, request.get_data()))


@page_routes.post("/files/copy")
def copy_file(body: FilePath) -> object:
    return _attachment(attachments.keep_copy(paths.from_user(body.path)))


@page_routes.get("/thumbnail")
def thumbnail(query: FilePath) -> Response:
    png = attachments.thumbnail(paths.from_user(query.path))
    return Response(png, mimetype="image/png", headers={"Cache-Control": "private, max-age=300"})


@page_routes.get("/screenshot")
def screenshot(app: App) -> object:
    found = attachments.recent_screenshot(app.settings)
    return found and _attachment(found)


def _attachment(path: Path) -> dict[str, str]:
    return {"path": str(path), "quoted": quoted_path(str(path))}
