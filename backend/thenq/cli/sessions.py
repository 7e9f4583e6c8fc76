"""Commands about sessions."""

import click

from thenq.cli import client
from thenq.cli.store import as_json, emit, open_app, session_id_of, table
from thenq.core.errors import NotFoundError
from thenq.core.sessions.targets import is_path
from thenq.services.app import App
from thenq.services.sessions import naming
from thenq.services.views import session_views

commands = click.Group()


@commands.command()
@as_json
def sessions(as_json: bool) -> None:
    """List the sessions and their states."""
    app = open_app()
    client.ensure_running()
    client.refresh()
    views = session_views.shown(app)
    rows = ((each.id, each.label, each.state, "auto" if each.auto else "", each.pane or "", each.cwd) for each in views)
    emit(views, as_json, lambda: table(rows))


@commands.command()
@as_json
def targets(as_json: bool) -> None:
    """List the tmux panes that thenq can see, and the session in each."""
    from thenq.services.sessions import discovery

    app = open_app()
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


@commands.command()
@click.argument("target", metavar="T")
@click.argument("switch", type=click.Choice(["on", "off"]))
@as_json
def auto(target: str, switch: str, as_json: bool) -> None:
    """Switch auto for a session's directory, or for any directory. Subdirectories inherit it."""
    app = open_app()
    directory = _directory_of(app, target)
    app.choices.set_auto(directory, switch == "on")
    emit({"directory": directory, "auto": switch == "on"}, as_json, lambda: [f"auto {switch}: {directory}"])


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
