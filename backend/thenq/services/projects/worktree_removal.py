"""Removing a worktree, once the user has seen what would go with it."""

import filecmp
import hashlib
import os
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.services import catalog
from thenq.services.app import App
from thenq.services.catalog import Text
from thenq.services.projects import worktree_listing
from thenq.services.projects.project_views import Removal
from thenq.services.projects.worktree_listing import Repository
from thenq.system import git, git_worktrees
from thenq.system.git import SLOW_SECONDS
from thenq.system.git_worktrees import LOCAL, Tree

_NAMED_PER_KIND = 50


def remove(
    app: App,
    path: Path | str,
    *,
    delete_branch: bool = False,
    confirmation: str | None = None,
    text: Text = catalog.english,
) -> Removal:
    repository, tree = worktree_listing.at(app, path)
    _require_removable(repository, tree, text)
    changes = git_worktrees.changes(tree.path, ignored=True) if tree.git_dir else []
    uncommitted = [change.name for change in changes if change.code != "!!"]
    ignored = [change.name for change in changes if change.code == "!!"] + _overlooked(tree)
    kinds: dict[str, list[str]] = {
        "removal.uncommitted": uncommitted,
        "removal.ignored": [name for name in ignored if not _is_copy(tree.path / name, repository.root / name)],
        "removal.unmerged": _unmerged(repository, tree) if delete_branch or tree.branch is None else [],
        "removal.unfinished": [tree.in_progress] if tree.in_progress else [],
        "removal.submodule": _submodules(tree),
        "removal.session": [f"{session.agent_name} ({session.id})" for session in repository.sessions_in(app, tree)],
    }
    losses = [line for kind, names in kinds.items() for line in _lines(kind, names, text)]
    # A file that is edited after it was shown is not the one that the user gave up.
    seen = (tree.path, tree.head, delete_branch, kinds, [_version(tree.path / name) for name in uncommitted])
    expected = hashlib.sha256(ascii(seen).encode()).hexdigest()[:12]
    if losses and confirmation != expected:
        return Removal(False, losses, expected)
    force = ["--force"] if losses else []
    git.run(repository.root, "worktree", "remove", *force, "--", str(tree.path), timeout=SLOW_SECONDS)
    if delete_branch and tree.branch and tree.head:
        git.run(repository.root, "branch", "-D", "--", tree.branch)
    return Removal(True, losses, None)


def _require_removable(repository: Repository, tree: Tree, text: Text) -> None:
    if tree.is_main:
        raise ThenqError(f"{tree.path} is the main checkout, which cannot be removed.")
    if tree.is_locked:
        raise ThenqError(text("removal.locked", path=tree.path))
    for other in repository.trees:
        if other != tree and other.git_dir and other.path.is_relative_to(tree.path):
            raise ThenqError(text("removal.nested", path=other.path))


def _overlooked(tree: Tree) -> list[str]:
    """Tracked files whose changes git has been told not to see."""
    listed = git.names(tree.path, "ls-files", "-v") if tree.git_dir else []
    return [line[2:] for line in listed if line[0] in "hsS" and os.path.lexists(tree.path / line[2:])]


def _is_copy(path: Path, original: Path) -> bool:
    """Whether the main checkout has all that this holds."""
    try:
        if path.is_symlink():
            return path.readlink() == original.readlink()
        # A link to the worktree's own file would be left dangling.
        if path.samefile(original) and path.resolve() == original.resolve():
            return False
        if path.is_dir():
            return all(_is_copy(child, original / child.name) for child in path.iterdir())
        return filecmp.cmp(path, original, shallow=False)
    except (OSError, RecursionError):
        return False


def _unmerged(repository: Repository, tree: Tree) -> list[str]:
    """Those that neither its parent nor any other local branch has."""
    parent = repository.parent_of(tree)
    kept = [
        f"^{ref}"
        for name, ref in repository.branches.items()
        if name == parent or (ref.startswith(LOCAL) and name != tree.branch)
    ]
    # During a rebase, the branch and the checkout are at different commits.
    tips = list(filter(None, [tree.head, repository.branches.get(tree.branch or "")]))
    revisions = "".join(f"{revision}\n" for revision in tips + kept)
    listing = git.run(repository.root, "rev-list", "--oneline", "--stdin", stdin=revisions, timeout=60) if tips else ""
    return listing.split("\n")[:-1]


def _submodules(tree: Tree) -> list[str]:
    return sorted(path.name for path in tree.git_dir.glob("modules/*")) if tree.git_dir else []


def _lines(kind: str, names: list[str], text: Text) -> list[str]:
    more = [text("results.more_files", count=len(names) - _NAMED_PER_KIND)] if len(names) > _NAMED_PER_KIND else []
    return [text(kind, name=name if name.isprintable() else repr(name)) for name in names[:_NAMED_PER_KIND] + more]


def _version(path: Path) -> tuple[int, int] | None:
    try:
        status = path.lstat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
