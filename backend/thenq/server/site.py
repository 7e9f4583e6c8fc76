"""How a function becomes a route of the port or the private socket: JSON in and out, and errors as sentences."""

from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from typing import Any

import msgspec
from flask import Blueprint, Flask, Response, current_app, request
from simple_websocket import ConnectionClosed
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from thenq.core.errors import NotFoundError, StaleError, StorageError, ThenqError
from thenq.core.malformed import MALFORMED
from thenq.server.sockets import WebSocket
from thenq.services.app import App

View = Callable[..., object]
MAX_BODY_BYTES = 32 << 20
_STATUSES = {NotFoundError: 404, StaleError: 409, StorageError: 507, OSError: 507}


class Routes:
    """A route's function gets the parts of its path by name, and these if it has a parameter for them:

    `app`; `body` and `query`, decoded as their annotations say; and `connection`, which makes it a websocket.
    Its result is sent as JSON, unless it is a `Response`.
    """

    def __init__(self, name: str, prefix: str = "/api") -> None:
        self.blueprint = Blueprint(name, __name__, url_prefix=prefix)
        self.get, self.post = partial(self._route, "GET"), partial(self._route, "POST")
        self.put, self.patch = partial(self._route, "PUT"), partial(self._route, "PATCH")
        self.delete = partial(self._route, "DELETE")

    def _route(self, method: str, rule: str) -> Callable[[View], View]:
        def add(view: View) -> View:
            options = {"methods": [method], "websocket": "connection" in view.__annotations__}
            self.blueprint.route(rule, endpoint=view.__name__, **options)(lambda **parts: _call(view, parts))
            return view

        return add


def new_site(app: App, served: Iterable[Routes]) -> Flask:
    site = Flask("thenq", static_folder=None)
    site.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    site.extensions["thenq"] = app
    for kind in (ThenqError, OSError, HTTPException):
        site.register_error_handler(kind, _failure)
    for routes in served:
        site.register_blueprint(routes.blueprint)
    return site


def answer(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode({} if value is None else value), status, mimetype="application/json")


def decode(data: str | bytes, kind: Any, noun: str = "message") -> Any:
    try:
        return msgspec.json.decode(data, type=kind)
    except MALFORMED as error:
        raise ThenqError(f"The {noun} is malformed: {error}.") from None


def _call(view: View, arguments: dict[str, Any]) -> Response:
    wanted = view.__annotations__
    if "app" in wanted:
        arguments["app"] = current_app.extensions["thenq"]
    if "body" in wanted:
        arguments["body"] = decode(request.get_data() or b"{}", wanted["body"], "request")
    if "query" in wanted:
        try:
            arguments["query"] = msgspec.convert(request.args.to_dict(), wanted["query"], strict=False)
        except msgspec.ValidationError as error:
            raise ThenqError(f"The query is malformed: {error}.") from None
    if "connection" in wanted:
        with closing(WebSocket(request.environ)) as connection, suppress(ConnectionClosed, OSError):
            view(connection=connection, **arguments)
        return Response()
    result = view(**arguments)
    return result if isinstance(result, Response) else answer(result)


def _failure(error: Exception) -> Response:
    if isinstance(error, RequestEntityTooLarge):
        return answer({"error": f"The request is too large: the limit is {MAX_BODY_BYTES >> 20} MB."}, 413)
    if isinstance(error, HTTPException):
        return answer({"error": error.description}, error.code or 500)
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
    return answer({"error": str(error)}, status)
