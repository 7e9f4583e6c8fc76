"""`thenq add`, which can also send what it has added."""

import contextlib
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import click
import msgspec

from thenq.cli import client
from thenq.cli.command import FreeText, Group, text_from
from thenq.cli.notes.changes import condition_options, report, tell_if_kept, tell_time
from thenq.cli.output import emit, warn
from thenq.cli.store import machine_in, note_beside, tab_of
from thenq.core.errors import ThenqError, UnreachableError
from thenq.core.ids import IDEABOX, NoteId
from thenq.core.machines import machine_of, on_machine
from thenq.core.notes.note import Note, checked_text, session_of
from thenq.services.app import App
from thenq.services.notes import authors, queue
from thenq.services.notes.conditions import Wanted

commands = Group()
# A note for a remote, as the app has answered with it.
View = dict[str, Any]


@commands.command(cls=FreeText)
@click.argument("text", nargs=-1, required=True)
@click.option("--target", metavar="T", help="The session. Default: the ideabox.")
@click.option("--pool", metavar="DIR", help="For the first free session that has joined this project's pool.")
@click.option("--send", is_flag=True, help="Also send it, and exit as `thenq send` does.")
@click.option("--key", metavar="KEY", help="The same key again adds nothing, and prints the first id.")
@click.option("--project", metavar="NAME", help="A label to file the note under.")
@click.option("--command", is_flag=True, help="The text is an agent command, such as /compact or !make.")
@condition_options
def add(
    app: App,
    text: tuple[str, ...],
    target: str | None,
    pool: str | None,
    send: bool,
    key: str | None,
    project: str | None,
    command: bool,
    as_json: bool,
    **wanted: Any,
) -> None:
    """Add a note and print its id. `-` reads standard input, and all that follows `--` is text."""
    if target is not None and pool is not None:
        raise click.UsageError("Give either --target or --pool.")
    if send and target in (None, IDEABOX):
        queue.refuse_send(pooled=pool is not None)
    words, note_id = text_from(text), _id_for(key)
    # Before the target and the time are read: when a script tries again, they may no longer be valid.
    if note_id and (note := app.notes.find(note_id) or _of_remote(app, note_id, in_full=as_json)):
        warn("this key has its note already, so nothing was added.")
        return _finish(app, note, as_json, send=send)
    session = None if target in (None, IDEABOX) else session_of(tab_of(app, target or ""))
    root = _root_of(app, pool)
    machine = machine_of(session or root)
    wanted["after"] = note_beside(app, wanted["after"], machine)
    store = partial(
        queue.add,
        app,
        session=session,
        project=project,
        command=command,
        note_id=note_id,
        conditions=Wanted(**wanted).read(),
        pool=root,
        author=authors.calling_session(app),
    )
    if machine is not None:
        return _finish(app, _add_for(app, machine, store, words, send=send), as_json, send=send, is_sent=True)
    tell_time(note := store(words))
    return _finish(app, note, as_json, send=send)


def _add_for(app: App, machine: str, store: Callable[[str], Note], text: str, *, send: bool) -> View:
    """It is kept here first. Returns the remote's note, or the kept one while that machine does not answer."""
    from thenq.cli import machines
    from thenq.services.delivery.send import arm
    from thenq.services.notes import attachments
    from thenq.services.views import note_views

    text = attachments.with_images_kept(checked_text(text))
    machines.connect(machine)
    # In one step, since the app may transfer it at any moment.
    with app.database.transaction():
        note = store(text)
        if send and note.session == on_machine(machine, IDEABOX):
            queue.refuse_send(pooled=False)
        if send:
            note = arm(app, note.id, by="agent" if note.author else "user")
        view: View = msgspec.to_builtins(note_views.of(app, note))
    # Without an answer it is safe all the same, and the caller must get its id.
    with contextlib.suppress(client.NotRunningError, client.NoAnswerError, UnreachableError):
        view = client.post(f"/remotes/transfer/{note.id}", {"send": send, "caller": note.author})
    tell_time(note)
    if not send:
        tell_if_kept(view)
    return view


def _of_remote(app: App, note_id: NoteId, *, in_full: bool) -> View | None:
    """For a key's note that a remote has taken. Its id alone needs no machine in reach."""
    if (holder := app.remotes.holder_of(note_id)) is None:
        return None
    from thenq.cli import machines

    return msgspec.to_builtins(machines.note(app, on_machine(holder, note_id))) if in_full else {"id": note_id}


def _finish(app: App, note: Note | View, as_json: bool, *, send: bool, is_sent: bool = False) -> None:
    """Whatever becomes of it, standard output names the note, and holds nothing else."""
    note_id = note.id if isinstance(note, Note) else note["id"]

    def show() -> None:
        if isinstance(note, Note):
            report(app, (send and app.notes.find(note_id)) or note, as_json, note_id)
        else:
            emit(note, as_json, lambda: [note_id])

    if not send or not as_json:
        show()
    if not send:
        return
    from thenq.cli import machines
    from thenq.cli.delivery import sending

    try:
        with contextlib.redirect_stdout(sys.stdout if as_json else sys.stderr):
            if isinstance(note, Note):
                client.ensure_running()
            elif is_sent:
                sending.report_outcome(app, note, as_json)
            else:
                machines.connect(app.remotes.holder_of(note_id))
            sending.send_known(app, note_id, "send", as_json)
    except (ThenqError, OSError):
        if as_json:
            show()
        raise


def _id_for(key: str | None) -> NoteId | None:
    if key is None:
        return None
    # Not at the top, here and below: a plain `add` needs neither hashes nor git.
    from thenq.services.notes import keys

    return keys.note_id_for(key)


def _root_of(app: App, pool: str | None) -> str | None:
    if pool is None:
        return None
    machine, folder = machine_in(app, pool)
    if machine is not None:
        # As in scp, a relative one begins at the home folder.
        return on_machine(machine, folder if folder.startswith(("/", "~")) else f"~/{folder}")
    from thenq.services.notes import pools

    return pools.root_of(pool)
