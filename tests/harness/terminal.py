"""A command in a pseudo-terminal of its own: a dark true-colour one, which answers queries as real ones do."""

import contextlib
import os
import re
import subprocess
import termios
import threading

from harness.waiting import wait_for

_ANSWERS = {
    b"\x1b[c": b"\x1b[?62;22c",
    b"\x1b[>c": b"\x1b[>1;10;0c",
    b"\x1b[>q": b"\x1bP>|thenq-terminal\x1b\\",
    b"\x1b[?996n": b"\x1b[?997;1n",
    b"\x1b]10;?": b"\x1b]10;rgb:dddd/dddd/dddd\x1b\\",
    b"\x1b]11;?": b"\x1b]11;rgb:1e1e/1e1e/1e1e\x1b\\",
}
_QUERY = re.compile(b"|".join(map(re.escape, _ANSWERS)))
_KEPT_CHARS = 1 << 20


class Terminal:
    NAME = "thenq-terminal"

    def __init__(self, world, command, cwd=None, env=None, size=(100, 40)):
        self._master, slave = os.openpty()
        self.resize(*size)
        self.output = ""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave)
        self.process = world.spawn(
            ["/usr/bin/setsid", "--ctty", *command], cwd=cwd or world.home, env=world.env | (env or {}), **streams
        )
        os.close(slave)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with contextlib.suppress(OSError), os.fdopen(self._master, "rb", buffering=0) as stream:
            # A query may come in two reads.
            before = b""
            while data := stream.read(65536):
                self.output = (self.output + data.decode(errors="replace"))[-_KEPT_CHARS:]
                asked = [found[0] for found in _QUERY.finditer(before + data) if found.end() > len(before)]
                os.write(self._master, b"".join(map(_ANSWERS.get, asked)))
                before = (before + data)[-8:]

    def resize(self, columns, rows):
        termios.tcsetwinsize(self._master, (rows, columns))

    def type(self, keys):
        os.write(self._master, keys.encode())

    def wait_output(self, text):
        wait_for(lambda: text in self.output, lambda: f"{text!r} in {self.output!r}")

    def wait_exit(self):
        try:
            return self.process.wait(30)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"It goes on, after: {self.output!r}") from None
