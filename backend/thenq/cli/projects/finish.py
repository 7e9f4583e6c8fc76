"""`thenq finish`. It needs no running app."""

import contextlib
import os
import signal
import sys
from functools import partial
from pathlib import Path

import click

from thenq.cli import terminal
from thenq.cli.command import Group
from thenq.cli.output import emit, warn
from thenq.cli.projects.worktrees import in_project, worktree_argument
from thenq.cli.store import catch_up
from thenq.core.errors import ThenqError
from thenq.core.text import printable
from thenq.services.app import App
from thenq.services.projects.finish import finishing, intents
from thenq.services.projects.project_views import Finish, FinishStep
from thenq.services.projects.worktrees import file_lists
from thenq.store.catalog import english

commands = Group()


@commands.command()
@worktree_argument(required=False)
@click.option("--pr", is_flag=True, help="Push and open a pull request with gh, in place of the merge.")
@click.option("--message", "-m", metavar="TEXT", help="For the commit and the pull request. Default: from the notes.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@in_project
def finish(app: App, name: str | None, pr: bool, message: str | None, yes: bool, project: Path, as_json: bool) -> None:
    """Commit a worktree, verify the merged result, merge it, remove it and close its tab.

    WORKTREE is a branch or a folder, by default this one. It stops at the first failure, and can be run again.
    """

    look = partial(catch_up, app)

    def on_step(step: FinishStep) -> None:
        if step.name == "remove":
            # This may be the shell of the tab that is about to close.
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
        if not as_json:
            with contextlib.suppress(OSError):
                _show(step)

    path, here = finishing.folder_named(app, project, name), Path.cwd()
    earlier = finishing.departed(app, path)
    was_finished = earlier is not None and earlier.report.finished
    if terminal.can_ask() and not yes and earlier is None:
        look()
        message = _ask(app, path, message, pr=pr)
    if here.is_relative_to(path):
        os.chdir(path.parent)
    report = finishing.finish(app, finishing.Request(path=path, pr=pr, message=message, look=look, on_step=on_step))
    emit(report, as_json, lambda: [f"{report.branch} was finished before."] if was_finished else [])
    if not report.finished:
        _explain(report)
        sys.exit(1)
    if here.is_relative_to(path):
        warn("the folder that you were in is gone. Change to another.")


def _ask(app: App, path: Path, message: str | None, *, pr: bool) -> str | None:
    """Returns the message, which the user may have edited."""
    intent = intents.read(app, path, english)
    intents.check(app, intent, english, pr=pr)
    preview = intents.preview(app, intent)
    steps = [step for step in preview.steps if step.name != ("merge" if pr else "pull_request")]
    lines = [f"{number}. {step.message}" for number, step in enumerate(steps, 1)]
    if preview.files:
        details = [file_lists.joined(preview.files, english), *f"Message: {message or preview.message}".splitlines()]
        lines[1:1] = [f"   {line}" for line in details]
    about = "\n  ".join([f"To finish {preview.branch}, in {path}:", *lines])
    if terminal.is_elsewhere() and terminal.confirm("Go on?", about):
        return message
    click.echo(printable(about), err=True)
    answers = {"y": "yes", "n": "no"} | ({"e": "edit the message first"} if preview.files else {})
    question = f"Go on? ({', '.join(f'{key}: {words}' for key, words in answers.items())})"
    answer = click.prompt(question, default="n", err=True).strip().lower()
    if answer in ("e", "edit") and preview.files:
        draft = message or preview.message
        if not (edited := click.edit(f"{draft}\n", require_save=False) or "").strip():
            raise ThenqError("The message is empty, so nothing was done. Finish again, and write one.")
        return edited
    if answer not in ("y", "yes"):
        raise click.Abort
    return message


def _show(step: FinishStep) -> None:
    label = step.name.replace("_", " ")
    if step.state != "running":
        first, *rest = step.message.splitlines() or [""]
        state = "" if step.state == "done" else f"{step.state}. "
        click.echo(printable("\n  ".join([f"{label}: {state}{first}", *rest])), err=step.state == "failed")
    elif step.name in ("verify", "pull_request") and sys.stderr.isatty():
        click.echo(f"{label}: running…", err=True)


def _explain(report: Finish) -> None:
    if report.verdict == "failed" and report.output:
        click.echo(printable(report.output), err=True)
    failed = next(step for step in report.steps if step.state == "failed")
    done = ", ".join(step.name for step in report.steps if step.state in ("done", "skipped")) or "nothing"
    warn(f"stopped at {failed.name}, with nothing lost. Done: {done}. The same command goes on.".replace("_", " "))
