"""The settings that hold in a directory, and trust in those that its repository brings."""

import hashlib
import json
from pathlib import Path

import msgspec
from msgspec import Struct

from thenq.core.errors import StaleError, ThenqError
from thenq.core.project import ProjectSettings
from thenq.services.app import App
from thenq.store import project_files
from thenq.system import git, paths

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
    def warnings(self) -> list[str]:
        if self.untrusted is None:
            return self.problems
        listing = "".join(f"\n  {line}" for line in self.untrusted.lines)
        return [
            *self.problems,
            f"These come from the repository, and are skipped until `thenq trust {self.root}`:{listing}",
        ]


def root_of(directory: Path | str) -> Path:
    """The main checkout, which all its worktrees share. Outside git, the directory itself."""
    checkout = git.checkout_of(directory)
    if checkout is None:
        return Path(directory).resolve()
    return checkout.common_dir.parent if checkout.is_linked and checkout.common_dir.name == ".git" else checkout.root


def of(app: App, directory: Path | str) -> Resolved:
    """From the lowest: CCManager's global file, thenq's settings, the repository's files, the `projects` setting."""
    root, problems = root_of(directory), list[str]()
    values = _read([project_files.ccmanager_global_file()], problems).under(_global(app))
    own = _of_repository(root, problems)
    offered = _offered(own)
    trusted = offered is None or app.choices.recall(f"{_TRUSTED}{root}") == offered.digest
    values = values.under(own if trusted else own.harmless())
    for key, chosen in app.settings.projects.items():
        if paths.from_user(key).resolve() == root:
            values = values.under(chosen)
    return Resolved(root, values, None if trusted else offered, problems)


def trust(app: App, directory: Path | str, digest: str | None = None) -> list[str]:
    """Returns what is trusted. With a `digest`, only if that is still what the files say."""
    root, problems = root_of(directory), list[str]()
    offered = _offered(_of_repository(root, problems))
    if problems:
        raise ThenqError(problems[0])
    if digest is not None and (offered is None or offered.digest != digest):
        raise StaleError("The repository's files have changed since they were shown, so nothing was trusted.")
    app.choices.remember(f"{_TRUSTED}{root}", offered.digest if offered else None)
    return offered.lines if offered else []


def _global(app: App) -> ProjectSettings:
    names = set(ProjectSettings.__struct_fields__) & set(app.settings.__struct_fields__)
    return ProjectSettings(**{name: getattr(app.settings, name) or None for name in names})


def _of_repository(root: Path, problems: list[str]) -> ProjectSettings:
    return _read([root / project_files.CCMANAGER_NAME, root / project_files.OWN_NAME], problems)


def _read(files: list[Path], problems: list[str]) -> ProjectSettings:
    values = ProjectSettings()
    for path in files:
        try:
            values = values.under(project_files.read(path))
        except ThenqError as error:
            problems.append(str(error))
    return values


def _offered(own: ProjectSettings) -> Offered | None:
    fields, harmless = msgspec.to_builtins(own), msgspec.to_builtins(own.harmless())
    fields |= {f"preset {name!a}": preset for name, preset in fields.pop("presets", {}).items()}
    # As ASCII JSON, so that no character can hide a part of a command from the one who reads it.
    lines = [f"{name}: {json.dumps(value)}" for name, value in fields.items() if name not in harmless]
    return Offered(lines, hashlib.sha256("\n".join(lines).encode()).hexdigest()) if lines else None
