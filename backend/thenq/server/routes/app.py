"""Routes of the app itself: the page's files and state, and the private socket's hook calls and control."""

import contextlib
import logging
import os
from collections.abc import Iterator
from functools import partial
from typing import Annotated

import msgspec
from flask import Response, current_app, request, send_from_directory
from msgspec import Meta, Struct

from thenq.core.errors import ThenqError
from thenq.core.ids import NoteId, SessionId
from thenq.core.windows import WindowName, Windows
from thenq.server.feed import Feed
from thenq.server.link import FarEnd
from thenq.server.site import Routes, answer, decode
from thenq.server.sockets import WebSocket
from thenq.services import ingest
from thenq.services.app import App
from thenq.services.notes import queue_command
from thenq.services.remotes.edits import PageEdit
from thenq.services.remotes.machines import Machines
from thenq.services.remotes.sources import AllMachines
from thenq.services.sessions import discovery
from thenq.system import paths, threads
from thenq.system.install import installation
from thenq.system.process import private_socket

page_routes, private_routes = Routes("page", ""), Routes("private", "")
logger = logging.getLogger(__name__)
MAX_MEMORY_BYTES = 1 << 20
_MEMORY = "page."
_DESKTOP_SECONDS = 10


class Editing(Struct, tag="editing"):
    """None drops the edit that this page had open. Another note leaves it, as a closed socket does."""

    note: NoteId | None


class Window(Struct):
    window: WindowName


class Caller(Struct):
    pid: Annotated[int, Meta(gt=0, lt=2**31)]
    wait: bool = False


class Changed(Struct):
    tabs: list[SessionId | None]


class Tab(Struct):
    tab: SessionId | None = None


@page_routes.blueprint.get("/", defaults={"name": "index.html"})
@page_routes.blueprint.get("/assets/<path:name>")
def asset(name: str) -> Response:
    return send_from_directory(paths.shipped("web/dist"), name)


@page_routes.get("/api/state")
def state(app: App, machines: Machines) -> object:
    return AllMachines(app, machines).state()


@page_routes.get("/ws")
def live(app: App, machines: Machines, connection: WebSocket) -> None:
    """The page gets the tabs that change, and says which note it is editing."""
    edit = PageEdit(app, machines, current_app.extensions["editors"])
    feed = Feed(AllMachines(app, machines), connection)
    try:
        with (
            app.changes.subscribed(feed.mark),
            machines.changes.subscribed(feed.mark),
            machines.changes.subscribed(edit.follow),
            contextlib.suppress(ThenqError),
        ):
            feed.mark(None)
            while True:
                note = decode(connection.receive() or "", Editing).note
                edit.change_to(note, dropped=note is None)
    finally:
        feed.close()
        edit.change_to(None, dropped=False)


@page_routes.get("/api/catalog")
def catalog(app: App) -> object:
    return app.catalog


@page_routes.get("/api/memory")
def recall(app: App) -> object:
    return {key: msgspec.Raw(value) for key, value in app.choices.recall_all(_MEMORY).items()}


@page_routes.put("/api/memory/<key>")
def remember(app: App, key: str, body: object) -> None:
    if len(request.get_data()) + len(key) > MAX_MEMORY_BYTES:
        raise ThenqError("This is too large to keep: the limit is 1 MB. Shorten it.")
    app.choices.remember(_MEMORY + key, None if body is None else msgspec.json.encode(body).decode())


@page_routes.post("/api/window/hide")
def hide(app: App, body: Window) -> None:
    """A page may only hide a window. Raising one takes the private socket."""
    if (windows := app.window) is not None:
        windows.hide(body.window)


@private_routes.post("/hook/<agent>/<event>")
def hook(app: App, agent: str, event: str, query: Caller) -> Response:
    payload = request.get_data()
    caller_left = partial(private_socket.caller_left, request.environ["werkzeug.socket"])
    # A call that has timed out is stale, and a note in the answer would reach nobody.
    if caller_left():
        return Response()
    try:
        # The agent waits for this answer, so the threads that a change wakes are told only after it is sent.
        with contextlib.ExitStack() as changes:
            if not query.wait:
                changes.enter_context(app.changes.postponed())
            output = ingest.hook_call(app, agent, event, query.pid, payload, caller_left, waits=query.wait)
            return Response(output) if query.wait else _followed_by(b"".join(output), changes.pop_all())
    except ThenqError as error:
        logger.warning("%s", error)
        raise


def _followed_by(output: bytes, ending: contextlib.ExitStack) -> Response:
    """Werkzeug skips `call_on_close` when the caller has hung up, but a generator's end always runs."""

    def parts() -> Iterator[bytes]:
        with ending:
            yield output

    return Response(parts(), headers={"Content-Length": str(len(output))})


@private_routes.post("/spool/<name>")
def spooled(app: App, name: str) -> object:
    return queue_command.answer(app, name)


@private_routes.post("/control/changed")
def changed(app: App, body: Changed) -> None:
    app.reload_settings()
    for tab in body.tabs:
        app.changes.publish(tab)


@private_routes.post("/control/refresh")
def refresh(app: App) -> None:
    discovery.catch_up(app)


@private_routes.post("/control/link")
def link(app: App, machines: Machines) -> None:
    """From here on, the connection is the link to the machine whose ssh has run `thenq remote bridge`."""
    ends: set[FarEnd] = current_app.extensions["far_ends"]
    ends.add(end := FarEnd(app, current_app.extensions["link_site"](), request.environ["werkzeug.socket"]))
    try:
        end.serve(machines.run)
    finally:
        ends.discard(end)


@private_routes.post("/control/url")
def url() -> object:
    return {"url": current_app.config["SIGN_IN_URL"]}


@private_routes.post("/control/started")
def started() -> object:
    return installation.Started(current_app.config["WITH_DESKTOP"], dict(os.environb))


@private_routes.post("/control/quit")
def quit_app(app: App) -> Response:
    response = answer(None)
    response.call_on_close(app.stopping.set)
    return response


@private_routes.post("/control/show")
def show(app: App, body: Tab) -> None:
    _windows(app).show(body.tab)


@private_routes.post("/control/toggle")
def toggle(app: App) -> None:
    _windows(app).toggle()


@private_routes.post("/control/quick")
def quick(app: App, body: Tab) -> None:
    _windows(app).quick(body.tab)


def _windows(app: App) -> Windows:
    # The desktop comes up a moment after the socket.
    windows = threads.until(lambda: app.window, _DESKTOP_SECONDS if current_app.config["WITH_DESKTOP"] else 0)
    if windows is None:
        raise ThenqError("This thenq runs without a window. Open the address that `thenq url` prints.")
    return windows
