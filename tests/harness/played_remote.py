"""The far end of a link that the test plays itself, so that it can say what no thenq would."""

import contextlib
import os
import shlex
import socket
import sys
import threading
import time

import msgspec

from thenq.core.remotes import messages
from thenq.core.remotes.messages import Answer, Hello, Open, Pushed
from thenq.system.link import Link

# What ssh runs there: it joins its input and output to the test.
_RELAY = """
import os, select, socket
test = socket.socket(socket.AF_UNIX)
test.connect("played.sock")
while True:
    source = select.select([0, test.fileno()], [], [])[0][0]
    if not (data := os.read(source, 1 << 16)):
        break
    sink = 1 if source else test.fileno()
    while data:
        data = data[os.write(sink, data) :]
"""


class PlayedRemote:
    """On `box`. Each link begins with `preamble` and `state`, and a request is answered from `answers`, by path."""

    def __init__(self, box):
        self.command = box.script("played", f"exec {shlex.join([sys.executable, '-ISc', _RELAY])}")
        self.state = {"type": "state", "sessions": [], "notes": [], "pools": [], "problems": []}
        self.state |= {"paused": False, "restorable": 0, "hooked": True}
        self.preamble, self.answers = b"", {}
        # All that the near side has sent.
        self.heard = []
        self.link = None
        self._address = box.home / "played.sock"
        self._listener = socket.create_server(str(self._address), family=socket.AF_UNIX)
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._address.unlink()

    def push(self, **message):
        self.link.send(Pushed(msgspec.json.encode(message)))

    def requests(self):
        return [each for each in self.heard if isinstance(each, Open)]

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=self._listener.accept()[:1], daemon=True).start()

    def _serve(self, wire):
        self.link = link = Link(wire)
        with wire, contextlib.suppress(OSError):
            wire.sendall(messages.greeting("0.0.0"))
            link.send(Hello(os.urandom(8).hex(), time.monotonic()))
            wire.sendall(self.preamble)
            link.start_beating()
            self.push(**self.state)
            for message in link.messages(messages.FromNear):
                self.heard.append(message)
                if isinstance(message, Open):
                    path = message.path.partition("?")[0]
                    status, body = (200, self.answers[path]) if path in self.answers else (404, {"error": "None."})
                    link.send(Answer(message.channel, status, msgspec.json.encode(body)))
        link.release()
