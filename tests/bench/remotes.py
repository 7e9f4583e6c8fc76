"""Other machines, each behind a real sshd: how soon an event there shows here, and what they cost here while idle."""

import contextlib
import time
from functools import partial

from simple_websocket import Client

from bench import usage
from bench.figures import Row, interleaved, ms, percentile
from bench.idle import SETTLE_SECONDS
from bench.scenes import populate
from bench.transcript import turn_end
from bench.tray_scene import show_window
from harness.desktop import Desktop
from harness.remote import Box, give_ssh
from harness.world import World

MACHINES, SESSIONS = 10, 20
ROUNDS = 100
ROUND_TRIPS = (0, 0.1)
ALLOWED_SECONDS = 0.05
# Twice the pause between two saves of a machine's copy.
SPAN_SECONDS = 120


def event_rows(near, boxes, puppets):
    """The floor is the same event on a machine's own websocket. Each taker has a machine to itself."""
    with contextlib.ExitStack() as stack:

        def taker(world, puppet):
            socket = Client.connect(world.url.replace("http", "ws", 1).replace("/?", "/ws?"))
            stack.callback(socket.close)
            return partial(turn_end, socket, puppet)

        takers = {"floor": taker(boxes[-1], puppets[-1][0])}
        for box, own, round_trip in zip(boxes, puppets, ROUND_TRIPS, strict=False):
            box.wire.delay = round_trip / 2
            takers[round_trip] = taker(near, own[0])
        taken = interleaved(ROUNDS, takers)

    def words(samples):
        return f"p50 {ms(percentile(samples, 50))}, p99 {ms(percentile(samples, 99))}"

    for round_trip in ROUND_TRIPS:
        measure = f"A remote's turn end to the websocket here, with a round trip of {round_trip * 1000:.0f} ms"
        target = round_trip + ALLOWED_SECONDS
        figures = words(taken[round_trip]), f"there: {words(taken['floor'])}", f"{target * 1000:.0f} ms"
        yield Row(measure, *figures, percentile(taken[round_trip], 99) <= target)


def idle_row(near, boxes, where):
    time.sleep(SETTLE_SECONDS)
    [used] = usage.processor_percent([near.backend.pid], SPAN_SECONDS)
    assert [len(box.wire.attempts) for box in boxes] == [1] * MACHINES, "A link broke."
    assert sum(each.name() == "ssh" for each in usage.family(near.backend.pid)) == MACHINES
    return Row(
        f"Idle processor, {MACHINES} remotes of {SESSIONS} sessions, {where}", f"{used:.2f}%", "", "1%", used < 1
    )


def rows():
    with World() as near, contextlib.ExitStack() as stack:
        give_ssh(near)
        desktop = Desktop(near)
        near.serve("start", "--here")
        desktop.tray_icon()
        boxes, puppets = [stack.enter_context(Box(near)) for _ in range(MACHINES)], []
        for number, box in enumerate(boxes):
            puppets.append(populate(box, SESSIONS))
            box.add(f"box{number}")
        assert len(near.state()["sessions"]) == MACHINES * SESSIONS
        yield idle_row(near, boxes, "tray only")
        yield from event_rows(near, boxes, puppets)
        show_window(near, desktop)
        yield idle_row(near, boxes, "window shown")
