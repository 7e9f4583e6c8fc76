"""A turn's end with a large transcript: from the start of the Stop hook until the websocket says idle."""

import contextlib
import json
import time
from functools import partial

from simple_websocket import Client

from bench.figures import compared, interleaved
from bench.scenes import CROWD, REST_SECONDS, among, scene

ROUNDS = 40
# What "the same" allows for noise.
SAME = 1.1


def seconds_until(socket, puppet, order, state):
    time.sleep(REST_SECONDS)
    began, _ = puppet.order(order)
    while True:
        session = json.loads(socket.receive(30)).get("session") or {}
        if (session.get("cwd"), session.get("state")) == (str(puppet.pane.cwd), state):
            return time.time() - began


def turn_end(socket, puppet):
    seconds_until(socket, puppet, "prompt", "busy")
    return seconds_until(socket, puppet, "stop", "idle")


def rows():
    with contextlib.ExitStack() as stack:
        takers = {}
        for sessions, sizes in ((3, (0, 50, 500)), (CROWD, (50, 500))):
            world, puppets = stack.enter_context(scene(sessions))
            socket = Client.connect(world.url.replace("http", "ws", 1).replace("/?", "/ws?"))
            stack.callback(socket.close)
            for size, puppet in zip(sizes, puppets, strict=False):
                puppet.order("grow", size)
                takers[sessions, size] = partial(turn_end, socket, puppet)
        taken = interleaved(ROUNDS, takers)
    floor = taken.pop((3, 0))
    for (sessions, size), samples in taken.items():
        where, times = (among(sessions), 2) if sessions == CROWD else ("", SAME)
        yield compared(f"Turn end with a {size} MB transcript{where}", samples, "a small one", floor, times)
