"""The settings that apply in a directory, and the user's trust in those that come with its repository."""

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
from thenq.core.notes.verification import SkippedVerify
from thenq.core.projects.project_settings import ProjectSettings, Untrusted
from thenq.services.app import App
from thenq.store import project_files
from thenq.system import files, git, paths
from thenq.system.git import worktrees

_TRUSTED = "trusted:"


class Resolved(Struct, frozen=True):
    root: Path
    values: ProjectSettings
    # What was skipped, since the user has not trusted it.
    untrusted: Untrusted | None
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
    def skipped_verify(self) -> SkippedVerify | None:
        """Why the repository's own verify command, if it has one, is not in `values`."""
        if self.untrusted is not None and any(line.startswith("verify:") for line in self.untrusted.lines):
            return "untrusted"
        return "unreadable" if any(project_files.OWN_NAME in problem for problem in self.problems) else None

    @property
    def warnings(self) -> list[str]:
        return [*self.problems, self.trust_warning] if self.trust_warning else self.problems


def root_of(directory: Path | str) -> Path:
    """The main checkout, which all its worktrees share. Outside git, the directory itself."""
    checkout = git.checkout_of(directory) if git.root_above(directory) else None
    if checkout is None:
        return Path(os.path.realpath(directory))
    if not checkout.is_linked:
        return checkout.root
    if checkout.common_dir.name == ".git":
        return checkout.common_dir.parent
    with contextlib.suppress(ThenqError):
        if (trees := worktrees.trees(checkout.root))[0].is_bare:
            return worktrees.main_checkout(trees).path
    return checkout.root


def of(app: App, directory: Path | str) -> Resolved:
    """Later sources win: CCManager's global file, thenq's settings, the repository's files, the `projects` setting."""
    root, problems = root_of(directory), list[str]()
    values = _read([project_files.ccmanager_global_file()], problems).under(_global(app))
    own = _read(_repository_files(root), problems)
    risky = _needing_trust(own, root)
    trusted = risky is None or app.choices.recall(f"{_TRUSTED}{root}") == risky.digest
    values = values.under(own if trusted else _harmless(own, root))
    for entry in _project_entries(app, root):
        values = values.under(entry)
    return Resolved(root, values, None if trusted else risky, problems)


def has_own_settings(app: App, root: Path) -> bool:
    return bool(_project_entries(app, root)) or any(map(os.path.lexists, _repository_files(root)))


def trust(app: App, directory: Path | str, digest: str | None = None) -> list[str]:
    """Returns what is trusted. With a `digest`, only if that is still what the files say."""
    root, problems = root_of(directory), list[str]()
    risky = _needing_trust(_read(_repository_files(root), problems), root)
    if problems:
        raise ThenqError(problems[0])
    if digest is not None and (risky is None or risky.digest != digest):
        raise StaleError("The repository's files have changed since they were shown, so nothing was trusted.")
    app.choices.remember(f"{_TRUSTED}{root}", risky.digest if risky else None)
    return risky.lines if risky else []


def distrust(app: App, directory: Path | str) -> None:
    app.choices.remember(f"{_TRUSTED}{root_of(directory)}", None)


def files_of(root: Path) -> list[Path]:
    return [project_files.ccmanager_global_file(), *_repository_files(root)]


def stamp(app: App, root: Path) -> object:
    """Changes whenever the result of `of` may have. It opens no file and runs no git."""
    return app.settings, app.choices.recall(f"{_TRUSTED}{root}"), list(map(files.stamp, files_of(root)))


def _project_entries(app: App, root: Path) -> list[ProjectSettings]:
    return [
        entry
        for key, entry in app.settings.projects.items()
        if key.startswith(("/", "~")) and "\0" not in key and Path(os.path.realpath(paths.from_user(key))) == root
    ]


def _global(app: App) -> ProjectSettings:
    names = set(ProjectSettings.__struct_fields__) & set(app.settings.__struct_fields__)
    # Only what the user has written, so that a default hides nothing below it, and a written `false` does.
    return ProjectSettings(**{name: getattr(app.settings, name) for name in names & app.settings_file.written.keys()})


def _repository_files(root: Path) -> list[Path]:
    return [root / project_files.CCMANAGER_NAME, root / project_files.OWN_NAME]


def _read(sources: list[Path], problems: list[str]) -> ProjectSettings:
    values = ProjectSettings()
    for path in sources:
        try:
            values = values.under(project_files.read(path))
        except ThenqError as error:
            problems.append(str(error))
    return values


def _harmless(own: ProjectSettings, root: Path) -> ProjectSettings:
    """The part that needs no trust. A link in the repository could lead the folder of the worktrees anywhere."""
    harmless = own.harmless()
    parent = (root / (harmless.worktree_directory or "any")).parent
    is_linked = os.path.realpath(parent) != os.path.normpath(parent)
    return replace(harmless, worktree_directory=None) if is_linked else harmless


def _needing_trust(own: ProjectSettings, root: Path) -> Untrusted | None:
    fields, harmless = msgspec.to_builtins(own), msgspec.to_builtins(_harmless(own, root))
    fields |= {f"preset {name!a}": preset for name, preset in fields.pop("presets", {}).items()}
    fields |= {f"status hook {state}": command for state, command in fields.pop("status_hooks", {}).items()}
    # As ASCII JSON, so that no character can hide a part of a command from the one who reads it.
    lines = [f"{name}: {json.dumps(value)}" for name, value in fields.items() if name not in harmless]
    return Untrusted(lines, hashlib.sha256("\n".join(lines).encode()).hexdigest()) if lines else None
