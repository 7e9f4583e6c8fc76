"""`thenq config check`: the errors in the settings that apply in a directory, and the keys that have no effect."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from thenq.agents import registry
from thenq.core.errors import ThenqError
from thenq.services.app import App
from thenq.services.projects import known_projects, presets
from thenq.services.sessions import project_settings
from thenq.store import project_files
from thenq.system import paths

_APPROVAL_KEYS = ("autoApproval", "auto_approve")


class Finding(Struct):
    status: Literal["ok", "warning", "error"]
    file: str
    message: str


def findings(app: App, directory: Path) -> list[Finding]:
    """Each file that exists has at least one."""
    resolved = project_settings.of(app, directory)
    by_file = {app.settings_file.path: list(_of_settings(app))}
    present = filter(os.path.lexists, project_settings.files_of(resolved.root))
    by_file |= {path: list(_of_file(path)) for path in present}
    found = [each for path, own in by_file.items() for each in own or [Finding("ok", str(path), str(path))]]
    found += [Finding("warning", str(resolved.root), each) for each in replace(resolved, problems=[]).warnings]
    default = resolved.values.default_preset
    known = [*(resolved.values.presets or {}), *(agent.id for agent in registry.BUILT_IN)]
    if default and presets.find_name(default, known) is None:
        found.append(Finding("warning", str(resolved.root), f"default_preset is {default!r}, which is no preset."))
    return found


def _of_settings(app: App) -> Iterator[Finding]:
    file = app.settings_file
    if file.problem:
        yield Finding("error", str(file.path), file.problem)
    yield from _ignored(file.path, file.unknown_keys)
    for key in app.settings.projects:
        if not key.startswith(("/", "~")) or not (path := paths.from_user(key)).is_dir():
            yield Finding("warning", str(file.path), f"projects: {key!r} is not the full path of a directory.")
        elif (root := project_settings.root_of(path)) != path.resolve():
            yield Finding("warning", str(file.path), f"projects: {key!r} has no effect. Name its repository, {root}.")
    for root in known_projects.roots(app):
        if not root.is_dir():
            yield Finding("warning", str(file.path), f"The project root {root} is not a directory.")


def _of_file(path: Path) -> Iterator[Finding]:
    try:
        project_files.read(path)
    except ThenqError as error:
        yield Finding("error", str(path), str(error))
    with contextlib.suppress(ThenqError):
        yield from _ignored(path, project_files.ignored_keys(path))


def _ignored(path: Path, keys: list[str]) -> Iterator[Finding]:
    if keys:
        # A key from a repository's JSON may hold a lone surrogate.
        message = f"{path} has keys that thenq ignores: {', '.join(keys)}.".encode(errors="replace").decode()
        if any(key.endswith(_APPROVAL_KEYS) for key in keys):
            message += " Only auto_approve, at the top of thenq's own settings, switches auto approval on."
        yield Finding("warning", str(path), message)
