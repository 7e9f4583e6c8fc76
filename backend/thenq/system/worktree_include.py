"""`.worktreeinclude`: the ignored files that a new worktree needs."""

import os
import shutil
from pathlib import Path

from thenq.system import git

NAME = ".worktreeinclude"


def copy(source: Path, target: Path) -> list[str]:
    """Returns what went wrong."""
    if not (source / NAME).is_file():
        return []
    try:
        listed = git.names(source, "ls-files", "--others", "--ignored", f"--exclude-from={NAME}")
        ignored = _ignored(source, listed)
    except git.GitError as error:
        return [f"{NAME} was not used. {error}"]
    problems = []
    for name in ignored:
        try:
            _copy_one(source / name, target / name, target)
        except OSError as error:
            problems.append(f"{name} was not copied: {error.strerror or error}.")
    return problems


def _ignored(root: Path, names: list[str]) -> list[str]:
    # A name with a closing slash is another repository. "./" keeps a leading colon from being read as magic.
    asked = "".join(f"./{name}\0" for name in names if not name.endswith("/"))
    found = git.run(root, "check-ignore", "--stdin", "-z", stdin=asked, timeout=60, fine=(0, 1))
    return [name.removeprefix("./") for name in found.split("\0")[:-1]]


def _copy_one(original: Path, copy: Path, worktree: Path) -> None:
    if os.path.lexists(copy):
        return
    if not copy.parent.resolve().is_relative_to(worktree):
        raise OSError("on this branch, its folder is a link that leads out of the worktree")
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(original, copy, follow_symlinks=False)
