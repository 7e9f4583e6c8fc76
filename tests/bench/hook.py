"""A blocking hook call, beside a bare POST to a server that does nothing."""

import contextlib
import socketserver
import threading
from functools import partial

from bench.figures import compared, interleaved
from bench.scenes import CROWD, allowed, among, scene

ROUNDS = 60


class Nothing(socketserver.BaseRequestHandler):
    def handle(self):
        received = b""
        while not received.endswith(b"}"):
            received += self.request.recv(65536)
        self.request.sendall(b"HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n")


@contextlib.contextmanager
def floor_server(path):
    with socketserver.UnixStreamServer(str(path), Nothing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield str(path)
        server.shutdown()


def rows():
    for sessions in (1, CROWD):
        with scene(sessions) as (world, [puppet, *_]), floor_server(world.home / "floor") as path:
            taken = interleaved(
                ROUNDS,
                {
                    "floor": partial(puppet.seconds, "post", path),
                    "turn": lambda puppet=puppet: (puppet.seconds("prompt"), puppet.seconds("stop")),
                },
            )
            # The line is silent about a call that failed.
            assert puppet.pane.wait_state("idle")["hooked"]
        for name, samples in zip(("prompt", "Stop"), zip(*taken["turn"], strict=True), strict=True):
            measure = f"A blocking hook call: {name}{among(sessions)}"
            yield compared(measure, samples, "`curl`", taken["floor"], allowed(1.5, sessions))
