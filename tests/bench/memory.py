"""The app's memory with only its tray, and whether that grows as hook events come."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

from bench import usage
from bench.figures import Row
from bench.tray_scene import NOTES, SETTLE_SECONDS, bare_tray, tray_scene

SESSIONS, MEGABYTES = 10, 60
EVENTS, WARM_UP, EVENTS_A_TURN = 100_000, 10_000, 250
# A leak of 12 bytes an event would exceed it.
FLAT_MEGABYTES = 1
LIBRARIES = ("flask", "simple_websocket", "click", "msgspec", "psutil", "sqlite3", "markdown_it", "PIL.ImageDraw")


def tool_event(world, session, number):
    """As the hook's `curl` posts it. Starting that 100,000 times would take half an hour."""
    name = "PostToolUse" if number % 2 else "PreToolUse"
    fields = {"tool_name": "Bash", "tool_use_id": f"call{number // 2}", "tool_input": {"command": f"make part{number}"}}
    body = json.dumps({"session_id": session["conversation"], **fields})
    head = f"POST /hook/claude/{name}?pid={session['pid']} HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n"
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(world.data / "run/app.sock"))
        connection.sendall((head + body).encode())
        assert b" 200 " in connection.recv(4096)


def play(world, puppets, first, last):
    """All sessions work at once."""
    sessions = {each["cwd"]: each for each in world.state()["sessions"]}

    def work(index, puppet):
        for start in range(first, last, EVENTS_A_TURN)[index :: len(puppets)]:
            puppet.order("prompt")
            for number in range(start, start + EVENTS_A_TURN - 2):
                tool_event(world, sessions[str(puppet.pane.cwd)], number)
            puppet.order("stop")

    with ThreadPoolExecutor(len(puppets)) as pool:
        list(pool.map(work, range(len(puppets)), puppets))
    time.sleep(SETTLE_SECONDS)
    return usage.anonymous_megabytes(world.backend.pid)


def floor(world, *imports):
    with bare_tray(world, *imports) as pid:
        return usage.megabytes(pid)


def rows():
    with tray_scene(SESSIONS) as (world, _, puppets):
        at_first = usage.megabytes(world.backend.pid)
        warm, late = play(world, puppets, 0, WARM_UP), play(world, puppets, WARM_UP, EVENTS)
        at_last = usage.megabytes(world.backend.pid)
        # Side by side they would share pages, and each would count for less.
        world.thenq("quit")
        floors = f"a bare tray icon: {floor(world):.0f} MB; with thenq's libraries: {floor(world, *LIBRARIES):.0f} MB"
    figure = f"{at_first:.0f} MB; after {EVENTS:,} hook events {at_last:.0f} MB"
    measure = f"Memory, {SESSIONS} sessions, {NOTES:,} notes, tray only"
    yield Row(measure, figure, floors, f"{MEGABYTES} MB", max(at_first, at_last) <= MEGABYTES)
    growth = f"{late - warm:+.1f} MB", "", f"{FLAT_MEGABYTES} MB", late - warm <= FLAT_MEGABYTES
    yield Row(f"Memory growth from hook event {WARM_UP:,} to {EVENTS:,}", *growth)
