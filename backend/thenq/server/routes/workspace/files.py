"""Routes for the files of a session's project."""

from flask import Blueprint, Response
from msgspec import Struct

from thenq.core.ids import SessionId
from thenq.server.site import answer, body, query, the_app
from thenq.services.workspace import code_diff, code_files
from thenq.services.workspace.todo import saves as todo_saves
from thenq.services.workspace.workspace_views import FileForm

routes = Blueprint("file", __name__, url_prefix="/api/sessions/<session_id>")


class Wanted(Struct):
    path: str
    known: str | None = None


class Saving(Struct):
    path: str
    text: str
    version: str
    form: FileForm | None = None


@routes.get("/files")
def listing(session_id: SessionId) -> Response:
    return answer(code_files.listing(the_app().sessions.get(session_id)))


@routes.get("/file")
def read(session_id: SessionId) -> Response:
    app, asked = the_app(), query(Wanted)
    return answer(code_files.read(app, app.sessions.get(session_id), asked.path, asked.known))


@routes.put("/file")
def save(session_id: SessionId) -> Response:
    app, asked = the_app(), body(Saving)
    session = app.sessions.get(session_id)
    return answer(todo_saves.save(app, session, asked.path, asked.text, asked.version, asked.form))


@routes.get("/diff")
def diff(session_id: SessionId) -> Response:
    return answer(code_diff.diff(the_app().sessions.get(session_id)))
