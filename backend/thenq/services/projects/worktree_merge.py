"""Bringing a worktree's branch into another, by a merge or a rebase."""

import os
import shlex
from pathlib import Path

from thenq.core.errors import NotFoundError, ThenqError
from thenq.services import catalog
from thenq.services.app import App
from thenq.services.catalog import Text
from thenq.services.projects import project_settings, worktree_listing
from thenq.services.projects.project_views import Merged
from thenq.services.projects.worktree_listing import Repository
from thenq.system import git, git_worktrees
from thenq.system.git import SLOW_SECONDS
from thenq.system.git_worktrees import LOCAL, Tree

_NAMED_FILES = 10


def merge(
    app: App, path: Path | str, *, into: str | None = None, rebase: bool = False, text: Text = catalog.english
) -> Merged:
    """A rebase replays the branch on the target, and then moves the target up to it."""
    repository, source = worktree_listing.at(app, path)
    if source.branch is None:
        raise ThenqError(f"{source.path} has no branch checked out.")
    branch, name = source.branch, _target_name(repository, source, into)
    target = repository.tree_of(name)
    for tree in filter(None, (source, target)):
        if tree.in_progress:
            under_way = text("merge.under_way", operation=tree.in_progress, path=tree.path)
            raise ThenqError(f"{under_way} {_ways_on(tree, text)}")
    ahead, behind = git_worktrees.ahead_and_behind(repository.root, LOCAL + branch, LOCAL + name)
    if not ahead and not (rebase and behind):
        return Merged(True, text("merge.nothing_new", branch=branch, into=name) + _left_behind(source, text), [])
    if target:
        _require_clean(target, text, incoming=branch)
    elif behind and not rebase:
        raise ThenqError(text("merge.moved_on", into=name))

    settings = project_settings.of(app, repository.root)
    skipped = "".join(f"\n{warning}" for warning in settings.warnings)
    if rebase:
        _require_clean(source, text, incoming=name)
        if stopped := _attempt(source, text, "rebase", *(settings.values.rebase_args or ()), LOCAL + name):
            return stopped
    options = ("--ff-only",) if rebase else ("-m", f"Merge branch '{branch}'", *(settings.values.merge_args or ()))
    if target is None:
        git.run(repository.root, "fetch", "--quiet", ".", f"{LOCAL}{branch}:{LOCAL}{name}")
    elif stopped := _attempt(target, text, "merge", *options, LOCAL + branch):
        return stopped
    elif git_worktrees.ahead_and_behind(repository.root, LOCAL + branch, LOCAL + name)[0]:
        return Merged(True, text("merge.staged", branch=branch, path=target.path), [])
    done = text("merge.rebased" if rebase else "merge.merged", branch=branch, into=name)
    return Merged(True, done + _left_behind(source, text) + skipped, [])


def abort(app: App, path: Path | str, text: Text = catalog.english) -> Merged:
    """What has stopped in this worktree, or the merge of it that has stopped in another."""
    repository, tree = worktree_listing.at(app, path)
    merging = (each for each in repository.trees if each.in_progress == "merge")
    of_this = (each for each in merging if git_worktrees.commit_of(each.path, "MERGE_HEAD") == tree.head)
    stopped = tree if tree.in_progress else next(of_this, None)
    if stopped is None or (operation := stopped.in_progress) is None:
        raise ThenqError(f"No merge or rebase of {tree.branch or tree.path} is under way.")
    git.run(stopped.path, operation, "--abort", timeout=SLOW_SECONDS)
    return Merged(False, text("merge.aborted", operation=operation, path=stopped.path), [])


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


def _require_clean(tree: Tree, text: Text, *, incoming: str) -> None:
    """An abort could not bring uncommitted changes back, and git overwrites ignored files without a word."""
    if tree.git_dir is None:
        raise ThenqError(text("merge.folder_gone", branch=tree.branch, path=tree.path))
    if changed := [change.name for change in git_worktrees.changes(tree.path) if change.is_tracked]:
        raise ThenqError(text("merge.uncommitted", path=tree.path, files=_some(changed, text)))
    added = git.names(tree.path, "diff", "--name-only", "--no-renames", "--diff-filter=A", f"...{LOCAL}{incoming}")
    present = {name for name in added if os.path.lexists(tree.path / name)}
    if present and (in_the_way := present.difference(git.names(tree.path, "ls-files"))):
        listed = _some(sorted(in_the_way), text)
        raise ThenqError(text("merge.in_the_way", branch=incoming, path=tree.path, files=listed))


def _attempt(tree: Tree, text: Text, operation: str, *arguments: str) -> Merged | None:
    """None if it went through."""
    try:
        git.run(tree.path, operation, *arguments, timeout=SLOW_SECONDS)
    except git.GitError as error:
        conflicts = git.names(tree.path, "diff", "--name-only", "--diff-filter=U")
        if not conflicts and not tree.in_progress:
            raise
        key = "merge.conflicts" if conflicts else "merge.stopped"
        stopped = text(key, operation=operation, path=tree.path, files=_some(conflicts, text), cause=error)
        return Merged(False, f"{stopped}\n{_ways_on(tree, text)}", conflicts)
    return None


def _ways_on(tree: Tree, text: Text) -> str:
    # git keeps no record of a squash that is under way.
    undo = f"thenq worktree merge --abort {shlex.quote(str(tree.path))}" if tree.in_progress else "git reset --merge"
    return text("merge.finish_rebase" if tree.in_progress == "rebase" else "merge.finish_merge", undo=undo)


def _left_behind(source: Tree, text: Text) -> str:
    names = [change.name for change in git_worktrees.changes(source.path)] if source.git_dir else []
    return " " + text("merge.left_behind", files=_some(names, text)) if names else ""


def _some(names: list[str], text: Text) -> str:
    more = " " + text("results.more_files", count=len(names) - _NAMED_FILES) if len(names) > _NAMED_FILES else ""
    return ", ".join(names[:_NAMED_FILES]) + more
