"""Calling the running app over its private socket."""

import socket
import time
from typing import Any

import msgspec

from thenq.cli.output import warn
from thenq.core.errors import NotFoundError, ThenqError, UnreachableError
from thenq.services.app import App
from thenq.system import paths, threads
from thenq.system.process import instance, private_socket

ANSWER_SECONDS = 30
_START_SECONDS = 30
_QUIT_SECONDS = 15
_ERRORS = {b"404": NotFoundError, b"503": UnreachableError}


class NotRunningError(ThenqError):
    def __init__(self) -> None:
        super().__init__("The app is not running. Start it with `thenq`.")


class NoAnswerError(ThenqError):
    def __init__(self) -> None:
        super().__init__(f"The app did not answer. Try again, or see {paths.log_file()}.")


def is_running() -> bool:
    connection = private_socket.connect(1)
    if connection is not None:
        connection.close()
    return connection is not None


def settles_running() -> bool:
    """Like `is_running`, but waits out an app that is starting, stopping, or binding its socket again."""
    deadline = time.monotonic() + _START_SECONDS
    while not is_running():
        if not instance.is_held():
            return False
        if time.monotonic() > deadline:
            raise ThenqError(f"The app is running, but cannot be reached. See {paths.log_file()}.")
        time.sleep(0.03)
    return True


def post(path: str, body: object = None, *, method: str = "POST", timeout: float = ANSWER_SECONDS) -> Any:
    # Written out, because importing `http.client` takes longer than all the rest of `thenq add`.
    connection = private_socket.connect(timeout)
    if connection is None:
        raise NotRunningError
    data = msgspec.json.encode(body or {})
    try:
        with connection, connection.makefile("rb") as stream:
            connection.sendall(f"{method} {path} HTTP/1.0\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data)
            # Or Werkzeug waits 10 ms for more before it hangs up.
            connection.shutdown(socket.SHUT_WR)
            head, _, content = stream.read().partition(b"\r\n\r\n")
        answer = msgspec.json.decode(content)
    except (OSError, msgspec.DecodeError):
        raise NoAnswerError from None
    if (status := head.split()[1]) != b"200":
        raise _ERRORS.get(status, ThenqError)(answer["error"])
    return answer


def get(path: str, *, timeout: float = ANSWER_SECONDS) -> Any:
    return post(path, method="GET", timeout=timeout)


def refresh() -> bool:
    """Have the app look at the sessions now. False if it is not running."""
    if running := is_running():
        post("/control/refresh")
    return running


def ensure_running() -> None:
    if settles_running():
        return
    # A database that cannot be opened is reported here, and not just in the log.
    App().database.close()
    warn("starting the app in the background.")
    start("start", "--here")


def start(*arguments: str, environment: dict[bytes, bytes] | None = None) -> None:
    """In the background, and wait until it answers."""
    from thenq.system.process import launch

    child = launch.start_detached(*arguments, env=environment)
    threads.until(lambda: is_running() or child.poll(), _START_SECONDS)
    if not is_running():
        raise ThenqError(f"The app did not start. See {paths.log_file()}.")


def stop() -> None:
    """Waits until it has stopped."""
    if settles_running():
        post("/control/quit")
        if not threads.until(lambda: not instance.is_held(), _QUIT_SECONDS):
            raise ThenqError(f"The app has not stopped. Try again, or see {paths.log_file()}.")
