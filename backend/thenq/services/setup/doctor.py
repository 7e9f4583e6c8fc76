"""What is connected, what is not, and the step that fixes it."""

import shutil
from collections.abc import Iterator

from msgspec.structs import replace

from thenq.agents.base import Agent
from thenq.core.errors import ThenqError
from thenq.services.app import App
from thenq.services.setup import desktop_checks
from thenq.services.setup.backups import health
from thenq.services.setup.ccdo import ccdo_hooks
from thenq.services.setup.diagnostics import delivery_checks
from thenq.services.setup.hooks import install as hooks
from thenq.services.setup.setup_views import Check
from thenq.store import catalog
from thenq.store.catalog import Text
from thenq.store.settings.settings_file import SettingsFile
from thenq.system import paths
from thenq.system.desktop import display
from thenq.system.process import private_socket


def checks(app: App | None = None, text: Text = catalog.english) -> list[Check]:
    results = [
        _running(text),
        _curl(text),
        *delivery_checks.tmux_checks(text),
        _settings(SettingsFile(paths.settings_file()), text),
        *_refused(text),
        *_window(),
        *_catalogs(),
        *(Check("ccdo", "warning", warning) for warning in ccdo_hooks.warnings(text)),
    ]
    try:
        app = app or App()
        agents = [*_agents(app, text), *delivery_checks.agent_versions(text), *delivery_checks.sessions(app, text)]
        return [*results, _database(app, text), *health.checks(app, text), *agents, *desktop_checks.checks(app, text)]
    except (ThenqError, OSError) as error:
        return [*results, Check("database", "error", str(error)), *health.checks(None, text)]


def _running(text: Text) -> Check:
    connection = private_socket.connect(1)
    if connection is None:
        return Check("app", "warning", text("doctor.stopped"), "thenq")
    connection.close()
    return Check("app", "ok", text("doctor.running"))


def _curl(text: Text) -> Check:
    path = shutil.which("curl")
    return Check("curl", "ok", path) if path else Check("curl", "error", text("doctor.no_curl"))


def _database(app: App, text: Text) -> Check:
    with app.database.held_still():
        ((verdict,),) = app.database.query("PRAGMA quick_check(1)")
    if verdict != "ok":
        detail = text("doctor.corrupt", path=paths.database_file(), cause=verdict)
        return Check("database", "error", detail, "thenq quit; thenq backup restore")
    return Check("database", "ok", str(paths.database_file()))


def _window() -> Iterator[Check]:
    try:
        if display.has_display():
            display.require_webview()
    except ThenqError as error:
        yield Check("window", "warning", str(error))


def _catalogs() -> Iterator[Check]:
    return (Check("language", "warning", fault) for fault in catalog.faults())


def _refused(text: Text) -> Iterator[Check]:
    folder = paths.data_dir() / "refused"
    if any(folder.glob("*")):
        yield Check("queue", "warning", text("doctor.refused", path=folder))


def _settings(file: SettingsFile, text: Text) -> Check:
    if file.problem:
        return Check("settings", "error", file.problem)
    if file.unknown_keys:
        keys = ", ".join(file.unknown_keys)
        return Check("settings", "warning", text("doctor.unknown_keys", path=file.path, keys=keys))
    return Check("settings", "ok", str(file.path))


def _agents(app: App, text: Text) -> Iterator[Check]:
    return (replace(_hooks(app, agent, text), label=agent.name) for agent in hooks.found_agents())


def _hooks(app: App, agent: Agent, text: Text) -> Check:
    try:
        current, displaced = hooks.is_current(agent), hooks.displaced(agent)
        installed = hooks.is_installed(agent) and (paths.data_dir() / "hooks/forward.sh").exists()
    except (ThenqError, OSError) as error:
        return Check(agent.id, "error", str(error))
    if displaced and current:
        detail = text("doctor.hooks_displaced", agent=agent.name, files=", ".join(map(str, displaced)))
        return Check(agent.id, "warning", detail)
    if not (installed and current):
        detail = text("doctor.hooks_old" if installed else "doctor.hooks_missing", agent=agent.name)
        return Check(agent.id, "warning", detail, f"thenq install-hooks --agent {agent.id}", fixable=True)
    if not app.sessions.any_hooked(agent.id):
        return Check(agent.id, "warning", text("doctor.hooks_silent", agent=agent.name, advice=text(agent.hook_advice)))
    return Check(agent.id, "ok", text("doctor.hooks_working", agent=agent.name))
