"""What the commands share: the store, targets, and output."""

import contextlib
import os
from collections.abc import Callable, Iterable, Sequence
from typing import TextIO

import click
import msgspec

from thenq.cli import client
from thenq.cli.output import warn
from thenq.core.errors import NotFoundError, StorageError, ThenqError
from thenq.core.ids import IDEABOX, SessionId
from thenq.core.notes.note import MAX_CHARS
from thenq.services.app import App
from thenq.system import paths

# Above this many open notes, the readable exports are written after the command has returned.
_INLINE_EXPORT_NOTES = 200

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def open_app() -> App:
    """The store. When the command ends, the running app is told of what it changed."""
    app = App()
    changed: set[SessionId | None] = set()
    app.changes.subscribe(changed.add)
    click.get_current_context().call_on_close(app.database.close)
    click.get_current_context().call_on_close(lambda: _announce(app, changed))
    if kept := app.database.remains:
        cure = "`thenq backup restore` brings its notes back"
        click.echo(f"thenq: the database was gone, so this is a new one. {cure}, and {kept} has their text.", err=True)
    if app.settings_file.problem:
        warn(app.settings_file.problem)
    if paths.spooled():
        from thenq.services.notes import queue_command

        try:
            queue_command.drain(app)
        except StorageError as error:
            click.echo(f"thenq: notes from /queue are still waiting to be saved. {error}", err=True)
    return app


def tab_of(app: App, target: str) -> SessionId:
    """An agent that started a moment ago may not be known yet, so a miss asks the app to search first."""
    from thenq.services.sessions import naming

    try:
        return naming.resolve_tab(app, target)
    except NotFoundError:
        if not client.is_running():
            raise
    client.post("/control/refresh")
    return naming.resolve_tab(app, target)


def session_id_of(app: App, target: str) -> SessionId:
    if target == IDEABOX:
        raise ThenqError("The ideabox is not a session. Nothing runs from it.")
    return tab_of(app, target)


def text_from(words: Sequence[str]) -> str:
    """The words, or standard input for `-`."""
    if list(words) != ["-"]:
        return " ".join(words)
    with standard_input() as stream:
        text = stream.read(MAX_CHARS + 1)
    # UTF-16 with no BOM passes for UTF-8.
    if "\0" in text[:2]:
        raise ThenqError("Standard input is not UTF-8 text.")
    return text


def standard_input() -> TextIO:
    """As UTF-8 whatever the locale, without a BOM, and with plain line ends."""
    return open(0, encoding="utf-8-sig", errors="surrogateescape", closefd=False)


def emit(value: object, as_json: bool, lines: Callable[[], Iterable[str]]) -> None:
    if as_json:
        click.echo(msgspec.json.encode(value))
        return
    from thenq.core.text import printable

    for line in lines():
        # Notes and agents' text must not drive the user's terminal.
        click.echo(printable(line))


def run_each(jobs: Iterable[Iterable[str]]) -> bool:
    """Print their lines, and say whether there were any. One that fails does not stop the others."""
    printed = failed = False
    for job in jobs:
        try:
            for line in job:
                click.echo(line)
                printed = True
        except (ThenqError, OSError) as error:
            click.echo(f"thenq: {error}", err=True)
            failed = True
    if failed:
        click.get_current_context().exit(1)
    return printed


def table(rows: Iterable[Sequence[str]]) -> list[str]:
    from thenq.core import cells

    rows = list(rows)
    # The last column needs no padding, and holds the longest texts.
    widths = [max(map(cells.width, column)) for column in list(zip(*rows, strict=True))[:-1]]
    return ["  ".join([*map(cells.pad, row, widths), row[-1]]).rstrip() for row in rows]


def _announce(app: App, changed: set[SessionId | None]) -> None:
    if not changed:
        return
    try:
        client.post("/control/changed", {"tabs": list(changed)}, timeout=1)
    except client.NotRunningError:
        _export(app)
    except ThenqError:
        click.echo("thenq: saved, but the running app does not answer.", err=True)


def _export(app: App) -> None:
    from thenq.services.notes import exports

    if not app.notes.more_open_than(_INLINE_EXPORT_NOTES):
        try:
            exports.write(app)
        except (ThenqError, OSError) as error:
            click.echo(f"thenq: saved, but the readable export was not written: {error}", err=True)
        return
    app.database.close()
    if os.fork() == 0:
        with contextlib.suppress(Exception):
            for descriptor in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
            exports.write(App())
        os._exit(0)
