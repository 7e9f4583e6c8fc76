"""How soon a warm quick-note box takes keys.

After the hotkey, a numbered key is pressed every 10 ms. The first that is in the note tells when the box was ready.
"""

import statistics
import string
import time

from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext import xtest

from bench.figures import Row
from harness.desktop import Desktop
from harness.waiting import wait_for
from harness.world import World

ROUNDS = 20
KEYS = string.ascii_lowercase + string.digits


def press(server, *names):
    codes = [server.keysym_to_keycode(XK.string_to_keysym(name)) for name in names]
    for kind, order in ((X.KeyPress, codes), (X.KeyRelease, reversed(codes))):
        for code in order:
            xtest.fake_input(server, kind, code)
    server.sync()


def one_round(world, desktop, server):
    began, pressed_at = time.monotonic(), {}
    press(server, "Control_L", "Alt_L", "n")
    for key in KEYS:
        time.sleep(0.01)
        press(server, key)
        pressed_at[key] = (time.monotonic() - began) * 1000
    desktop.wait_focused("Quick note")
    desktop.keys("period", "Return")
    [note] = wait_for(lambda: world.state()["notes"], "the note")
    world.api(f"/api/notes/{note['id']}/delete", {})
    desktop.wait_gone("Quick note")
    taken = note["text"].removesuffix(".")
    assert KEYS.endswith(taken), f"keys were lost after the first: {taken}"
    return pressed_at[taken[0]] if taken else float("inf")


def rows():
    with World() as world:
        desktop = Desktop(world)
        world.serve("start", "--here")
        world.api("/api/settings", {"key": "hotkey", "value": "ctrl+alt+n"}, "PATCH")
        wait_for(lambda: desktop.run("xdotool", "search", "--name", "Quick note"), "the warm box", 60)
        server = Display(world.env["DISPLAY"])
        times = []
        for _ in range(ROUNDS):
            time.sleep(1)
            times.append(one_round(world, desktop, server))
    figure = f"median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms"
    yield Row("Hotkey to the first key that a warm quick-note box takes", figure)
