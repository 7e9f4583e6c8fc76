"""How long the real Claude Code's state takes to be right after what no Stop hook reports."""

import os
import signal
import time
from collections import defaultdict

from bench.figures import Row, ms
from harness.waiting import wait_for
from harness.world import World

ROUNDS = 5


def seconds_until(pane, state, act):
    began = time.monotonic()
    act()
    wait_for(lambda: (pane.session() or {"state": "ended"})["state"] == state)
    return time.monotonic() - began


def one_round(world, name):
    pane = world.claude(project=name)
    pane.prompt("go [[bash touch made; sleep 600]]")
    pid = pane.wait_state("waiting")["pid"]
    # A dialog ignores keys at first.
    time.sleep(1.5)
    yield "an approval in the terminal", seconds_until(pane, "busy", lambda: pane.keys("1"))
    yield "Esc", seconds_until(pane, "interrupted", lambda: pane.keys("Escape"))
    yield "a kill", seconds_until(pane, "ended", lambda: os.kill(pid, signal.SIGKILL))


def rows():
    for hooks in (True, False):
        with World() as world:
            if hooks:
                world.install_hooks()
            world.serve()
            times = defaultdict(list)
            for number in range(ROUNDS):
                for event, seconds in one_round(world, f"round{number}"):
                    times[event].append(seconds)
        figure = ", ".join(f"{event} {ms(max(found))}" for event, found in times.items())
        yield Row(f"The right state {'with' if hooks else 'without'} hooks, at the longest", f"after {figure}")
