"""The workspace's shells. They have a tmux server to themselves, so a bare `tmux attach` never lands in one."""

import os

from thenq.core.sessions.session import Pane
from thenq.system import tmux
from thenq.system.tmux import sessions

_SERVER = "thenq-shells"
_SETTINGS = {"history-limit": str(sessions.HISTORY_LINES), "escape-time": "10", "focus-events": "on"}


def socket() -> str:
    """In tmux's own folder, so that an agent which is started in a shell is found."""
    return str(sessions.socket_folder(os.environ) / _SERVER)


def panes(server: str, name: str) -> list[Pane]:
    """Of this shell, which is the first. The user may have added more."""
    try:
        return [Pane(server, each) for each in tmux.run(server, "list-panes", "-st", f"={name}:", "-F", "#D").split()]
    except tmux.TmuxError:
        return []


def start(server: str, name: str, directory: str) -> Pane:
    settings = [word for pair in _SETTINGS.items() for word in ("set-option", "-g", *pair, ";")]
    session = ("new-session", "-d", "-s", name, "-c", tmux.literal(directory))
    # Without the user's tmux.conf, whose plugins would save and restore sessions here.
    command = ("-f", os.devnull, *settings, *session, "-P", "-F", "#D")
    try:
        return Pane(server, tmux.run(server, *command).strip())
    except tmux.ServerEndedError:
        return Pane(server, tmux.run(server, *command).strip())


def end(server: str, name: str) -> None:
    tmux.run(server, "kill-session", "-t", f"={name}")
