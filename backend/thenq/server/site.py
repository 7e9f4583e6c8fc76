"""What the port and the private socket share: JSON in and out, and errors as sentences."""

from typing import TypeVar, cast

import msgspec
from flask import Flask, Response, current_app, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from thenq.core.errors import NotFoundError, StaleError, StorageError, ThenqError
from thenq.core.malformed import MALFORMED
from thenq.services.app import App

T = TypeVar("T")
MAX_BODY_BYTES = 32 << 20
_STATUSES = {NotFoundError: 404, StaleError: 409, StorageError: 507, OSError: 507}


def new_flask(app: App) -> Flask:
    flask = Flask("thenq", static_folder=None)
    flask.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    flask.extensions["thenq"] = app
    for kind in (ThenqError, OSError, HTTPException):
        flask.register_error_handler(kind, _failure)
    return flask


def the_app() -> App:
    return cast(App, current_app.extensions["thenq"])


def body(kind: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data() or b"{}", type=kind)
    except MALFORMED as error:
        raise ThenqError(f"The request is malformed: {error}.") from None


def query(kind: type[T]) -> T:
    try:
        return msgspec.convert(request.args.to_dict(), kind, strict=False)
    except msgspec.ValidationError as error:
        raise ThenqError(f"The query is malformed: {error}.") from None


def answer(value: object = None, status: int = 200) -> Response:
    return Response(msgspec.json.encode({} if value is None else value), status, mimetype="application/json")


def _failure(error: Exception) -> Response:
    if isinstance(error, RequestEntityTooLarge):
        return answer({"error": f"The request is too large: the limit is {MAX_BODY_BYTES >> 20} MB."}, 413)
    if isinstance(error, HTTPException):
        return answer({"error": error.description}, error.code or 500)
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
    return answer({"error": str(error)}, status)
