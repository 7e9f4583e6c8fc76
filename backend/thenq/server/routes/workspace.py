"""Routes for what the user sees beside an agent: its files, its terminals and its TODO.md."""

from msgspec import Struct

from thenq.core.ids import SessionId
from thenq.server import terminal
from thenq.server.routes.delivery import armed_view
from thenq.server.site import Routes
from thenq.services.app import App
from thenq.services.views.note_views import NoteView
from thenq.services.workspace import code_diff, code_files, terminals
from thenq.services.workspace.terminals import Kind
from thenq.services.workspace.todo import confirmations, drafts, editor_saves, todo_sync
from thenq.services.workspace.workspace_views import CodeFile, Diff, FileForm, FileList, Todo
from thenq.system.tmux.view import History

routes, page_routes = Routes("todo", "/api/sessions/<session_id>/todo"), Routes("workspace", "")
page_routes.get("/ws/sessions/<session_id>/<any(agent, shell):kind>")(terminal.stream)


class Reading(Struct):
    path: str
    known: str | None = None


class Saving(Struct):
    path: str
    text: str
    version: str
    form: FileForm | None = None


class Sending(Struct):
    wait: bool = False


class Confirming(Struct):
    id: str


@page_routes.get("/api/sessions/<session_id>/files")
def list_files(app: App, session_id: SessionId) -> FileList:
    return code_files.listing(app.sessions.get(session_id))


@page_routes.get("/api/sessions/<session_id>/file")
def read(app: App, session_id: SessionId, query: Reading) -> CodeFile:
    return code_files.read(app, app.sessions.get(session_id), query.path, query.known)


@page_routes.put("/api/sessions/<session_id>/file")
def save(app: App, session_id: SessionId, body: Saving) -> CodeFile:
    return editor_saves.save(app, app.sessions.get(session_id), body.path, body.text, body.version, body.form)


@page_routes.get("/api/sessions/<session_id>/diff")
def diff(app: App, session_id: SessionId) -> Diff:
    return code_diff.diff(app.sessions.get(session_id))


@page_routes.get("/api/sessions/<session_id>/scrollback/<any(agent, shell):kind>")
def scrollback(app: App, session_id: SessionId, kind: Kind) -> History:
    return terminals.history(app, session_id, kind)


@routes.get("")
def show_draft(app: App, session_id: SessionId) -> Todo:
    todo_sync.try_sync(app, app.sessions.get(session_id).id)
    return drafts.view(app, session_id)


@routes.post("/wait")
def make_room(app: App, session_id: SessionId) -> Todo:
    drafts.add_wait(app, session_id)
    return drafts.view(app, session_id)


@routes.post("/send")
def send_draft(app: App, session_id: SessionId, body: Sending) -> NoteView:
    view = armed_view(app, drafts.send(app, session_id), wait=body.wait)
    # Or the file would change again just after the caller has gone back to it.
    todo_sync.try_sync(app, session_id)
    return view


@routes.post("/confirm")
def confirm(app: App, session_id: SessionId, body: Confirming) -> Todo:
    confirmations.confirm(app, session_id, body.id)
    return drafts.view(app, session_id)
