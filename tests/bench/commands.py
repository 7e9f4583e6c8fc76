"""`thenq add` beside a bare Python, and `add`, `done` and `history` on a full store beside an empty one."""

import contextlib
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from bench.figures import Row, compared, interleaved, ms
from bench.scenes import CLOSED, CROWD, OPEN, allowed, among, fill, scene
from thenq.system import files

ROUNDS = 15
INSTALLED = Path(sys.executable).with_name("thenq")


def run(world, *command):
    began = time.perf_counter()
    output = subprocess.check_output(command, env=world.env, cwd=world.home, text=True)
    return output, time.perf_counter() - began


def thenq(world, *arguments):
    taken = run(world, INSTALLED, *arguments)
    # An export that goes on in the background must not slow the next sample, which may be a floor.
    time.sleep(0.02)
    with files.locked(world.data / "run"):
        return taken


def three_commands(world, target):
    note, adding = thenq(world, "add", "--target", target, "Retry the upload")
    return adding, thenq(world, "done", note.strip())[1], thenq(world, "history")[1]


def full_row(measure, full, empty, times):
    figures, floors = ([statistics.median(each) for each in zip(*taken, strict=True)] for taken in (full, empty))
    ratios = [figure / floor for figure, floor in zip(figures, floors, strict=True)]
    words = ", ".join(f"{ms(figure)} ({ratio:.2f}×)" for figure, ratio in zip(figures, ratios, strict=True))
    return Row(measure, words, f"empty: {', '.join(map(ms, floors))}", f"{times:g}×", max(ratios) <= times)


def rows():
    with contextlib.ExitStack() as stack:
        worlds, takers = [], {}
        for sessions, is_full in ((1, False), (1, True), (CROWD, False), (CROWD, True)):
            world, [puppet, *_] = stack.enter_context(scene(sessions))
            if is_full:
                fill(world)
            worlds.append(world)
            takers[sessions, is_full] = partial(three_commands, world, puppet.pane.cwd.name)
        takers["python"] = lambda: run(worlds[0], sys.executable, "-c", "pass")[1]
        for state in ("running", "stopped"):
            taken = interleaved(ROUNDS, takers)
            for sessions in (1, CROWD):
                where, adds = f"app {state}{among(sessions)}", [each[0] for each in taken[sessions, False]]
                yield compared(f"`thenq add`, {where}", adds, "`python`", taken["python"], allowed(6, sessions))
                measure = f"`add`, `done`, `history` with {OPEN:,} notes and {CLOSED:,} closed, {where}"
                yield full_row(measure, taken[sessions, True], taken[1, False], allowed(1.2, sessions))
            for world in worlds:
                world.thenq("quit")
