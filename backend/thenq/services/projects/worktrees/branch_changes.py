"""All that a worktree has changed against its parent branch, committed or not."""

from msgspec import Struct

from thenq.core.errors import ThenqError
from thenq.core.machines import Place
from thenq.services.app import App
from thenq.services.projects.worktrees.worktree_list import Repository
from thenq.services.review import diffs
from thenq.services.review.diffs import Changes
from thenq.system import git


class BranchChanges(Struct):
    # The worktree's own folder.
    path: Place
    branch: str | None
    parent: str
    changes: Changes


def of(app: App, folder: str) -> BranchChanges:
    """From the commit at which the two branches part, so that the parent's later work does not show as undone."""
    repository = Repository(folder)
    tree = repository.here
    parent = None if tree.is_main else repository.parent_of(tree)
    if parent is None or not tree.head:
        raise ThenqError(app.text("review.no_parent", path=tree.path))
    fork = git.run(repository.root, "merge-base", tree.head, repository.branches[parent], fine=(0, 1)).strip()
    changes = diffs.of_checkout(app, tree.path, fork or repository.branches[parent], folder)
    return BranchChanges(str(tree.path), tree.branch, parent, changes)
