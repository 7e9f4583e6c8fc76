"""Commands that hand notes over."""

from typing import Any

import click

from thenq.cli import client
from thenq.cli.store import as_json, emit, open_app
from thenq.core.ids import IDEABOX, NoteId
from thenq.core.notes.note import Note
from thenq.core.text import printable
from thenq.services.app import App
from thenq.services.delivery import next_command, send
from thenq.services.views import note_views

commands = click.Group()
force = click.option("--force", is_flag=True, help="Also past a condition, the pause, a question or running subagents.")
now = click.option("--now", is_flag=True, help="Steer the running turn instead of waiting for its end.")
HELD, UNCONFIRMED = 3, 4


@commands.command("send")
@click.argument("note_id", metavar="[ID]", required=False)
@force
@now
@as_json
def send_note(note_id: NoteId | None, force: bool, now: bool, as_json: bool) -> None:
    """Arm a note, so that it goes at the first safe moment. Exit 3: it is held. Exit 4: no receipt."""
    app = open_app()
    if note_id is None:
        client.ensure_running()
    _arm(
        app,
        app.notes.get(note_id) if note_id else send.next_of_only_session(app),
        "send",
        as_json,
        force=force,
        now=now,
    )


@commands.command()
@click.argument("note_id", metavar="ID")
@force
@now
@as_json
def resend(note_id: NoteId, force: bool, now: bool, as_json: bool) -> None:
    """Hand a note over a second time."""
    app = open_app()
    _arm(app, app.notes.get(note_id), "resend", as_json, force=force, now=now)


@commands.command()
@as_json
def peek(as_json: bool) -> None:
    """Print the next note without taking it: the calling session's, or else the first there is."""
    app = open_app()
    caller = next_command.calling_tab(app)
    note = next_command.peek(app, caller, anywhere=caller == IDEABOX)
    emit(note and note_views.of(app, note), as_json, lambda: [note.text] if note else [])


@commands.command("next")
@click.option("--any", "anywhere", is_flag=True, help="If there is none, take another session's.")
@as_json
def next_note(anywhere: bool, as_json: bool) -> None:
    """Print and take the calling session's next note, or the ideabox's when no session calls."""
    app = open_app()
    if next_command.calling_tab(app) == IDEABOX:
        client.refresh()
    note = next_command.take(app, next_command.calling_tab(app), anywhere=anywhere)
    emit(note and note_views.of(app, note), as_json, lambda: [note.wire or printable(note.text)] if note else [])


@commands.command("send-output")
@click.argument("note_id", metavar="ID")
@as_json
def send_output(note_id: NoteId, as_json: bool) -> None:
    """Send the agent the output of this note's failed check."""
    app = open_app()
    client.ensure_running()
    report = client.post(f"/api/notes/{app.notes.get(note_id).id}/send-output")
    _arm(app, app.notes.get(report["id"]), "send", as_json)


@commands.command()
def pause() -> None:
    """Hold every note in every session, until `resume`. Replies and /next still work."""
    open_app().choices.set_paused(True)
    click.echo("paused")


@commands.command()
def resume() -> None:
    """End the pause."""
    open_app().choices.set_paused(False)
    click.echo("resumed")


def _arm(app: App, note: Note, action: str, as_json: bool, *, force: bool = False, now: bool = False) -> None:
    client.ensure_running()
    view = client.post(f"/api/notes/{note.id}/{action}", {"force": force, "now": now, "wait": True})
    report_outcome(app, view, as_json)


def report_outcome(app: App, note: dict[str, Any], as_json: bool) -> None:
    status, code = note["status"], 0
    line = f"{status}: {note['id']}"
    if status in ("armed", "queued"):
        reason = f"held ({note['hold']}): {app.text('hold.' + note['hold_detail'])}" if note["hold"] else "held."
        line, code = f"{reason} The note is {status}.", HELD
    elif status == "unconfirmed":
        line += ". " + (app.text("log.in_box") if note["in_box"] else "There is no receipt yet.")
        code = UNCONFIRMED
    emit(note, as_json, lambda: [line])
    click.get_current_context().exit(code)
