"""Taking out what thenq has put on this machine."""

import contextlib
import shlex
from collections.abc import Iterator
from pathlib import Path

from thenq.agents import registry
from thenq.agents.registry import Registry
from thenq.core.errors import StorageError
from thenq.services.app import App
from thenq.services.review import pruning
from thenq.services.sessions import startup, tabs
from thenq.services.setup.hooks import hook_removal
from thenq.system import paths, tmux
from thenq.system.files import own_files
from thenq.system.install import app_launcher, autostart
from thenq.system.tmux import shells


def jobs() -> list[Iterator[str]]:
    """Each yields what it has done. One may fail without the others."""
    return [*map(hook_removal.uninstall, registry.BUILT_IN), _autostart(), _launcher(), _completions()]


def end_shells() -> Iterator[str]:
    """An agent that the user has started in one keeps running."""
    server = shells.socket()
    if tmux.is_listening(server):
        panes, known = tmux.panes(server), _agents_terminals()
        idle = [info for info in panes if info.tty not in known and startup.agent_below(Registry(), info.pid) is None]
        if len(idle) < len(panes):
            for info in idle:
                tmux.run(server, "kill-pane", "-t", info.pane.id)
            yield f"An agent still runs in a workspace shell. To reach it: tmux -S {shlex.quote(server)} attach"
            return
        # The server may be gone before it answers.
        with contextlib.suppress(tmux.TmuxError):
            tmux.run(server, "kill-server")
        yield "Ended the workspace's shells."
    Path(server).unlink(missing_ok=True)


def remove_checkpoints() -> None:
    """They lie in the user's repositories, and hold copies of files."""
    with contextlib.suppress(StorageError):
        if paths.database_file().exists():
            pruning.prune(App(), everything=True)


def _agents_terminals() -> set[str | None]:
    """Not every agent can be told by its command line. A corrupt database must not stop a purge."""
    with contextlib.suppress(StorageError):
        if paths.database_file().exists():
            return {each.place.tty for each in tabs.running(App())}
    return set()


def _autostart() -> Iterator[str]:
    if autostart.turn_off():
        yield f"Removed {autostart.place()}."


def _launcher() -> Iterator[str]:
    if place := app_launcher.uninstall():
        yield f"Removed {place}."


def _completions() -> Iterator[str]:
    for path in filter(own_files.is_ours, paths.completion_files().values()):
        own_files.remove(path)
        yield f"Removed {path}."
