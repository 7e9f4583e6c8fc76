"""Routes for starting, adopting and restoring sessions."""

from typing import Annotated

from flask import Blueprint, Response
from msgspec import Meta, Struct

from thenq.core.ids import SessionId
from thenq.server.routes.sessions import Switch
from thenq.server.site import answer, body, query, the_app
from thenq.services.projects import presets, projects
from thenq.services.projects.launch import new_session, restore
from thenq.services.sessions import discovery

routes = Blueprint("launch", __name__, url_prefix="/api")


class Place(Struct):
    path: str


class Chosen(Struct):
    sessions: Annotated[list[SessionId], Meta(max_length=1000)] | None = None
    environment: dict[str, str] | None = None


@routes.get("/launchpad")
def launchpad() -> Response:
    return answer(presets.launchpad(the_app(), projects.directory_of(query(Place).path)))


@routes.get("/conversations")
def conversations() -> Response:
    return answer(new_session.conversations(the_app(), query(Place).path))


@routes.post("/sessions")
def start() -> Response:
    return answer(new_session.start(the_app(), body(new_session.Wish)))


@routes.get("/restorable")
def restorable() -> Response:
    discovery.catch_up(the_app())
    return answer(restore.restorable(the_app()))


@routes.post("/restore")
def bring_back() -> Response:
    chosen = body(Chosen)
    return answer(restore.restore(the_app(), chosen.sessions, chosen.environment))


@routes.post("/restore/decline")
def decline() -> Response:
    restore.decline(the_app(), body(Chosen).sessions)
    return answer()


@routes.post("/sessions/<session_id>/disable")
def disable(session_id: SessionId) -> Response:
    restore.disable(the_app(), session_id, body(Switch).on)
    return answer()


@routes.post("/sessions/<session_id>/quit")
def quit_agent(session_id: SessionId) -> Response:
    restore.quit_agent(the_app(), session_id)
    return answer()
