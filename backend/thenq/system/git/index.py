"""A checkout's index, and scratch copies of it that leave the real one alone."""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from thenq.system import git
from thenq.system.git import SLOW_SECONDS

SUBMODULE_MODE = "160000"


class Entry(Struct, frozen=True):
    # As in `git ls-files -v`.
    tag: str
    mode: str
    blob: str
    # Other than "0" in a conflict.
    stage: str
    name: str

    @property
    def is_submodule(self) -> bool:
        return self.mode == SUBMODULE_MODE


def entries(root: Path) -> list[Entry]:
    # Spaces part the fields, and a tab comes before the name.
    return [Entry(*re.split("[ \t]", line, maxsplit=4)) for line in git.exact_names(root, "ls-files", "--stage", "-v")]


def hidden_edits(root: Path) -> list[str]:
    """The changed files that git has been told not to look at, with assume-unchanged or skip-worktree."""
    marked = [each for each in entries(root) if each.tag in "hsS" and os.path.lexists(root / each.name)]
    if not marked:
        return []
    with _scratch(root, marked) as env:
        git.run(root, "update-index", "-q", "--refresh", env=env, timeout=SLOW_SECONDS)
        return git.exact_names(root, "diff-files", "--name-only", env=env)


def snapshot(root: Path, changed: Iterable[str]) -> tuple[str, str]:
    """Two trees: what is staged, and that with these files as they are now. A conflict counts as its file."""
    index = entries(root)
    with _scratch(root, [each for each in index if each.stage == "0"]) as env:
        stage(root, {each.name for each in index if each.stage != "0"}, env)
        staged = git.run(root, "write-tree", env=env, timeout=SLOW_SECONDS).strip()
        stage(root, set(changed) - {each.name for each in index if each.is_submodule}, env)
        return staged, git.run(root, "write-tree", env=env, timeout=SLOW_SECONDS).strip()


def stage(root: Path, names: set[str], env: dict[str, str] | None = None) -> None:
    """Whether they are ignored or not. One that is no longer a file is taken out."""
    present = {name for name in names if _is_file_or_link(root / name)}
    git.exact_names(root, "update-index", "--force-remove", "--stdin", stdin=git.as_input(names - present), env=env)
    git.exact_names(root, "update-index", "--add", "--replace", "--stdin", stdin=git.as_input(present), env=env)


def _is_file_or_link(path: Path) -> bool:
    """git does not follow a link that has taken the place of a folder."""
    return (path.is_symlink() or path.is_file()) and Path(os.path.realpath(path.parent)) == path.parent


@contextlib.contextmanager
def _scratch(root: Path, content: list[Entry]) -> Iterator[dict[str, str]]:
    """The environment for an index of these entries, without their marks."""
    with tempfile.TemporaryDirectory(prefix="thenq-index-") as folder:
        env = {"GIT_INDEX_FILE": f"{folder}/index"}
        # With this setting, git would mark every entry again.
        env |= {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.ignoreStat", "GIT_CONFIG_VALUE_0": "false"}
        listing = git.as_input(f"{each.mode} {each.blob}\t{each.name}" for each in content)
        git.exact_names(root, "update-index", "--index-info", stdin=listing, env=env)
        yield env
