"""Ending a websocket so that nothing follows its close frame, which browsers report as an error."""

import contextlib
import socket
import threading
from collections.abc import Callable
from typing import Any

from simple_websocket import ConnectionClosed


def keep_frames_in_order(connection: Any) -> None:
    """The library encodes and writes a frame with no lock, while its own thread answers the page's close."""
    lock = threading.Lock()

    def locked(method: Callable[..., object]) -> Callable[..., object]:
        def call(*arguments: object, **options: object) -> object:
            with lock:
                return method(*arguments, **options)

        return call

    for name in ("send", "close", "_handle_events"):
        setattr(connection, name, locked(getattr(connection, name)))


def hang_up(connection: Any) -> None:
    # Werkzeug would write an HTTP status line after the close frame.
    with contextlib.suppress(ConnectionClosed, OSError):
        connection.close()
    with contextlib.suppress(OSError):
        connection.sock.shutdown(socket.SHUT_RDWR)
