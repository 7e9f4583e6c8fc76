"""The settings that hold in a directory, and trust in those that its repository brings."""

import contextlib
import hashlib
import json
import os
import shlex
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from thenq.core.errors import StaleError, ThenqError
from thenq.core.projects.project import ProjectSettings
from thenq.services.app import App
from thenq.store import project_files
from thenq.system import files, git, paths
from thenq.system.git import worktrees as git_worktrees

_TRUSTED = "trusted:"


class Offered(Struct, frozen=True):
    """What a repository's files would have thenq run."""

    lines: list[str]
    digest: str


class Resolved(Struct, frozen=True):
    root: Path
    values: ProjectSettings
    # What was skipped for want of trust.
    untrusted: Offered | None
    # Files that could not be read.
    problems: list[str]

    @property
    def trust_warning(self) -> str | None:
        if self.untrusted is None:
            return None
        listing = "".join(f"\n  {line}" for line in self.untrusted.lines)
        command = shlex.join(["thenq", "trust", str(self.root)])
        return f"These come from the repository, and are skipped until `{command}`:{listing}"

    @property
    def warnings(self) -> list[str]:
        return [*self.problems, self.trust_warning] if self.trust_warning else self.problems


def root_of(directory: Path | str) -> Path:
    """The main checkout, which all its worktrees share. Outside git, the directory itself."""
    checkout = git.checkout_of(directory)
    if checkout is None:
        return Path(os.path.realpath(directory))
    if not checkout.is_linked:
        return checkout.root
    if checkout.common_dir.name == ".git":
        return checkout.common_dir.parent
    with contextlib.suppress(ThenqError):
        if (trees := git_worktrees.trees(checkout.root))[0].is_bare:
            return git_worktrees.main_checkout(trees).path
    return checkout.root


def of(app: App, directory: Path | str) -> Resolved:
    """From the lowest: CCManager's global file, thenq's settings, the repository's files, the `projects` setting."""
    root, problems = root_of(directory), list[str]()
    values = _read([project_files.ccmanager_global_file()], problems).under(_global(app))
    own = _of_repository(root, problems)
    offered = _offered(own, root)
    trusted = offered is None or app.choices.recall(f"{_TRUSTED}{root}") == offered.digest
    values = values.under(own if trusted else _harmless(own, root))
    for chosen in _chosen_for(app, root):
        values = values.under(chosen)
    return Resolved(root, values, None if trusted else offered, problems)


def has_its_own(app: App, root: Path) -> bool:
    return bool(_chosen_for(app, root)) or any(map(os.path.lexists, files_of(root)[1:]))


def trust(app: App, directory: Path | str, digest: str | None = None) -> list[str]:
    """Returns what is trusted. With a `digest`, only if that is still what the files say."""
    root, problems = root_of(directory), list[str]()
    offered = _offered(_of_repository(root, problems), root)
    if problems:
        raise ThenqError(problems[0])
    if digest is not None and (offered is None or offered.digest != digest):
        raise StaleError("The repository's files have changed since they were shown, so nothing was trusted.")
    app.choices.remember(f"{_TRUSTED}{root}", offered.digest if offered else None)
    return offered.lines if offered else []


def distrust(app: App, directory: Path | str) -> None:
    app.choices.remember(f"{_TRUSTED}{root_of(directory)}", None)


def files_of(root: Path) -> list[Path]:
    return [project_files.ccmanager_global_file(), root / project_files.CCMANAGER_NAME, root / project_files.OWN_NAME]


def stamp(app: App, root: Path) -> object:
    """Differs once `of` may say something else. It opens no file and runs no git."""
    return app.settings, app.choices.recall(f"{_TRUSTED}{root}"), list(map(files.stamp, files_of(root)))


def _chosen_for(app: App, root: Path) -> list[ProjectSettings]:
    return [
        chosen
        for key, chosen in app.settings.projects.items()
        if key.startswith(("/", "~")) and "\0" not in key and Path(os.path.realpath(paths.from_user(key))) == root
    ]


def _global(app: App) -> ProjectSettings:
    names = set(ProjectSettings.__struct_fields__) & set(app.settings.__struct_fields__)
    # Only what the user has written, so that a default hides nothing below it, and a written `false` does.
    return ProjectSettings(**{name: getattr(app.settings, name) for name in names & app.settings_file.written.keys()})


def _of_repository(root: Path, problems: list[str]) -> ProjectSettings:
    return _read([root / project_files.CCMANAGER_NAME, root / project_files.OWN_NAME], problems)


def _read(sources: list[Path], problems: list[str]) -> ProjectSettings:
    values = ProjectSettings()
    for path in sources:
        try:
            values = values.under(project_files.read(path))
        except ThenqError as error:
            problems.append(str(error))
    return values


def _harmless(own: ProjectSettings, root: Path) -> ProjectSettings:
    """A link in the repository could lead a folder that seems to be inside it anywhere."""
    harmless = own.harmless()
    parent = (root / (harmless.worktree_directory or "any")).parent
    is_linked = os.path.realpath(parent) != os.path.normpath(parent)
    return replace(harmless, worktree_directory=None) if is_linked else harmless


def _offered(own: ProjectSettings, root: Path) -> Offered | None:
    fields, harmless = msgspec.to_builtins(own), msgspec.to_builtins(_harmless(own, root))
    fields |= {f"preset {name!a}": preset for name, preset in fields.pop("presets", {}).items()}
    fields |= {f"status hook {state}": command for state, command in fields.pop("status_hooks", {}).items()}
    # As ASCII JSON, so that no character can hide a part of a command from the one who reads it.
    lines = [f"{name}: {json.dumps(value)}" for name, value in fields.items() if name not in harmless]
    return Offered(lines, hashlib.sha256("\n".join(lines).encode()).hexdigest()) if lines else None
