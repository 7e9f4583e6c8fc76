"""Bringing a worktree's branch into another, by a merge or a rebase."""

import os
import shlex
from pathlib import Path

from thenq.core.errors import NotFoundError, ThenqError
from thenq.services import project_settings, worktree_listing
from thenq.services.app import App
from thenq.services.project_views import Merged
from thenq.services.worktree_listing import Repository
from thenq.system import git, git_worktrees
from thenq.system.git_worktrees import LOCAL, SLOW_SECONDS, Tree

_NAMED_FILES = 10


def merge(app: App, path: Path | str, *, into: str | None = None, rebase: bool = False) -> Merged:
    """A rebase replays the branch on the target, and then moves the target up to it."""
    repository, source = worktree_listing.at(app, path)
    if source.branch is None:
        raise ThenqError(f"{source.path} has no branch checked out.")
    branch, name = source.branch, _target_name(repository, source, into)
    target = repository.tree_of(name)
    for tree in filter(None, (source, target)):
        if tree.in_progress:
            raise ThenqError(f"A {tree.in_progress} is already under way in {tree.path}. {_ways_on(tree)}")
    ahead, behind = git_worktrees.ahead_and_behind(repository.root, LOCAL + branch, LOCAL + name)
    if not ahead and not (rebase and behind):
        return Merged(True, f"{name} already has every commit of {branch}.{_left_behind(source)}", [])
    if target:
        _require_clean(target, incoming=branch)
    elif behind and not rebase:
        raise ThenqError(f"{name} has moved on and is checked out nowhere. Check it out first, or rebase.")

    settings = project_settings.of(app, repository.root)
    skipped = "".join(f"\n{warning}" for warning in settings.warnings)
    if rebase:
        _require_clean(source, incoming=name)
        if stopped := _attempt(source, "rebase", *(settings.values.rebase_args or ()), LOCAL + name):
            return stopped
    options = ("--ff-only",) if rebase else ("-m", f"Merge branch '{branch}'", *(settings.values.merge_args or ()))
    if target is None:
        git.run(repository.root, "fetch", "--quiet", ".", f"{LOCAL}{branch}:{LOCAL}{name}")
    elif stopped := _attempt(target, "merge", *options, LOCAL + branch):
        return stopped
    elif git_worktrees.ahead_and_behind(repository.root, LOCAL + branch, LOCAL + name)[0]:
        return Merged(True, f"The changes of {branch} are staged in {target.path}. Commit them there.", [])
    done = f"Rebased {branch} onto {name}, which now has its commits." if rebase else f"Merged {branch} into {name}."
    return Merged(True, done + _left_behind(source) + skipped, [])


def abort(app: App, path: Path | str) -> Merged:
    """What has stopped in this worktree, or the merge of it that has stopped in another."""
    repository, tree = worktree_listing.at(app, path)
    merging = (each for each in repository.trees if each.in_progress == "merge")
    of_this = (each for each in merging if git_worktrees.commit_of(each.path, "MERGE_HEAD") == tree.head)
    stopped = tree if tree.in_progress else next(of_this, None)
    if stopped is None or (operation := stopped.in_progress) is None:
        raise ThenqError(f"No merge or rebase of {tree.branch or tree.path} is under way.")
    git.run(stopped.path, operation, "--abort", timeout=SLOW_SECONDS)
    return Merged(False, f"The {operation} was aborted. {stopped.path} is as it was before.", [])


def _target_name(repository: Repository, source: Tree, into: str | None) -> str:
    name = into or repository.parent_of(source)
    if name is None:
        raise ThenqError(f"{source.branch} has no parent branch. Name the branch to merge it into.")
    if name in repository.branches and not repository.is_local(name):
        name = name.partition("/")[2]
    if not repository.is_local(name):
        raise NotFoundError(f"There is no local branch {name!r} to merge into.")
    if name == source.branch:
        raise ThenqError(f"{name} cannot be merged into itself.")
    return name


def _require_clean(tree: Tree, *, incoming: str) -> None:
    """An abort could not bring uncommitted changes back, and git overwrites ignored files without a word."""
    if tree.git_dir is None:
        raise ThenqError(f"The folder of {tree.branch}, {tree.path}, is gone. Remove that worktree first.")
    if changed := [change.name for change in git_worktrees.changes(tree.path) if change.is_tracked]:
        raise ThenqError(f"{tree.path} has uncommitted changes: {_some(changed)}. Commit or stash them first.")
    added = git_worktrees.names(
        tree.path, "diff", "--name-only", "--no-renames", "--diff-filter=A", f"...{LOCAL}{incoming}"
    )
    present = {name for name in added if os.path.lexists(tree.path / name)}
    if present and (in_the_way := present.difference(git_worktrees.names(tree.path, "ls-files"))):
        listed = _some(sorted(in_the_way))
        raise ThenqError(f"{incoming} would overwrite files in {tree.path} that git does not track: {listed}.")


def _attempt(tree: Tree, operation: str, *arguments: str) -> Merged | None:
    """None if it went through."""
    try:
        git.run(tree.path, operation, *arguments, timeout=SLOW_SECONDS)
    except git.GitError as error:
        conflicts = git_worktrees.names(tree.path, "diff", "--name-only", "--diff-filter=U")
        if not conflicts and not tree.in_progress:
            raise
        cause = f" on conflicts in {_some(conflicts)}." if conflicts else f". {error}"
        return Merged(False, f"The {operation} has stopped in {tree.path}{cause}\n{_ways_on(tree)}", conflicts)
    return None


def _ways_on(tree: Tree) -> str:
    finish = "git rebase --continue" if tree.in_progress == "rebase" else "git commit"
    again = ", then merge again" if tree.in_progress == "rebase" else ""
    # git keeps no record of a squash that is under way.
    undo = f"thenq worktree merge --abort {shlex.quote(str(tree.path))}" if tree.in_progress else "git reset --merge"
    return f"To finish it, fix the files there, `git add` them and run `{finish}`{again}. To undo it: `{undo}`"


def _left_behind(source: Tree) -> str:
    names = [change.name for change in git_worktrees.changes(source.path)] if source.git_dir else []
    return f" Not committed, and so not included: {_some(names)}." if names else ""


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED_FILES} more" if len(names) > _NAMED_FILES else ""
    return ", ".join(names[:_NAMED_FILES]) + more
