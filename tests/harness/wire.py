"""A TCP relay on loopback that can be cut, frozen and slowed: the network between ssh and sshd."""

import contextlib
import math
import queue
import socket
import threading
import time


def _in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


def _hang_up(*ends):
    for end in ends:
        with contextlib.suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)


class Wire:
    def __init__(self, serve):
        """`serve` is given the far end of each connection, to hand to a server."""
        self.delay = 0.0  # Seconds, each way.
        self.attempts = []  # When each connection came in, by `time.monotonic`. Those during a cut too.
        self._serve = serve
        self.is_cut = False
        self._bytes_to_cut = math.inf
        self._open = set()
        self._lock = threading.Lock()
        self._outward, self._back = threading.Event(), threading.Event()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.mend()
        _in_background(self._accept)

    @property
    def open_connections(self):
        return len(self._open)

    def cut(self):
        """End each connection, losing what is under way, and turn new ones away."""
        with self._lock:
            self.is_cut, self._bytes_to_cut = True, math.inf
            for ends in list(self._open):
                _hang_up(*ends)
        self._outward.set()
        self._back.set()

    def cut_after(self, count):
        """Once that many more bytes have passed, either way."""
        self._bytes_to_cut = count

    def freeze(self, *, only_answers=False):
        """Pass nothing on, and tell neither side. New connections hang."""
        self._back.clear()
        if not only_answers:
            self._outward.clear()

    def mend(self):
        self.is_cut = False
        self._outward.set()
        self._back.set()

    def close(self):
        self.cut()
        _hang_up(self._listener)
        self._listener.close()

    def _accept(self):
        while True:
            try:
                near, _ = self._listener.accept()
            except OSError:
                return
            with self._lock:
                self.attempts.append(time.monotonic())
                if self.is_cut:
                    near.close()
                    continue
                with socket.create_server(("127.0.0.1", 0)) as door:
                    far = socket.create_connection(door.getsockname())
                    with door.accept()[0] as served:
                        self._serve(served)
                self._open.add((near, far))
            _in_background(self._relay, near, far)

    def _relay(self, near, far):
        with near, far:
            _in_background(self._pass_on, far, near, self._back)
            self._pass_on(near, far, self._outward)
            with self._lock:
                self._open.discard((near, far))

    def _pass_on(self, source, sink, flowing):
        under_way = queue.SimpleQueue()
        _in_background(self._take, source, under_way)
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                due, data = under_way.get()
                time.sleep(max(0, due - time.monotonic()))
                flowing.wait()
                if not data:
                    break
                with self._lock:
                    allowed = min(len(data), self._bytes_to_cut)
                    self._bytes_to_cut -= allowed
                sink.sendall(data[:allowed])
                if allowed < len(data):
                    self.cut()
        _hang_up(source, sink)

    def _take(self, source, under_way):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                under_way.put((time.monotonic() + self.delay, data))
        under_way.put((time.monotonic() + self.delay, b""))
