"""The page, its strings, and what it wants kept."""

import msgspec
from flask import Blueprint, Response, request, send_from_directory

from thenq.core.errors import ThenqError
from thenq.server.site import answer, body, the_app
from thenq.services.views import state_view
from thenq.system import paths

routes = Blueprint("page", __name__)
MAX_MEMORY_BYTES = 1 << 20
_MEMORY = "page."


@routes.get("/", defaults={"name": "index.html"})
@routes.get("/assets/<path:name>")
def asset(name: str) -> Response:
    return send_from_directory(paths.shipped("web/dist"), name)


@routes.get("/api/state")
def state() -> Response:
    return answer(state_view.of(the_app()))


@routes.get("/api/catalog")
def catalog() -> Response:
    return answer(the_app().catalog)


@routes.get("/api/memory")
def recall() -> Response:
    return answer({key: msgspec.Raw(value) for key, value in the_app().choices.recall_all(_MEMORY).items()})


@routes.put("/api/memory/<key>")
def remember(key: str) -> Response:
    if len(request.get_data()) + len(key) > MAX_MEMORY_BYTES:
        raise ThenqError("This is too large to keep: the limit is 1 MB.")
    value = body(object)
    the_app().choices.remember(_MEMORY + key, None if value is None else msgspec.json.encode(value).decode())
    return answer()
