"""The files under a directory that changed between two moments.

Change times tell, so it serves where a note has no checkpoints.
"""

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from thenq.core.notes.note import ChangedFile
from thenq.system import git
from thenq.system.git import changes

MAX_WALKED = 20_000
_UNWALKED = {"node_modules", "__pycache__", "target", "venv"}


def between(directory: str, began: float, ended: float) -> list[ChangedFile]:
    checkout = git.checkout_of(directory)
    root = str(checkout.root) if checkout else directory
    found = []
    for path in sorted(set(_of_git(root, began) if checkout else itertools.islice(walked(root), MAX_WALKED))):
        with contextlib.suppress(OSError):
            try:
                deleted, changed_at = False, os.lstat(f"{root}/{path}").st_ctime
            except (FileNotFoundError, NotADirectoryError):
                # The folder that it was in bears the time.
                deleted, changed_at = True, next(up for up in Path(root, path).parents if up.exists()).stat().st_mtime
            if began <= changed_at <= ended:
                found.append(ChangedFile(git.fit(path), deleted))
    return found


def _of_git(root: str, began: float) -> Iterator[str]:
    if (link := Path(root, ".git")).is_file() and link.stat().st_mtime >= began:
        # The worktree was made meanwhile, so all its files have a new time.
        # git's times are whole seconds, so the commit that it began from could pass for a new one.
        base = [f"^{commit}" for commit in git.run(root, "log", "--walk-reflogs", "--format=%H").split()[-1:]]
        listed = ("--format=", "--name-only", "--no-renames", f"--since=@{int(began)}")
        committed = git.names(root, "log", *listed, "HEAD", *base)
        return iter([*changes.statuses(Path(root)), *committed])
    listing = git.run(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", timeout=60)
    # Before the first commit these have nothing to go by.
    with contextlib.suppress(git.GitError):
        removals = ("-z", "--name-only", "--no-renames", "--diff-filter=D")
        listing += git.run(root, "diff", "--cached", *removals)
        listing += git.run(root, "log", "--format=", "-n", "200", f"--since=@{int(began)}", *removals)
    return filter(None, listing.split("\0"))


def walked(root: str) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _UNWALKED]
        yield from (os.path.relpath(f"{folder}/{name}", root) for name in names)
