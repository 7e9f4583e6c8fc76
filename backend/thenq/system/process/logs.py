"""The app's log: all that it and its children print, without the sign-in token, in files of a bounded size."""

import atexit
import contextlib
import faulthandler
import logging
import os
import sys
import threading
from functools import partial
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from typing import BinaryIO

from thenq.system import paths

MAX_BYTES = 1_000_000
OLD_FILES = 2
_LINE_BYTES = 64 << 10
_END = b"\0thenq: end of output\n"
_DRAIN_SECONDS = 2
# One character is one byte in this encoding, so any output passes unchanged and is counted right.
_ANY_BYTES = "latin-1"


def open_current() -> BinaryIO:
    paths.folder("run")
    return open(paths.log_file(), "ab", buffering=0, opener=partial(os.open, mode=0o600))


def capture_output(secret: str) -> None:
    """Until this process ends. Whoever was reading its standard error still gets everything."""
    before = os.dup(1), os.dup(2)
    log = _Log(echo=before[1])
    reader, writer = os.pipe()
    copier = threading.Thread(target=_copy, args=(reader, log, secret.encode()), name="log", daemon=True)
    copier.start()
    os.dup2(writer, 1)
    os.dup2(writer, 2)

    @atexit.register
    def drain() -> None:
        sys.stdout.flush()
        sys.stderr.flush()
        os.dup2(before[0], 1)
        os.dup2(before[1], 2)
        # A browser that thenq has started may hold the pipe open for days.
        os.write(writer, _END)
        copier.join(_DRAIN_SECONDS)


def _copy(reader: int, log: "_Log", secret: bytes) -> None:
    lines = os.fdopen(reader, "rb", closefd=False)
    while not (line := lines.readline(_LINE_BYTES)).endswith(_END):
        # A line that was cut is ended, so the halves of a token cannot meet again.
        log.write(line.replace(secret, b"[hidden]").removesuffix(b"\n") + b"\n")
    log.write(line.removesuffix(_END).replace(secret, b"[hidden]"))


class _Log(RotatingFileHandler):
    """A full disk or a closed terminal costs lines, and never holds up whoever prints."""

    terminator = ""

    def __init__(self, echo: int) -> None:
        super().__init__(paths.log_file(), maxBytes=MAX_BYTES, backupCount=OLD_FILES, delay=True)
        self._echo: int | None = echo
        with contextlib.suppress(OSError):
            self.stream = self._open()
            if os.path.sameopenfile(self.stream.fileno(), echo):
                self._echo = None

    def write(self, line: bytes) -> None:
        with contextlib.suppress(OSError):
            # The user may have deleted the file.
            if self.stream and not os.fstat(self.stream.fileno()).st_nlink:
                self.stream = self._open()
        self.handle(logging.makeLogRecord({"msg": line.decode(_ANY_BYTES)}))
        with contextlib.suppress(OSError):
            if self._echo is not None:
                os.write(self._echo, line)

    def handleError(self, record: logging.LogRecord) -> None:
        """The default prints to standard error, which leads back to this log."""

    def _open(self) -> TextIOWrapper:
        # A crash in a C library leaves no time for the pipe.
        faulthandler.enable(open_current())
        return TextIOWrapper(open_current(), _ANY_BYTES)
