"""Worlds to measure in: with one session or a hundred, and with an empty store or a full one."""

import contextlib
import json
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path

from harness.waiting import wait_for
from harness.world import World

CROWD, OPEN, CLOSED = 100, 10_000, 100_000
# Lets the work that follows one sample end before the next begins.
REST_SECONDS = 0.03
FILL = """
import json, sys, time
from thenq.core.notes.conditions import Conditions
from thenq.core.notes.note import Note
from thenq.services.app import App

tabs, open_notes, closed, parked = json.load(sys.stdin)
now = time.time()
App().notes.add_all([
    Note(
        id=f"{n * 2654435761 % 2**32:08x}", text=f"Note {n}: retry the upload once before giving up",
        session=tabs[n % len(tabs)], created_at=now, position=n, conditions=Conditions(parked=parked),
        **({"status": "done", "closed_at": now - n} if n >= open_notes else {}),
    )
    for n in range(open_notes + closed)
])
"""


class Puppet:
    """The benchmark's end of `puppet.py`."""

    def __init__(self, world, name):
        command = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("puppet.py"))])
        self.pane = world.open_pane(f"exec {command}", name)

    def order(self, *words):
        """When it began and ended, by the clock."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self.pane.cwd / "orders"))
            connection.sendall(json.dumps(words).encode())
            return json.loads(connection.recv(4096))

    def seconds(self, *words):
        time.sleep(REST_SECONDS)
        began, ended = self.order(*words)
        return ended - began


@contextlib.contextmanager
def scene(sessions):
    """A world with the hooks installed and the app running, and its puppets."""
    with World() as world:
        yield world, populate(world, sessions)


def populate(world, sessions):
    world.install_hooks()
    puppets = [Puppet(world, f"project{number}") for number in range(sessions)]
    wait_for(lambda: len(list(world.home.glob(".claude/sessions/*.json"))) == sessions, "the puppets", 90)
    world.serve()
    wait_for(lambda: [each["state"] for each in world.state()["sessions"]] == ["idle"] * sessions, world.state)
    return puppets


def fill(world, *, closed=CLOSED, parked=False):
    """Shares the notes out among the sessions, and starts the app again."""
    tabs = [each["id"] for each in world.state()["sessions"]]
    world.thenq("quit")
    wish = json.dumps([tabs, OPEN, closed, parked])
    subprocess.run([sys.executable, "-c", FILL], input=wish, text=True, env=world.env, check=True)
    world.serve()


def among(sessions):
    """What a row's name ends in."""
    return f", {sessions} sessions" if sessions > 1 else ""


def allowed(target, sessions):
    return target * 2 if sessions > 1 else target
