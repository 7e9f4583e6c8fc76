"""Commands for projects, and for trust in their files."""

from pathlib import Path

import click

from thenq.cli.command import Group
from thenq.cli.output import emit, table, warn
from thenq.services.app import App
from thenq.services.projects import known_projects
from thenq.services.projects.project_views import Project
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
    found = _listed(app, " ".join(words))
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
def trust(app: App, directory: str, revoke: bool, as_json: bool) -> None:
    """Let the commands in a repository's settings run, for as long as they stay as they are printed."""
    root = project_settings.root_of(known_projects.existing_directory(directory))
    if git.root_above(directory) not in (None, root):
        warn(f"this is a worktree. Only the settings files of its main checkout count: {root}")
    if revoke:
        project_settings.distrust(app, root)
        lines, title = [], f"Nothing in {root} is trusted now."
    else:
        lines = project_settings.trust(app, root)
        title = f"Trusted in {root}:" if lines else f"Nothing in {root} needs trust."
    emit({"path": str(root), "lines": lines}, as_json, lambda: [title, *(f"  {line}" for line in lines)])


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
