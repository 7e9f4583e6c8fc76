"""Routes of the private socket alone: hook calls, and the CLI's control of the app."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Annotated

from flask import Blueprint, Response, current_app, request
from msgspec import Meta, Struct

from thenq.core.errors import ThenqError
from thenq.core.ids import SessionId
from thenq.server.site import answer, body, query, the_app
from thenq.services import ingest
from thenq.services.notes import queue_command
from thenq.services.sessions import discovery
from thenq.system.install import installation
from thenq.system.process import private_socket

routes = Blueprint("private", __name__)
logger = logging.getLogger(__name__)


class Caller(Struct):
    pid: Annotated[int, Meta(gt=0, lt=2**31)]
    wait: bool = False


class Changed(Struct):
    tabs: list[SessionId | None]


@routes.post("/hook/<agent>/<event>")
def hook(agent: str, event: str) -> Response:
    payload = request.get_data()
    caller_left = partial(private_socket.caller_left, request.environ["werkzeug.socket"])
    # A call that has waited out its deadline is old news, and a note in the answer would reach nobody.
    if caller_left():
        return Response()
    try:
        caller = query(Caller)
        # The agent waits for this answer, and the threads that a change wakes would get in before it.
        with ExitStack() as news:
            if not caller.wait:
                news.enter_context(the_app().changes.postponed())
            output = ingest.hook_call(the_app(), agent, event, caller.pid, payload, caller_left, waits=caller.wait)
            return Response(output) if caller.wait else _followed_by(b"".join(output), news.pop_all())
    except ThenqError as error:
        logger.warning("%s", error)
        raise


def _followed_by(output: bytes, ending: ExitStack) -> Response:
    """Werkzeug skips `call_on_close` when the caller has hung up, but a generator's end always runs."""

    def parts() -> Iterator[bytes]:
        with ending:
            yield output

    return Response(parts(), headers={"Content-Length": str(len(output))})


@routes.post("/spool/<name>")
def parked(name: str) -> Response:
    return answer(queue_command.answer(the_app(), name))


@routes.post("/control/changed")
def changed() -> Response:
    app = the_app()
    app.reload_settings()
    for tab in body(Changed).tabs:
        app.changes.publish(tab)
    return answer()


@routes.post("/control/refresh")
def refresh() -> Response:
    discovery.catch_up(the_app())
    return answer()


@routes.post("/control/url")
def url() -> Response:
    return answer({"url": current_app.config["SIGN_IN_URL"]})


@routes.post("/control/started")
def started() -> Response:
    return answer(installation.Started(current_app.config["WITH_DESKTOP"], dict(os.environb)))


@routes.post("/control/quit")
def quit_app() -> Response:
    response = answer()
    response.call_on_close(the_app().stopping.set)
    return response
