"""A tmux server ends with its last pane. For a moment it still takes connections, and answers none."""

import contextlib
import os
import socket
import threading
from pathlib import Path

import pytest

from thenq.core.sessions.session import Pane
from thenq.system import tmux
from thenq.system.tmux import sessions as tmux_sessions
from thenq.system.tmux import shells as tmux_shells
from thenq.system.tmux import view as tmux_view

SERVER = "leaving"


@contextlib.contextmanager
def leaving(world, clients=1):
    """Hangs up on this many tmux clients, and is gone after the last."""
    path = Path(world.env["TMUX_TMPDIR"], f"tmux-{os.getuid()}", SERVER)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    world.own_server(SERVER)
    listener = socket.create_server(str(path), family=socket.AF_UNIX)
    listener.settimeout(30)
    heard = []

    def hang_up():
        while len(heard) < clients:
            with listener.accept()[0] as client:
                # A probe that only connects says nothing.
                heard.extend(filter(None, [client.recv(1)]))
                if len(heard) == clients:
                    listener.close()

    thread = threading.Thread(target=hang_up, daemon=True)
    thread.start()
    yield str(path)
    thread.join()
    assert len(heard) == clients


@pytest.mark.parametrize("clients", [1, 2], ids=["at the list of names", "at the start"])
def test_an_agent_starts_on_the_next_server(world, clients):
    with leaving(world, clients) as server:
        started = tmux_sessions.start(["cat"], world.home, "api", environment=world.env, socket=server)
    assert [each.pane for each in tmux.panes(server)] == [started.info.pane]


def test_a_shell_starts_on_the_next_server(world):
    with leaving(world, 2) as server:
        assert tmux_shells.panes(server, "shell") == []
        pane = tmux_shells.start(server, "shell", str(world.home))
    assert tmux_shells.panes(server, "shell") == [pane]


def test_a_view_finds_its_pane_gone(world):
    with leaving(world) as server, pytest.raises(tmux_view.PaneGoneError):
        tmux_view.View(Pane(server, "%0"), None, tmux_view.Size(80, 24))


def test_a_paste_may_have_been_typed(world):
    with leaving(world) as server, pytest.raises(tmux.TmuxTimeoutError):
        tmux.write(Pane(server, "%0"), "note", tmux.Glance())


def test_the_harness_opens_a_pane_on_the_next_server(world):
    with leaving(world) as server:
        pane = world.open_pane("cat", server=SERVER)
    assert [each.pane.id for each in tmux.panes(server)] == [pane.id]
