"""Commands that change notes."""

from collections.abc import Callable
from typing import Any

import click

from thenq.cli import client, words
from thenq.cli.command import FreeText, Group, text_from
from thenq.cli.output import emit, warn
from thenq.cli.store import note_beside, open_app, tab_of
from thenq.core.ids import NoteId, SessionId
from thenq.core.machines import machine_of
from thenq.core.notes.note import Note, StoredStatus, session_of
from thenq.core.time_format import in_full
from thenq.services.app import App
from thenq.services.notes import authors, queue
from thenq.services.notes.conditions import Wanted

commands = Group()
note_argument = click.argument("note_id", metavar="ID")
_CONDITIONS = (
    click.option("--park", "parked", is_flag=True, help="Hold it back from Auto: it goes only when you send it."),
    click.option("--at", metavar="WHEN", help="Send it then: 14:30, tomorrow 9:00, 2026-12-25 3pm, +2h."),
    click.option("--after", metavar="ID", help="Only once that note is done, in any session."),
    click.option("--fresh", is_flag=True, help="Clear the conversation first."),
    click.option("--check", metavar="CMD", help="Only if this command succeeds in the session's directory."),
    click.option("--verify", metavar="CMD", help="It judges the note's work, in place of the project's command."),
)


def condition_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_CONDITIONS):
        command = option(command)
    return command


@commands.command()
@note_argument
@condition_options
def conditions(app: App, note_id: NoteId, as_json: bool, **wanted: Any) -> None:
    """Replace a note's conditions. With none given, it becomes a plain note."""
    before = app.notes.get(note_id)
    wanted["after"] = note_beside(app, wanted["after"], machine_of(before.tab))
    note = queue.set_conditions(app, note_id, Wanted(**wanted).read())
    _tell_if_disarmed(before.status, note)
    tell_time(note)
    report(app, note, as_json, f"conditions set: {note_id}")


@commands.command(cls=FreeText)
@note_argument
@click.argument("text", nargs=-1, required=True)
def edit(app: App, note_id: NoteId, text: tuple[str, ...], as_json: bool) -> None:
    """Replace a note's text. `-` reads standard input."""
    note = queue.edit(app, note_id, text=text_from(text), author=authors.calling_session(app))
    report(app, note, as_json, f"edited: {note_id}")


@commands.command()
@note_argument
@click.argument("target", metavar="[T]", required=False)
@click.option("--position", type=click.IntRange(min=1), metavar="N", help="Its new place in its queue, from 1.")
def move(note_id: NoteId, target: str | None, position: int | None, as_json: bool) -> None:
    """Move a note to another session, or to another place in its queue."""
    if (target is None) == (position is None):
        raise click.UsageError("Give either a target or --position.")
    app = open_app()
    if position is not None:
        note = queue.reorder(app, note_id, position)
    elif machine_of(tab := tab_of(app, target or "")):
        return _move_to_remote(app, note_id, tab, as_json)
    else:
        before = app.notes.get(note_id).status
        note = queue.move(app, note_id, session_of(tab))
        _tell_if_disarmed(before, note)
        tell_time(note)
    return report(app, note, as_json, f"moved: {note_id}")


def _move_to_remote(app: App, note_id: NoteId, tab: SessionId, as_json: bool) -> None:
    before = app.notes.get(note_id).status
    # Not at the top: `add` imports this module.
    from thenq.cli import machines

    machines.connect(machine_of(tab))
    view = client.post(f"/api/notes/{note_id}/move", {"session": tab})
    if before == "armed" != view["status"]:
        warn(f"your Send is cancelled, and the note is {words.status(view['status'])}.")
    tell_if_kept(view)
    emit(view, as_json, lambda: [f"moved: {view['id']}"])


def tell_if_kept(view: dict[str, Any]) -> None:
    if view["machine"] is None and (machine := machine_of(view["session"] or view["pool"])):
        warn(f"the note is kept here, and goes to {machine} as soon as that is in reach.")


@commands.command()
@note_argument
def done(app: App, note_id: NoteId, as_json: bool) -> None:
    """Mark a note done, which releases the notes that wait for it, also if it failed its verify command."""
    report(app, queue.close(app, note_id), as_json, f"done: {note_id}")


@commands.command()
@note_argument
def delete(app: App, note_id: NoteId, as_json: bool) -> None:
    """Delete a note. It stays in the history."""
    report(app, queue.close(app, note_id, deleted=True), as_json, f"deleted: {note_id}")


@commands.command()
@note_argument
def restore(app: App, note_id: NoteId, as_json: bool) -> None:
    """Bring a note back from the history. One that was sent before goes again only by `resend`.

    One that ran to its end stays done, and comes back as a parked copy.
    """
    before = app.notes.get(note_id).closed_from
    note = queue.restore(app, note_id, authors.calling_session(app))
    _tell_if_disarmed(before, note)
    if note.id != note_id:
        warn(f"{note_id} ran to its end and stays done. {note.id} is a parked copy of it.")
    report(app, note, as_json, f"restored: {note.id}")


def _tell_if_disarmed(before: StoredStatus | None, note: Note) -> None:
    if before == "armed" != note.status:
        warn(f"your Send is cancelled, and the note is {words.status(note.shown_status)}.")


def tell_time(note: Note) -> None:
    if note.conditions.at is None:
        return
    warn(f"its time is {in_full(note.conditions.at)}.")
    if note.session is None:
        warn("nothing runs from the ideabox, so move the note to a session before its time.")
    elif not client.is_running():
        warn("the app is not running. The note goes on time only if it is.")


def report(app: App, note: Note, as_json: bool, line: str) -> None:
    if as_json:
        # Not at the top: plain output needs no views.
        from thenq.services.views import note_views

        emit(note_views.of(app, note), as_json)
    else:
        click.echo(line)
