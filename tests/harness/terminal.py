"""A command in a pseudo-terminal of its own, outside tmux."""

import contextlib
import os
import subprocess
import termios
import threading

from harness.waiting import wait_for


class Terminal:
    def __init__(self, world, command, cwd=None, env=None):
        self._master, slave = os.openpty()
        termios.tcsetwinsize(slave, (40, 100))
        self.output = ""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave)
        self.process = world.spawn(
            ["/usr/bin/setsid", "--ctty", *command], cwd=cwd or world.home, env=world.env | (env or {}), **streams
        )
        os.close(slave)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with contextlib.suppress(OSError), os.fdopen(self._master, "rb", buffering=0) as stream:
            while data := stream.read(65536):
                self.output += data.decode(errors="replace")

    def type(self, keys):
        os.write(self._master, keys.encode())

    def wait_output(self, text):
        wait_for(lambda: text in self.output, lambda: f"{text!r} in {self.output!r}")

    def wait_exit(self):
        try:
            return self.process.wait(30)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"It goes on, after: {self.output!r}") from None
