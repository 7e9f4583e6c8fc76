"""Commands that send notes, switch Auto and the pause, and show what was decided."""

from typing import Any

import click

from thenq.cli import client, machines, words
from thenq.cli.command import Group
from thenq.cli.output import COUNT, clock, emit, table, warn
from thenq.cli.store import session_id_of
from thenq.core import cells
from thenq.core.errors import NotFoundError
from thenq.core.ids import IDEABOX, NoteId
from thenq.core.notes.note import WAITING, summary_of
from thenq.core.sessions.targets import is_path
from thenq.core.text import printable
from thenq.services.app import App
from thenq.services.notes import authors
from thenq.services.sessions import naming
from thenq.services.views import log_views, note_views

commands = Group()
force = click.option("--force", is_flag=True, help="Also past a condition, the pause, a question or running subagents.")
now = click.option("--now", is_flag=True, help="Steer the running turn instead of waiting for its end.")
HELD, UNCONFIRMED = 3, 4


@commands.command("send")
@click.argument("note_id", metavar="[ID]", required=False)
@force
@now
def send_note(app: App, note_id: NoteId | None, as_json: bool, **how: bool) -> None:
    """Send a note at the first safe moment. Exit 3: it is held. Exit 4: the agent has not confirmed it."""
    if not note_id:
        client.ensure_running()
        return send_known(app, _next_of_only_session(app), "send", as_json, **how)
    return _send(app, note_id, "send", as_json, **how)


@commands.command()
@click.argument("note_id", metavar="ID")
@force
@now
def resend(app: App, note_id: NoteId, as_json: bool, **how: bool) -> None:
    """Hand a note over a second time."""
    _send(app, note_id, "resend", as_json, **how)


@commands.command()
def peek(app: App, as_json: bool) -> None:
    """Print the next note without taking it: the calling session's, or else the first there is."""
    from thenq.services.delivery import next_command

    caller = next_command.calling_tab(app)
    note = next_command.peek(app, caller, anywhere=caller == IDEABOX)
    emit(note and note_views.of(app, note), as_json, lambda: [note.text] if note else [])


@commands.command("next")
@click.option("--any", "anywhere", is_flag=True, help="If there is none, take another session's.")
def next_note(app: App, anywhere: bool, as_json: bool) -> None:
    """Print and take the calling session's next note, or the ideabox's when no session calls."""
    from thenq.services.delivery import next_command

    if next_command.calling_tab(app) == IDEABOX:
        client.refresh()
    note = next_command.take(app, next_command.calling_tab(app), anywhere=anywhere)
    emit(note and note_views.of(app, note), as_json, lambda: [note.wire or printable(note.text)] if note else [])


@commands.command("send-output")
@click.argument("note_id", metavar="ID")
def send_output(app: App, note_id: NoteId, as_json: bool) -> None:
    """Send the agent the output of this note's failed check."""
    client.ensure_running()
    report = client.post(f"/api/notes/{app.notes.get(note_id).id}/send-output", as_called(app))
    _send(app, report["id"], "send", as_json)


@commands.command()
def pause(app: App) -> None:
    """Hold every note in every session, until `resume`. Replies and /next still work."""
    _set_paused(app, True)
    click.echo("paused")


@commands.command()
def resume(app: App) -> None:
    """End the pause."""
    _set_paused(app, False)
    click.echo("resumed")


@commands.command()
@click.argument("target", metavar="T")
@click.argument("switch", type=click.Choice(["on", "off"]))
def auto(app: App, target: str, switch: str, as_json: bool) -> None:
    """Switch auto for a session's directory, or for any directory. Subdirectories inherit it."""
    directory = _directory_of(app, target)
    app.choices.set_auto(directory, switch == "on")
    emit({"directory": directory, "auto": switch == "on"}, as_json, lambda: [f"auto {switch}: {directory}"])


@commands.command()
@click.argument("count", metavar="[N]", required=False)
@click.argument("target", metavar="[T]", required=False)
def log(app: App, count: str | None, target: str | None, as_json: bool) -> None:
    """Show the last N delivery decisions: what went, what was held, and why."""
    # A session's id may be all digits.
    if target is None and count is not None and not (count.isdecimal() and len(count) < 8):
        count, target = None, count
    entries = log_views.latest(app, COUNT(count or 30), session_id_of(app, target) if target else None)
    rows = ((clock(each.at), each.label or "", cells.cut(each.summary or "", 40), each.message) for each in entries)
    emit(entries, as_json, lambda: table(rows))


def _set_paused(app: App, paused: bool) -> None:
    app.choices.set_paused(paused)
    if app.remotes.listed():
        client.ensure_running()
        client.post("/api/pause", {"on": paused})
        behind = (each.name for each in app.remotes.listed() if app.remotes.wanted_pause(each.name) is not None)
        warn(*(f"{name} has not answered. It is {'paused' if paused else 'resumed'} once it does." for name in behind))


def _next_of_only_session(app: App) -> NoteId:
    from thenq.services.delivery import send

    mirror = machines.mirror(app)
    live = {each.id for each in mirror.sessions if each.state != "ended"}
    in_line = [it for it in mirror.notes if it.session in live and it.status in WAITING and not it.waits_for]
    # As on the machine itself, one that was sent already goes first.
    in_line.sort(key=lambda note: note.status != "armed")
    firsts = {note.session: (note.id, note_views.tab_of(note), summary_of(note.text)) for note in reversed(in_line)}
    return send.next_of_only_session(app, list(firsts.values()))


def _directory_of(app: App, target: str) -> str:
    """A bare word is a session's name before it is a folder's."""
    directory = naming.as_directory(target)
    if directory is not None and is_path(target):
        return directory
    try:
        return app.sessions.get(session_id_of(app, target)).cwd
    except NotFoundError:
        if directory is None:
            raise
        return directory


def _send(app: App, note_id: NoteId, action: str, as_json: bool, **how: bool) -> None:
    note = app.notes.get(note_id)
    client.ensure_running()
    send_known(app, note.id, action, as_json, **how)


def send_known(app: App, note_id: NoteId, action: str, as_json: bool, **how: bool) -> None:
    """The note may be a remote's."""
    report_outcome(app, client.post(f"/api/notes/{note_id}/{action}", {**how, **as_called(app), "wait": True}), as_json)


def as_called(app: App) -> dict[str, str | None]:
    """For a request's body. What an agent sends counts towards the agents' row."""
    return {"caller": authors.calling_session(app)}


def report_outcome(app: App, note: dict[str, Any], as_json: bool) -> None:
    status, code = note["status"], 0
    line = f"{words.status(status)}: {note['id']}"
    if status in ("armed", "queued") or note["hold"]:
        reason = f"held: {words.hold(note['hold_detail'])}" if note["hold"] else "held."
        line, code = f"{reason} The note is {words.status(status)}.", HELD
    elif status == "unconfirmed":
        line += ". " + (app.text("log.in_box") if note["in_box"] else "The agent has not confirmed that it got it.")
        code = UNCONFIRMED
    emit(note, as_json, lambda: [line])
    click.get_current_context().exit(code)
