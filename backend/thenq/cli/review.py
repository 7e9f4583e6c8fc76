"""Commands that show, undo and commit what a note changed. They need no running app."""

import click

from thenq.cli import client, terminal
from thenq.cli.command import Group, text_from
from thenq.cli.output import emit, warn
from thenq.cli.store import catch_up
from thenq.core.errors import ThenqError
from thenq.core.ids import NoteId
from thenq.core.notes.note import Note
from thenq.core.review import commit_message
from thenq.core.text import printable
from thenq.services.app import App
from thenq.services.review import actions, diffs, remarks
from thenq.services.views import note_views, review_views
from thenq.store.catalog import english

commands = Group()
note_argument = click.argument("note_id", metavar="ID")


@commands.command()
@note_argument
def diff(app: App, note_id: NoteId, as_json: bool) -> None:
    """Print what changed during a note, as a patch that `git apply` takes."""
    _catch_up_if_open(app, note_id)
    if as_json:
        view = review_views.of(app, app.notes.get(note_id), english)
        if view.problem:
            raise ThenqError(view.problem)
        emit(view, as_json)
        return
    is_shown = terminal.shows_output()
    patch = diffs.patch_of(app, app.notes.get(note_id), english, binary=not is_shown)
    warn(*remarks.warnings(app.notes.get(note_id), english, in_full=True))
    # A file's text must not drive the user's terminal.
    click.echo(printable(patch.decode(errors="replace")) if is_shown else patch, nl=False)


@commands.command()
@note_argument
@click.option("--tell", is_flag=True, help="Send its agent a note that says what was undone. It also works afterwards.")
def undo(app: App, note_id: NoteId, tell: bool, as_json: bool) -> None:
    """Take a note's change out of the working files, and keep all later work. On a conflict, change nothing."""
    if tell:
        client.ensure_running()
    catch_up(app)
    note = actions.undo(app, note_id, english, tell=tell)
    _report(app, note, as_json, f"undone: {note.id}")
    if not tell and note.session and not app.sessions.get(note.session).ended:
        warn(f"its agent does not know yet. To tell it: thenq undo {note.id} --tell")


@commands.command()
@note_argument
def redo(app: App, note_id: NoteId, as_json: bool) -> None:
    """Put the change of a note that was undone back."""
    catch_up(app)
    _report(app, actions.redo(app, note_id, english), as_json, f"redone: {note_id}")


@commands.command()
@note_argument
@click.option("--message", "-m", metavar="TEXT", help="Default: made from the note. `-` reads standard input.")
@click.option("--edit", "-e", is_flag=True, help="Open the message in your editor first.")
def commit(app: App, note_id: NoteId, message: str | None, edit: bool, as_json: bool) -> None:
    """Commit a note's change alone, through your git hooks and filters. What you have staged stays staged."""
    message = commit_message.of_note(app.notes.get(note_id).text) if message is None else text_from([message])
    if edit:
        message = click.edit(message + "\n", require_save=False)
    catch_up(app)
    note = actions.commit(app, note_id, message, english)
    _report(app, note, as_json, f"committed: {note.change and note.change.commit}")


def _catch_up_if_open(app: App, note_id: NoteId) -> None:
    """Its turn may have ended while the app was stopped."""
    if app.notes.get(note_id).status in ("unconfirmed", "running"):
        catch_up(app)


def _report(app: App, note: Note, as_json: bool, line: str) -> None:
    warn(*remarks.warnings(note, english))
    emit(note_views.of(app, note), as_json, lambda: [line])
