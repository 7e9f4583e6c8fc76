"""Routes for the settings page and the first-run help."""

from typing import Any

from msgspec import Struct

from thenq.server.site import Routes
from thenq.services.app import App
from thenq.services.setup import settings_page
from thenq.services.setup.diagnostics import doctor
from thenq.services.setup.hooks import hook_setup
from thenq.system import files, paths
from thenq.system.desktop import editor

page_routes = Routes("setup")


class Change(Struct):
    key: str
    value: Any


@page_routes.get("/settings")
def settings(app: App) -> object:
    return settings_page.page(app)


@page_routes.patch("/settings")
def change(app: App, body: Change) -> None:
    settings_page.change(app, body.key, body.value)


@page_routes.post("/open/<any(settings, queue):name>")
def open_file(name: str) -> None:
    path = paths.settings_file() if name == "settings" else paths.data_dir() / "QUEUE.md"
    if not path.exists():
        files.write_whole(path, b"")
    editor.open_text(path)


@page_routes.get("/checks")
def checks(app: App) -> object:
    return doctor.checks(app, app.text)


@page_routes.post("/checks/<name>/fix")
def fix(app: App, name: str) -> object:
    return {"lines": list(hook_setup.install(app.agents.named(name)))}
