"""The Unix socket on which the backend takes hook and CLI calls.

A socket's path may have about 100 bytes, and a data folder's may be longer. So both ends, and the hook forwarder,
change to the folder and use the bare name.
"""

import contextlib
import os
import socket
from collections.abc import Iterator
from pathlib import Path

from thenq.system import paths

_NAME = "app.sock"


def path() -> Path:
    return paths.data_dir() / "run" / _NAME


def listen(backlog: int) -> socket.socket:
    """Only for the holder of the instance lock."""
    listener = socket.socket(socket.AF_UNIX)
    with _inside(paths.folder("run")):
        path().unlink(missing_ok=True)
        listener.bind(_NAME)
    listener.listen(backlog)
    return listener


def connect(timeout: float) -> socket.socket | None:
    """None when the app is not running."""
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(timeout)
    try:
        with _inside(path().parent):
            connection.connect(_NAME)
    except OSError:
        connection.close()
        return None
    return connection


def caller_left(connection: socket.socket) -> bool:
    try:
        return connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT) == b""
    except BlockingIOError:
        return False
    except OSError:
        return True


@contextlib.contextmanager
def _inside(folder: Path) -> Iterator[None]:
    # `contextlib.chdir` goes back by name, which fails in a working directory that has been removed.
    origin = os.open(".", os.O_RDONLY)
    try:
        os.chdir(folder)
        yield
    finally:
        os.fchdir(origin)
        os.close(origin)
