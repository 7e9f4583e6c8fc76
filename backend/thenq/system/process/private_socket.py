"""The Unix socket on which the backend takes hook and CLI calls.

A socket's path may have about 100 bytes, and a data folder's may be longer. It is then reached through a short link to
its folder: changing to the folder, as the hook forwarder does, would move every thread of the process.
"""

import contextlib
import os
import socket
from collections.abc import Iterator
from pathlib import Path

from thenq.system import paths

_NAME = "app.sock"
_MAX_ADDRESS_BYTES = 100


def path() -> Path:
    return paths.data_dir() / "run" / _NAME


def listen(backlog: int) -> socket.socket:
    """Only for the holder of the instance lock."""
    listener = socket.socket(socket.AF_UNIX)
    (paths.folder("run") / _NAME).unlink(missing_ok=True)
    with _address() as address:
        listener.bind(address)
    listener.listen(backlog)
    return listener


def connect(timeout: float) -> socket.socket | None:
    """None when the app is not running."""
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(timeout)
    try:
        with _address() as address:
            connection.connect(address)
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
def _address() -> Iterator[str]:
    if len(os.fsencode(path())) <= _MAX_ADDRESS_BYTES:
        yield str(path())
        return
    # Not at the top: every command imports this module.
    import tempfile

    # TMPDIR may be too long as well.
    with tempfile.TemporaryDirectory(prefix="thenq-", dir="/tmp") as short:
        (link := Path(short, "run")).symlink_to(path().parent)
        yield str(link / _NAME)
