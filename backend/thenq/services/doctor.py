"""What is connected, what is not, and the step that fixes it."""

import shutil
from collections.abc import Iterator

from msgspec.structs import replace

from thenq.agents.base import Agent
from thenq.core.errors import ThenqError
from thenq.services import catalog, hooks
from thenq.services.app import App
from thenq.services.views import Check
from thenq.store.settings import SettingsFile
from thenq.system import display, paths, private_socket


def checks(app: App | None = None) -> list[Check]:
    results = [
        _running(),
        *_programs(),
        _settings(SettingsFile(paths.settings_file())),
        *_refused(),
        *_window(),
        *_catalogs(),
    ]
    try:
        app = app or App()
        return [*results, _database(app), *_agents(app)]
    except (ThenqError, OSError) as error:
        return [*results, Check("database", "error", str(error))]


def _running() -> Check:
    connection = private_socket.connect(1)
    if connection is None:
        return Check("app", "warning", "thenq is not running, so no note moves.", "thenq")
    connection.close()
    return Check("app", "ok", "thenq is running.")


def _programs() -> Iterator[Check]:
    for missing in (
        Check("curl", "error", "curl is not installed. Hooks need it."),
        Check("tmux", "warning", "tmux is not installed. Notes are typed through it."),
    ):
        path = shutil.which(missing.name)
        yield Check(missing.name, "ok", path) if path else missing


def _database(app: App) -> Check:
    ((verdict,),) = app.database.query("PRAGMA quick_check(1)")
    if verdict != "ok":
        return Check("database", "error", f"{paths.database_file()} is corrupt: {verdict}")
    return Check("database", "ok", str(paths.database_file()))


def _window() -> Iterator[Check]:
    try:
        if display.has_display():
            display.require_webview()
    except ThenqError as error:
        yield Check("window", "warning", str(error))


def _catalogs() -> Iterator[Check]:
    return (Check("language", "warning", fault) for fault in catalog.faults())


def _refused() -> Iterator[Check]:
    folder = paths.data_dir() / "refused"
    if any(folder.glob("*")):
        yield Check("queue", "warning", f"Some text from /queue could not become a note. It is kept in {folder}.")


def _settings(file: SettingsFile) -> Check:
    if file.problem:
        return Check("settings", "error", file.problem)
    if file.unknown_keys:
        return Check("settings", "warning", f"{file.path} has keys that thenq ignores: {', '.join(file.unknown_keys)}.")
    return Check("settings", "ok", str(file.path))


def _agents(app: App) -> Iterator[Check]:
    return (replace(_hooks(app, agent), label=agent.name) for agent in hooks.found_agents())


def _hooks(app: App, agent: Agent) -> Check:
    try:
        current, displaced = hooks.is_current(agent), hooks.displaced(agent)
        installed = hooks.is_installed(agent) and (paths.data_dir() / "hooks/forward.sh").exists()
    except (ThenqError, OSError) as error:
        return Check(agent.id, "error", str(error))
    if displaced and current:
        detail = f"{agent.name}: hooks are missing, because these files are your own: {', '.join(map(str, displaced))}."
        return Check(agent.id, "warning", f"{detail} Move them away, then install the hooks again.")
    if not (installed and current):
        detail = f"{agent.name}: hooks are {'out of date' if installed else 'not installed'}."
        return Check(agent.id, "warning", detail, f"thenq install-hooks --agent {agent.id}", fixable=True)
    if not app.sessions.any_hooked(agent.id):
        return Check(agent.id, "warning", f"{agent.name}: hooks are installed, never heard from. {agent.hook_advice}")
    return Check(agent.id, "ok", f"{agent.name}: hooks are installed and working.")
