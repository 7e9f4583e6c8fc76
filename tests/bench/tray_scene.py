"""The real app on a desktop, with sessions that have had a turn and 1,000 notes; and the least that a tray app is."""

import contextlib
import json
import subprocess
import sys
import time

from bench.scenes import FILL, Puppet
from harness.desktop import Desktop
from harness.waiting import wait_for
from harness.world import World

NOTES = 1000
SHELLS = 3
SETTLE_SECONDS = 3
BARE_TRAY = """
import importlib, os, sys
from PIL import Image
from thenq.system.desktop import display

for name in sys.argv[1:]:
    importlib.import_module(name)
os.environ.update(GDK_GL="disable", PYSTRAY_BACKEND="appindicator")
display.load_gi()
import pystray

pystray.Icon("floor", Image.new("RGB", (88, 88)), menu=pystray.Menu(pystray.MenuItem("Quit", print))).run(
    lambda icon: (setattr(icon, "visible", True), print(flush=True))
)
"""


@contextlib.contextmanager
def tray_scene(sessions):
    """Each session is in a git checkout of its own. A few more panes have only a shell."""
    with World() as world:
        desktop = Desktop(world)
        world.install_hooks()
        world.serve("start", "--here")
        desktop.tray_icon()
        for number in range(sessions):
            subprocess.run(["git", "init", "--quiet", world.home / f"project{number}"], env=world.env, check=True)
        puppets = [Puppet(world, f"project{number}") for number in range(sessions)]
        for _ in range(SHELLS):
            world.open_pane("exec bash --norc")
        wait_for(lambda: len(list(world.home.glob(".claude/sessions/*.json"))) == sessions, "the puppets", 90)
        for puppet in puppets:
            puppet.order("prompt")
            puppet.order("stop")
        wait_for(lambda: [each["state"] for each in world.state()["sessions"]] == ["idle"] * sessions, world.state)
        tabs = [each["id"] for each in world.state()["sessions"]]
        wish = json.dumps([tabs, NOTES - sessions, 0, False])
        subprocess.run([sys.executable, "-c", FILL], input=wish, text=True, env=world.env, check=True)
        # Each tab's last note comes through the app, which thereby sees the others.
        for tab in tabs:
            world.api("/api/notes", {"text": "Update the changelog", "session": tab})
        time.sleep(SETTLE_SECONDS)
        yield world, desktop, puppets


def show_window(world, desktop):
    world.thenq("show")
    desktop.wait_painted(desktop.wait_focused())


@contextlib.contextmanager
def bare_tray(world, *imports):
    """The pid of a Python that only shows a pystray icon."""
    command = [sys.executable, "-c", BARE_TRAY, *imports]
    with world.spawn(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout.readline(), "The bare tray did not start."
        time.sleep(1)
        try:
            yield process.pid
        finally:
            process.kill()
