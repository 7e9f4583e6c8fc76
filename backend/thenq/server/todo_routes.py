"""Routes for TODO.md."""

from flask import Blueprint, Response
from msgspec import Struct

from thenq.core.ids import SessionId
from thenq.server.site import answer, body, the_app
from thenq.services.delivery import send
from thenq.services.views import note_views
from thenq.services.workspace.todo import drafts as todo_drafts
from thenq.services.workspace.todo import sync as todo_sync
from thenq.services.workspace.todo import trust as todo_trust

routes = Blueprint("todo", __name__, url_prefix="/api/sessions/<session_id>")


class Sending(Struct):
    wait: bool = False


class Confirming(Struct):
    id: str


@routes.get("/todo")
def show(session_id: SessionId) -> Response:
    todo_sync.try_sync(the_app(), the_app().sessions.get(session_id).id)
    return answer(todo_drafts.view(the_app(), session_id))


@routes.post("/todo/wait")
def make_room(session_id: SessionId) -> Response:
    todo_drafts.make_room(the_app(), session_id)
    return answer(todo_drafts.view(the_app(), session_id))


@routes.post("/todo/send")
def send_draft(session_id: SessionId) -> Response:
    app, how = the_app(), body(Sending)
    note = todo_drafts.send(app, session_id)
    shown = send.outcome(app, note.id, note_views.of) if how.wait else note_views.of(app, note)
    # Or the file would change again just after the caller has gone back to it.
    todo_sync.try_sync(app, session_id)
    return answer(shown)


@routes.post("/todo/confirm")
def confirm(session_id: SessionId) -> Response:
    todo_trust.confirm(the_app(), session_id, body(Confirming).id)
    return answer(todo_drafts.view(the_app(), session_id))
