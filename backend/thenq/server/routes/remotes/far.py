"""What a remote serves for the notes of the machine that connects to it."""

from flask import current_app, request

from thenq.core.ids import NoteId
from thenq.core.machines import machine_of
from thenq.server.site import Routes, decode
from thenq.server.sockets import Connection
from thenq.services.app import App
from thenq.services.notes.editing import Editors
from thenq.services.plans import records
from thenq.services.remotes import arrivals, files
from thenq.services.remotes.arrivals import Transfer
from thenq.services.views import note_views

link_routes = Routes("link_notes", "/link")


@link_routes.post("/notes")
def take(app: App, body: Transfer) -> object:
    return note_views.of(app, arrivals.take(app, body))


@link_routes.put("/files/<path:name>")
def store(name: str, query: files.Part) -> object:
    return files.store(name, query, request.get_data())


@link_routes.get("/has/<an_id>")
def has(app: App, an_id: NoteId) -> object:
    note = app.notes.find(an_id)
    return not machine_of(note.tab) if note else records.find(app, an_id) is not None


@link_routes.get("/editing/<note_id>")
def editing(connection: Connection, note_id: NoteId) -> None:
    """The edit is open for as long as this is. Its one message says that the edit was dropped."""
    editors: Editors = current_app.extensions["editors"]
    dropped = False
    editors.open(note_id)
    try:
        dropped = decode(connection.receive() or "", bool)
    finally:
        editors.close(note_id, dropped=dropped)
