"""Routes for the windows. The CLI raises them over the private socket; a page may only hide its own."""

from flask import Blueprint, Response, current_app
from msgspec import Struct

from thenq.core.errors import ThenqError
from thenq.core.ids import SessionId
from thenq.core.windows import WindowName, Windows
from thenq.server.site import answer, body, the_app
from thenq.system.threads import waiting

routes = Blueprint("window", __name__, url_prefix="/api/window")
control_routes = Blueprint("window_control", __name__, url_prefix="/control")
_DESKTOP_SECONDS = 10


class Named(Struct):
    window: WindowName


class Aim(Struct):
    tab: SessionId | None = None


@routes.post("/hide")
def hide() -> Response:
    name, windows = body(Named).window, the_app().window
    if windows is not None:
        windows.hide(name)
    return answer()


@control_routes.post("/show")
def show() -> Response:
    _windows().show(body(Aim).tab)
    return answer()


@control_routes.post("/toggle")
def toggle() -> Response:
    _windows().toggle()
    return answer()


@control_routes.post("/quick")
def quick() -> Response:
    _windows().quick(body(Aim).tab)
    return answer()


def _windows() -> Windows:
    app = the_app()
    # The desktop comes up a moment after the socket.
    windows = waiting.until(lambda: app.window, _DESKTOP_SECONDS if current_app.config["WITH_DESKTOP"] else 0)
    if windows is None:
        raise ThenqError("This thenq runs without a window. Open the address that `thenq url` prints.")
    return windows
