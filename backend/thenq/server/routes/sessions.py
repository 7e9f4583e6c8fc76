"""Routes for sessions."""

from datetime import datetime
from typing import Annotated

from flask import Blueprint, Response
from msgspec import Meta, Struct

from thenq.core.ids import SessionId
from thenq.core.notes.note import session_of
from thenq.server.site import answer, body, the_app
from thenq.services.attention import stall_action, terminal
from thenq.services.delivery import agent_commands
from thenq.services.notes import queue
from thenq.services.sessions import transitions

routes = Blueprint("sessions", __name__, url_prefix="/api/sessions/<session_id>")


class Switch(Struct):
    on: bool


class Destination(Struct):
    session: SessionId


class Name(Struct):
    name: str


class Color(Struct):
    color: str


class Place(Struct):
    position: Annotated[int, Meta(ge=1, le=100_000)]


class Shown(Struct):
    since: datetime | None = None


@routes.post("/go-on")
def go_on(session_id: SessionId) -> Response:
    since = body(Shown).since
    stall = stall_action.go_on(the_app(), session_id, since.timestamp() if since else None)
    return answer({"cause": stall.cause, "action": stall.action, "note": stall.note})


@routes.post("/rename")
def rename(session_id: SessionId) -> Response:
    agent_commands.rename(the_app(), session_id, body(Name).name)
    return answer()


@routes.post("/recolor")
def recolor(session_id: SessionId) -> Response:
    agent_commands.recolor(the_app(), session_id, body(Color).color)
    return answer()


@routes.post("/position")
def position(session_id: SessionId) -> Response:
    agent_commands.move_tab(the_app(), session_id, body(Place).position)
    return answer()


@routes.post("/terminal")
def open_terminal(session_id: SessionId) -> Response:
    terminal.open_terminal(the_app(), session_id)
    return answer()


@routes.post("/auto")
def auto(session_id: SessionId) -> Response:
    app = the_app()
    app.choices.set_auto(app.sessions.get(session_id).first_cwd, body(Switch).on)
    return answer()


@routes.post("/not-a-question")
def not_a_question(session_id: SessionId) -> Response:
    transitions.mark_seen(the_app(), session_id, not_a_question=True)
    return answer()


@routes.post("/move-notes")
def move_notes(session_id: SessionId) -> Response:
    app = the_app()
    queue.move_all(app, app.sessions.get(session_id).id, session_of(body(Destination).session))
    return answer()


@routes.post("/close")
def close(session_id: SessionId) -> Response:
    queue.close_tab(the_app(), session_id)
    return answer()
