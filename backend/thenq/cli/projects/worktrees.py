"""Commands about worktrees. They need no running app."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import click

from thenq.cli import client, terminal
from thenq.cli.command import Group
from thenq.cli.output import emit, table, warn
from thenq.cli.store import Folder, open_app
from thenq.core.errors import ThenqError
from thenq.core.text import printable
from thenq.services.app import App
from thenq.services.projects.project_views import Worktree
from thenq.services.projects.worktrees import aborts, creation, merges, removal, worktree_list
from thenq.services.sessions import discovery

commands = Group()
in_project = click.option(
    "--project", "-C", metavar="DIR", type=Folder(), default=".", help="The repository. Default: the one you are in."
)


def worktree_argument(*, required: bool) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """No branch begins with ~, and a shell does not expand the one in `box:~/dir`."""
    metavar = "WORKTREE" if required else "[WORKTREE]"
    return click.argument("name", metavar=metavar, required=required, type=os.path.expanduser)


@commands.group()
def worktree() -> None:
    """List, add, merge and remove git worktrees."""


@worktree.command("list")
@in_project
def list_worktrees(project: Path, as_json: bool) -> None:
    """List the worktrees, each with its lines changed and its commits ahead of and behind its parent."""
    found = worktree_list.listed(_with_sessions(), project).worktrees
    emit(found, as_json, lambda: table(map(_row, found)))


@worktree.command()
@click.argument("branch")
@click.option("--base", metavar="REF", help="Where a new branch starts. Default: the commit you are on.")
@click.option(
    "--copy-conversations/--no-copy-conversations", default=None, help="Let it resume this checkout's conversations."
)
@in_project
def add(app: App, branch: str, base: str | None, copy_conversations: bool | None, project: Path, as_json: bool) -> None:
    """Make a worktree for a new, local or remote branch, and print its folder."""
    made = creation.create(app, project, branch, base=base, copy_conversations=copy_conversations)
    warn(*made.warnings)
    emit(made, as_json, lambda: [made.path])


@worktree.command("merge")
@worktree_argument(required=False)
@click.option("--into", metavar="BRANCH", help="Default: its parent branch.")
@click.option("--rebase", is_flag=True, help="Replay its commits on that branch, in place of a merge commit.")
@click.option(
    "--abort", "undo", is_flag=True, help="Undo a merge or rebase that has stopped, and keep the work done since."
)
@in_project
def merge_into(
    app: App, name: str | None, into: str | None, rebase: bool, undo: bool, project: Path, as_json: bool
) -> None:
    """Merge a worktree's branch into its parent. WORKTREE is a branch or a folder, by default this one."""
    path = worktree_list.folder_named(project, name)
    if undo and not as_json and (found := aborts.preview(app, path)).losses:
        heading = f"Aborting the {found.operation} takes this out of {found.path}, and keeps a copy:"
        about = "\n  ".join([heading, *found.losses])
        if not terminal.can_ask():
            click.echo(printable(about), err=True)
        elif not terminal.confirm("Abort it?", about):
            raise click.Abort
    result = aborts.abort(app, path) if undo else merges.merge(app, path, into=into, rebase=rebase)
    emit(result, as_json, result.message.splitlines)
    if not (result.merged or undo):
        sys.exit(1)


@worktree.command()
@worktree_argument(required=True)
@click.option("--delete-branch", is_flag=True, help="Delete its branch too.")
@click.option("--confirm", metavar="CODE", help="Discard what an earlier call named along with this code.")
@in_project
def remove(name: str, delete_branch: bool, confirm: str | None, project: Path, as_json: bool) -> None:
    """Remove a worktree. If anything would be lost, name it and ask first."""
    app, path = _with_sessions(), worktree_list.folder_named(project, name)
    # So that a folder that is gone can be traced to its repository.
    if not path.exists():
        worktree_list.listed(app, project)
    result = removal.remove(app, path, delete_branch=delete_branch, confirmation=confirm)
    while not result.removed and not as_json:
        about = "\n  ".join([f"Removing {path} would discard:", *result.losses])
        if not terminal.can_ask():
            click.echo(printable(about), err=True)
            raise ThenqError(
                "Nothing was removed. To discard exactly this, add: --confirm {code}", code=result.confirmation
            )
        if not terminal.confirm("Discard this?", about, exactly=result.confirmation or ""):
            raise click.Abort
        result = removal.remove(app, path, delete_branch=delete_branch, confirmation=result.confirmation)
    emit(result, as_json, lambda: [f"removed: {path}"])
    if not result.removed:
        sys.exit(1)


def _with_sessions() -> App:
    app = open_app()
    if not client.refresh():
        discovery.search(app)
    return app


def _row(each: Worktree) -> list[str]:
    remarks = [
        "folder is gone" if each.missing else "",
        f"{each.in_progress} under way" if each.in_progress else "",
        f"{each.uncommitted} uncommitted" if each.uncommitted else "",
        f"{len(each.sessions)} running" if each.sessions else "",
    ]
    return [
        each.branch or "(no branch)",
        f"+{each.lines_added} -{each.lines_removed}",
        "" if each.ahead is None else f"{each.ahead} ahead, {each.behind} behind {each.parent}",
        each.path,
        ", ".join(filter(None, remarks)),
    ]
