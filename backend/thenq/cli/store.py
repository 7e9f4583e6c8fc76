"""The store as a command opens it, and the targets in it."""

import contextlib
import os
from pathlib import Path
from typing import Any

import click

from thenq.cli import client
from thenq.cli.output import warn
from thenq.core.errors import NotFoundError, StorageError, ThenqError, UnreachableError, words_of
from thenq.core.ids import IDEABOX, NoteId, SessionId
from thenq.services.app import App
from thenq.store.settings.settings_file import SettingsFile
from thenq.system import paths

# Above this many open notes, the readable exports are written after the command has returned.
_INLINE_EXPORT_NOTES = 200


class Folder(click.Path):
    """One that exists. `NAME:DIR` stays as it is typed, for that machine to judge."""

    def __init__(self) -> None:
        super().__init__(exists=True, file_okay=False, resolve_path=True, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        is_remote = isinstance(value, str) and ":" in value and has_remotes() and machine_in(open_app(), value)[0]
        return value if is_remote else super().convert(paths.from_user(str(value)), param, ctx)


def open_app() -> App:
    """When the command ends, the running app is told of what it changed."""
    shared = click.get_current_context().meta
    if "app" in shared:
        opened: App = shared["app"]
        return opened
    app = shared["app"] = App(in_english=True)
    changed: set[SessionId | None] = set()
    app.changes.subscribe(changed.add)
    click.get_current_context().call_on_close(app.database.close)
    click.get_current_context().call_on_close(lambda: _announce(app, changed))
    if kept := app.database.remains:
        cure = "`thenq backup restore` brings its notes back"
        warn(f"the database was gone, so this is a new one. {cure}, and {kept} has their text.")
    if app.settings_file.problem:
        warn(app.settings_file.problem)
    if paths.spooled():
        from thenq.services.notes import queue_command

        try:
            queue_command.add_saved_calls(app)
        except StorageError as error:
            warn(f"notes from /queue are still waiting to be saved. {error}")
    return app


def has_remotes() -> bool:
    """Asking makes no store."""
    return paths.database_file().exists() and bool(open_app().remotes.listed())


def open_settings() -> SettingsFile:
    """For a command that needs no database."""
    settings = SettingsFile(paths.settings_file())
    if settings.problem:
        warn(settings.problem)
    return settings


def catch_up(app: App) -> None:
    """Brings the sessions' states up to date, by the running app or else here."""
    if not client.refresh():
        from thenq.services.sessions import discovery

        discovery.catch_up(app)


def machine_in(app: App, word: str) -> tuple[str | None, str]:
    """The remote that a word begins with, as `box:` or `box:box:`, and the rest. Any other colon is the word's own."""
    name, colon, rest = word.partition(":")
    if not colon or not app.remotes.has(name := name.lower()):
        return None, word
    return name, rest[len(name) + 1 :] if rest.lower().startswith(f"{name}:") else rest


def tab_of(app: App, target: str) -> SessionId:
    """A remote's session is `NAME:ID`."""
    machine, rest = machine_in(app, target)
    miss = None
    if machine is None:
        try:
            return _tab_here(app, target)
        except NotFoundError as error:
            if not app.remotes.listed():
                raise
            miss = error
    # Not at the top: most commands need no views.
    from thenq.cli import machines

    return machines.by_plain_id(app, target, miss) if miss else machines.resolve(app, machine or "", rest)


def _tab_here(app: App, target: str) -> SessionId:
    """An agent that started a moment ago may not be known yet, so a miss asks the app to search first."""
    from thenq.services.sessions import naming

    try:
        return naming.resolve_tab(app, target)
    except NotFoundError:
        if not client.refresh():
            raise
    return naming.resolve_tab(app, target)


def note_beside(app: App, note_id: str | None, machine: str | None) -> NoteId | None:
    """For a note that another waits for, or that a session begins with: its id on the machine where it is needed."""
    if not note_id or not app.remotes.listed():
        return None if note_id is None else NoteId(note_id)
    from thenq.cli import machines

    try:
        owner, its_id = machines.owner_of(app, note_id)
    except UnreachableError:
        if machine is None:
            raise
        # That machine will judge it.
        return NoteId(note_id)
    if owner not in (None, machine):
        raise ThenqError(f"The note {its_id} is on {owner}. Name one that is on {machine or 'this machine'}.")
    return NoteId(its_id)


def session_id_of(app: App, target: str) -> SessionId:
    if machine_in(app, target)[1] == IDEABOX:
        raise ThenqError("The ideabox is not a session. Nothing runs from it. `thenq sessions` lists the sessions.")
    return tab_of(app, target)


def _announce(app: App, changed: set[SessionId | None]) -> None:
    if not changed:
        return
    try:
        client.post("/control/changed", {"tabs": list(changed)}, timeout=1)
    except client.NotRunningError:
        _export(app)
    except ThenqError:
        warn("saved, but the running app does not answer. If that lasts, run `thenq doctor`.")


def _export(app: App) -> None:
    from thenq.services.notes import exports

    if not app.notes.more_open_than(_INLINE_EXPORT_NOTES):
        try:
            exports.write(app)
        except (ThenqError, OSError) as error:
            warn(f"saved, but the readable export was not written. {words_of(error)}")
        return
    app.database.close()
    if os.fork() == 0:
        with contextlib.suppress(Exception):
            for descriptor in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
            exports.write(App())
        os._exit(0)
