"""The processor time that the app and all its children take while nothing happens, and their memory."""

import time

from bench import usage
from bench.figures import Row
from bench.scenes import CROWD
from bench.tray_scene import NOTES, bare_tray, show_window, tray_scene

SESSIONS = 10
# Several rounds of every repeating job, and the page's clock.
SPAN_SECONDS = 40
# A web view goes on compiling and collecting for a while.
SETTLE_SECONDS = 12
CROWD_MEGABYTES = 120


def processor_row(measure, world, target=None):
    with bare_tray(world) as bare:
        used, floor = usage.processor_percent([world.backend.pid, bare], SPAN_SECONDS)
    words = f"{used:.2f}%", f"a bare tray icon: {floor:.2f}%", f"{target:g}%" if target else ""
    return Row(f"Idle processor, {measure}", *words, target and used <= target)


def rows():
    with tray_scene(SESSIONS) as (world, desktop, _):
        scene = f"{SESSIONS} sessions, {NOTES:,} notes"
        show_window(world, desktop)
        time.sleep(SETTLE_SECONDS)
        yield processor_row(f"{scene}, window shown", world, 1)
        yield Row(f"Memory, {scene}, with the window", f"{usage.megabytes(world.backend.pid):.0f} MB")
        world.thenq("toggle")
        desktop.wait_gone()
        time.sleep(SETTLE_SECONDS)
        yield processor_row(f"{scene}, window hidden", world, 0.3)
    with tray_scene(CROWD) as (world, _, _):
        scene = f"{CROWD} sessions, {NOTES:,} notes, tray only"
        used = usage.megabytes(world.backend.pid)
        yield Row(f"Memory, {scene}", f"{used:.0f} MB", "", f"{CROWD_MEGABYTES} MB", used <= CROWD_MEGABYTES)
        yield processor_row(scene, world)
