"""Commands for projects, and for trust in their files."""

import shlex
import sys
from pathlib import Path

import click

from thenq.cli import machines
from thenq.cli.command import Group
from thenq.cli.output import emit, table, warn
from thenq.services.app import App
from thenq.services.projects import known_projects, trusted
from thenq.services.projects.project_views import Project, Trusted
from thenq.services.projects.worktrees import skipped_hooks
from thenq.services.sessions import project_settings
from thenq.system import git

commands = Group()


@commands.group()
def project() -> None:
    """Register and list projects. `thenq .` is short for `thenq project add .`."""


@project.command("add")
@click.argument("directory", default=".", metavar="[DIR]")
@click.option("--root", is_flag=True, help="List the repositories under it, now and later.")
def project_add(app: App, directory: str, root: bool, as_json: bool) -> None:
    """Register the project that DIR lies in."""
    path = known_projects.existing_directory(directory)
    if root:
        known_projects.add_root(app, path)
        found = [each for each in _listed(app, "") if Path(each.path).is_relative_to(path)]
        emit(found, as_json, lambda: [f"Projects under {path}: {len(found)}", *_rows(found)])
        return
    path = known_projects.add(app, path)
    warn(*project_settings.of(app, path).warnings)
    added = next(each for each in known_projects.listed(app) if each.path == str(path)) if as_json else None
    emit(added, as_json, lambda: [f"registered: {path}"])


@project.command("list")
@click.argument("words", nargs=-1)
def project_list(app: App, words: tuple[str, ...], as_json: bool) -> None:
    """List the projects whose path has all the WORDS, recent first, with their sessions."""
    found = _listed(app, search := " ".join(words))
    if elsewhere := machines.gathered(app, "/api/projects", Project, search=search):
        found = sorted(found + elsewhere, key=lambda each: -machines.moment_of(each.used_at))
    advice = "No project matches." if words else "No projects yet. Run `thenq .` in one."
    emit(found, as_json, lambda: _rows(found) or [advice])


@project.command("remove")
@click.argument("directory", metavar="DIR")
def project_remove(app: App, directory: str, as_json: bool) -> None:
    """Take a project or a root off the list. Its files stay."""
    path = known_projects.forget(app, directory)
    emit({"path": str(path)}, as_json, lambda: [f"removed from the list: {path}"])


@commands.command()
@click.argument("directory", default=".", metavar="[DIR]")
@click.option("--revoke", is_flag=True, help="Take the trust back.")
@click.option("--list", "show_all", is_flag=True, help="Only print what is trusted, in all projects.")
@click.option("--run-skipped", is_flag=True, help="Also run post_creation in the worktrees that went without it.")
def trust(app: App, directory: str, revoke: bool, show_all: bool, run_skipped: bool, as_json: bool) -> None:
    """Let the commands in a repository's settings run, for as long as they stay as they are printed."""
    if revoke + show_all + run_skipped > 1:
        raise click.UsageError("Give one of --revoke, --list and --run-skipped.")
    if show_all:
        found = [*trusted.listed(app), *machines.gathered(app, "/api/trust", Trusted)]
        emit(found, as_json, lambda: [line for each in found for line in _trusted(each)] or ["Nothing is trusted."])
    elif revoke:
        root = trusted.revoke(app, directory)
        emit({"path": str(root), "lines": []}, as_json, lambda: [f"Nothing in {root} is trusted now."])
    else:
        _trust(app, directory, run_skipped=run_skipped, as_json=as_json)


def _trust(app: App, directory: str, *, run_skipped: bool, as_json: bool) -> None:
    root = project_settings.root_of(known_projects.existing_directory(directory))
    if git.root_above(directory) not in (None, root):
        warn(f"this is a worktree. Only the settings files of its main checkout count: {root}")
    lines = project_settings.trust(app, root)
    due = skipped_hooks.due(app, project_settings.of(app, root))
    runs = [skipped_hooks.run(app, each.path, each.command) for each in due if run_skipped]
    report = [f"Trusted in {root}:" if lines else f"Nothing in {root} needs trust.", *(f"  {line}" for line in lines)]
    for run in runs:
        report.append(f"post_creation {'ran' if run.passed else 'failed'} in {run.path}")
        report += [f"  {line}" for line in run.output.splitlines()]
    skipped = [] if run_skipped else [each.path for each in due]
    emit({"path": str(root), "lines": lines, "skipped": skipped, "runs": runs}, as_json, lambda: report)
    if skipped:
        command = shlex.join(["thenq", "trust", "--run-skipped", str(root)])
        warn(f"post_creation was skipped in {', '.join(skipped)}. To run it there: {command}")
    if not all(run.passed for run in runs):
        sys.exit(1)


def _trusted(entry: Trusted) -> list[str]:
    lines = entry.lines or ["Its files have changed or are gone, so nothing of it runs."]
    return [entry.path, *(f"  {line}" for line in lines)]


def _listed(app: App, search: str) -> list[Project]:
    warnings: list[str] = []
    found = known_projects.listed(app, search, warnings)
    warn(*warnings)
    return found


def _rows(found: list[Project]) -> list[str]:
    return table((each.name, each.path, _counts(each)) for each in found)


def _counts(project: Project) -> str:
    counts = {
        "session" if project.sessions == 1 else "sessions": project.sessions,
        "busy": project.busy,
        "waiting": project.waiting,
    }
    return ", ".join(f"{count} {word}" for word, count in counts.items() if count)
