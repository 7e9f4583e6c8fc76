"""Routes for the settings page and the first-run help."""

from typing import Any

from flask import Blueprint, Response
from msgspec import Struct

from thenq.server.site import answer, body, the_app
from thenq.services.setup import doctor, settings_page
from thenq.services.setup.hooks import install as hooks
from thenq.system import files, paths
from thenq.system.desktop import editor

routes = Blueprint("setup", __name__, url_prefix="/api")


class Change(Struct):
    key: str
    value: Any


@routes.get("/settings")
def settings() -> Response:
    return answer(settings_page.page(the_app()))


@routes.patch("/settings")
def change() -> Response:
    asked = body(Change)
    settings_page.change(the_app(), asked.key, asked.value)
    return answer()


@routes.post("/open/<any(settings, queue):name>")
def open_file(name: str) -> Response:
    path = paths.settings_file() if name == "settings" else paths.data_dir() / "QUEUE.md"
    if not path.exists():
        files.write_whole(path, b"")
    editor.open_text(path)
    return answer()


@routes.get("/checks")
def checks() -> Response:
    return answer(doctor.checks(the_app(), the_app().text))


@routes.post("/checks/<name>/fix")
def fix(name: str) -> Response:
    return answer({"lines": list(hooks.install(the_app().agents.named(name)))})
