"""The real quick-note box, its hotkey, and what only a native window can do."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
from PIL import Image, ImageStat

from harness.desktop import SCREEN, Desktop
from harness.waiting import wait_for

QUICK = "Quick note"


def setting(world, key, value):
    world.api("/api/settings", {"key": key, "value": value}, "PATCH")


def wait_notes(world, count):
    wait_for(lambda: len(world.state()["notes"]) == count, lambda: f"{count} notes in {world.state()['notes']}")
    return sorted(world.state()["notes"], key=lambda note: note["created_at"])[-1]


def wait_draft(world, key, check):
    wait_for(lambda: check(str(world.api("/api/memory").get(key, ""))), lambda: str(world.api("/api/memory")))


def odd_files(world):
    files = [world.home / name for name in ("my report #1 100%.pdf", "it's ü.txt")]
    for file in files:
        file.write_text("x")
    return [*files, world.home]


def test_the_quick_note_box(world):
    desktop = Desktop(world)
    app = world.serve("start", "--here")
    api = world.stand_in("api").session_id
    assert "No session matches" in world.thenq("quick", "nobody", check=False).stderr

    world.thenq("quick", "api")
    window = desktop.wait_focused(QUICK)
    desktop.wait_painted(window)
    desktop.type("Aimed from the command")
    desktop.keys("Return")
    assert wait_notes(world, 1).items() >= {"text": "Aimed from the command", "session": api}.items()
    desktop.wait_gone(QUICK)

    # A hotkey that cannot be had is explained, until there is one that can.
    for keys, cause in [("alt+tab", "Another program"), ("ctrl+nokey", "no key named"), ("shift+n", "typing")]:
        setting(world, "hotkey", keys)
        wait_for(lambda cause=cause: cause in str(world.state()["problems"]), cause)
    setting(world, "hotkey", "Ctrl+Alt+N")
    wait_for(lambda: not world.state()["problems"])

    desktop.keys("Num_Lock", "ctrl+alt+n")
    assert desktop.wait_focused(QUICK) == window
    desktop.type("Kept")
    desktop.keys("Escape")
    desktop.wait_gone(QUICK)
    desktop.keys("ctrl+alt+n")
    desktop.wait_focused(QUICK)
    desktop.keys("ctrl+a", "BackSpace", "ctrl+z", "End")
    files = odd_files(world)
    desktop.drop(files, window)
    wait_draft(world, "quick-draft", lambda draft: "report" in draft)
    desktop.run("xdotool", "windowactivate", "--sync", window)
    desktop.copy(Image.radial_gradient("L"))
    desktop.keys("ctrl+v")
    wait_draft(world, "quick-draft", lambda draft: ".png" in draft)
    desktop.keys("Return")
    note = wait_notes(world, 2)
    assert shlex.split(note["text"]) == ["Kept", *map(str, [*files, *(world.data / "images").iterdir()])]
    assert note["session"] == api

    # With a hotkey set, the box is made ready as the app starts, and stays out of sight.
    world.thenq("quit")
    app = world.serve("start", "--here")
    wait_for(lambda: desktop.run("xdotool", "search", "--name", QUICK), "the hidden box")
    assert psutil.Process(app.pid).children() and not desktop.windows(".*[Qq].*")
    assert (world.home / "backend.log").read_text() == ""


def test_the_main_window_follows_the_desktop_and_takes_files(world):
    desktop = Desktop(world)
    program = [sys.executable, str(Path(__file__).parents[2] / "harness/portal.py"), "1"]
    portal = world.spawn(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    assert portal.stdout.readline() == b"ready\n"
    world.serve("start", "--here")
    # As if it had been left on a second screen that is gone.
    (world.data / "window").mkdir()
    place = world.data / "window/place.json"
    place.write_text("[3000, -900, 700, 500]")
    world.thenq("show")
    window = desktop.wait_focused()
    desktop.wait_painted(window)
    box = desktop.geometry(window)
    assert (box["WIDTH"], box["HEIGHT"]) == (700, 500) and 0 <= box["X"] <= SCREEN[0] - 690 and box["Y"] >= 0

    def brightness():
        inside = (box["X"] + 50, box["Y"] + 50, box["X"] + 600, box["Y"] + 400)
        return ImageStat.Stat(desktop.screenshot().crop(inside).convert("L")).median[0]

    wait_for(lambda: brightness() < 70, "a dark page")
    portal.stdin.write(b"2\n")
    wait_for(lambda: brightness() > 190, "a light page")

    for above in (True, False):
        setting(world, "window_keep_above", above)
        wait_for(lambda above=above: ("ABOVE" in desktop.run("xprop", "-id", window, "_NET_WM_STATE")) == above)

    files = odd_files(world)
    desktop.drop(files, window)
    wait_draft(world, "draft-ideabox", lambda draft: "report" in draft)
    desktop.run("xdotool", "windowactivate", "--sync", window)
    desktop.keys("Return")
    assert shlex.split(wait_notes(world, 1)["text"]) == list(map(str, files))

    # With nothing on the clipboard, paste finds the screenshot that was just taken.
    shot = world.home / "Pictures/Screenshot 1.png"
    shot.parent.mkdir()
    Image.radial_gradient("L").save(shot)
    desktop.keys("ctrl+v")
    wait_draft(world, "draft-ideabox", lambda draft: shot.name in draft)

    desktop.run("wmctrl", "-ir", window, "-e", "0,120,90,640,480")
    wait_for(lambda: json.loads(place.read_text()) == [120, 90, 640, 480], place.read_text)
    left_at = desktop.geometry(window)
    desktop.keys("Escape")
    desktop.wait_gone()
    world.thenq("quit")
    world.thenq("show")
    assert desktop.geometry(desktop.wait_focused()) | {"WINDOW": 0} == left_at | {"WINDOW": 0}
