"""Commands that list sessions, and tell their states."""

import re
from pathlib import Path

import click
import msgspec

from thenq.cli import client, machines, words
from thenq.cli.command import FreeText, Group, standard_input
from thenq.cli.output import emit, table
from thenq.cli.store import open_settings
from thenq.core.errors import ThenqError, words_of
from thenq.services.app import App
from thenq.services.views import session_views

commands = Group()
_MAX_LINE_CHARS = 16 << 20


@commands.command()
def sessions(app: App, as_json: bool) -> None:
    """List the sessions and their states."""
    client.ensure_running()
    client.refresh()
    mirror = machines.mirror(app)
    views = [*session_views.shown(app), *mirror.sessions]
    emit(views, as_json, lambda: table(map(_row, views)))
    mirror.tell_age()


def _row(view: session_views.SessionView) -> tuple[str, ...]:
    state = words.state(view.state) + machines.age_mark(view)
    return view.id, machines.label_of(view), state, "auto" if view.auto else "", view.pane or "", view.cwd


@commands.command()
def targets(app: App, as_json: bool) -> None:
    """List the tmux panes that thenq can see, and the session in each."""
    from thenq.services.sessions import discovery

    client.refresh()
    owners = {session.place.pane: session.id for session in app.sessions.live()}
    panes = [
        {
            "pane": info.pane.id,
            "address": info.address,
            "command": info.command,
            "session": owners.get(info.pane),
            "socket": info.pane.socket,
        }
        for info in discovery.all_panes(app)
    ]
    emit(panes, as_json, lambda: table([value or "-" for value in pane.values()] for pane in panes))


@commands.command(cls=FreeText)
@click.argument("key", metavar="AGENT/ID")
@click.argument("status", nargs=-1, required=True)
def report(app: App, key: str, status: tuple[str, ...], as_json: bool) -> None:
    """Give a script a row and a light. STATUS is free text; a first word such as idle, waiting or error sets the state.

    `ended` takes the row away.
    """
    from thenq.services.sessions import reports

    session = reports.report(app, key, " ".join(status), str(Path.cwd()))
    emit(session_views.of(app, session), as_json)


class _Message(msgspec.Struct):
    text: str


@commands.command()
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def classify() -> None:
    """Say of each JSON line's `text` whether it asks, offers or is done."""
    from thenq.services.sessions import questions

    patterns = open_settings().values.question_patterns
    stream = standard_input()
    for number, line in enumerate(iter(lambda: stream.readline(_MAX_LINE_CHARS), ""), 1):
        if not line.strip():
            continue
        if re.search("[\0\udc80-\udcff]", line):
            raise ThenqError(f"Line {number} is not UTF-8 text. Convert it to UTF-8.")
        try:
            verdict = questions.classify(msgspec.json.decode(line, type=_Message).text, patterns)
        except (msgspec.DecodeError, RecursionError) as error:
            raise ThenqError(
                f'Line {number} is not a JSON object with a "text", of up to 16 MB. {words_of(error)}'
            ) from None
        click.echo(msgspec.json.encode({"verdict": verdict.verdict, "sentence": verdict.sentence}))
