"""`thenq remote attach`, which another machine's Open terminal runs here through ssh."""

import os
import shutil

import click

from thenq.cli.command import Command
from thenq.core.ids import SessionId
from thenq.services.app import App

_COMMON_TERMINAL = "xterm-256color"


@click.command(cls=Command, hidden=True)
@click.argument("session_id", metavar="ID")
def attach(app: App, session_id: SessionId) -> None:
    from thenq.services.attention import terminal
    from thenq.services.remotes.terminal import pane_of
    from thenq.system.install import login_shell
    from thenq.system.process import launch
    from thenq.system.tmux import clients

    pane = pane_of(app, session_id)
    # ssh runs a command without the PATH that the shell's files set.
    if not shutil.which("tmux"):
        login_shell.adopt()
    program, *arguments = clients.attach_command(pane.socket, terminal.select(pane))
    environment = {name: value for name, value in os.environ.items() if name not in ("TMUX", "TMUX_PANE")}
    if not _knows_terminal():
        environment["TERM"] = _COMMON_TERMINAL
    # ssh often passes no locale on, and tmux would then draw only ASCII.
    launch.become([program, "-u", *arguments], environment)


def _knows_terminal() -> bool:
    """A server seldom has the description of kitty or Ghostty, and tmux refuses to run without."""
    import curses

    try:
        curses.setupterm()
    except curses.error:
        return False
    return True
