"""Routes for sessions."""

from flask import Blueprint, Response
from msgspec import Struct

from thenq.core.note import session_of
from thenq.server.plumbing import answer, body, the_app
from thenq.services import progress, queue

routes = Blueprint("sessions", __name__, url_prefix="/api/sessions/<session_id>")


class Switch(Struct):
    on: bool


class Destination(Struct):
    session: str


@routes.post("/auto")
def auto(session_id: str) -> Response:
    app = the_app()
    app.choices.set_auto(app.sessions.get(session_id).cwd, body(Switch).on)
    return answer()


@routes.post("/not-a-question")
def not_a_question(session_id: str) -> Response:
    progress.lift_question(the_app(), session_id)
    return answer()


@routes.post("/move-notes")
def move_notes(session_id: str) -> Response:
    app = the_app()
    queue.move_waiting(app, app.sessions.get(session_id).id, session_of(body(Destination).session))
    return answer()


@routes.post("/close")
def close(session_id: str) -> Response:
    queue.close_tab(the_app(), session_id)
    return answer()
