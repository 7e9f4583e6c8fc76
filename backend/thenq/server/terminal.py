"""One terminal's websocket. Binary messages are keys and output, and text messages are JSON."""

import contextlib
import threading
import time
from collections.abc import Callable
from typing import Annotated

import msgspec
from flask import current_app
from msgspec import Meta, Struct
from simple_websocket import ConnectionClosed

from thenq.core.errors import ThenqError
from thenq.core.ids import SessionId
from thenq.server.site import decode
from thenq.server.sockets import Connection
from thenq.services.app import App
from thenq.services.workspace.terminals import AttachedTerminal, Kind, UnavailableError
from thenq.system.process.pseudo_terminal import Size
from thenq.system.tmux import TmuxError, TmuxTimeoutError

MAX_VIEWS = 24
# Output that the page has not drawn yet. Past this nothing is read, and tmux skips ahead to the latest screen.
MAX_UNDRAWN_BYTES = 64 << 10
_POLL_SECONDS = 0.5
_FIRST_MESSAGE_SECONDS = 30
_ATTACH_SECONDS = 5

Cells = Annotated[int, Meta(ge=1, le=1000)]


class Fit(Struct, tag="fit"):
    """The size that the page has room for. It is the first message."""

    columns: Cells
    rows: Cells
    # The user has asked for this size, though their own terminal is attached too.
    insist: bool = False

    @property
    def size(self) -> Size:
        return Size(self.columns, self.rows)


class Drawn(Struct, tag="drawn"):
    bytes: Annotated[int, Meta(ge=0)]


class Relay:
    """The request's thread takes keys and follows tmux. A second thread passes the output on."""

    def __init__(self, connection: Connection, view: AttachedTerminal, fit: Fit) -> None:
        self._connection, self._view, self._fit = connection, view, fit
        self._terminal = view.tmux.terminal
        self._room = threading.Condition()
        self._attached = threading.Event()
        self._undrawn = 0
        self._flowing = True
        self._told: dict[str, object] = {}

    def run(self) -> None:
        output = threading.Thread(target=self._pass_output, daemon=True)
        try:
            self._tell_screen()
            output.start()
            self._take_input()
        finally:
            with self._room:
                self._flowing = False
                self._room.notify()
            self._view.tmux.leave()
            if output.is_alive():
                output.join()
            self._terminal.close()

    def _take_input(self) -> None:
        poll_at = 0.0
        while self._flowing:
            message = self._connection.receive(max(0, poll_at - time.monotonic()))
            if isinstance(message, bytes):
                # tmux discards what was typed before it took the terminal over.
                self._attached.wait(_ATTACH_SECONDS)
                with contextlib.suppress(OSError, TmuxError, TmuxTimeoutError):
                    self._view.tmux.type(message)
            elif message is not None and isinstance(said := decode(message, Fit | Drawn), Drawn):
                with self._room:
                    self._undrawn = max(0, self._undrawn - said.bytes)
                    self._room.notify()
            elif message is not None:
                self._fit, poll_at = said, 0
            if time.monotonic() >= poll_at:
                self._view.follow(self._fit.size, insist=self._fit.insist)
                self._tell_screen()
                poll_at = time.monotonic() + _POLL_SECONDS
        # Raises the reason, if the pane has gone. Otherwise someone has detached the client.
        self._view.follow(self._fit.size, insist=False)
        raise UnavailableError("detached")

    def _tell_screen(self) -> None:
        sight = self._view.tmux.state
        screen = {**self._terminal.size._asdict(), "shared": sight.shared, "full_screen": sight.full_screen}
        screen["smallest"] = self._view.smallest._asdict()
        if screen != self._told:
            self._told = screen
            _say(self._connection, type="screen", **screen)

    def _pass_output(self) -> None:
        with contextlib.suppress(ConnectionClosed, OSError):
            while self._await_room() and (data := self._terminal.read(_POLL_SECONDS)) is not None:
                if data:
                    self._attached.set()
                    with self._room:
                        self._undrawn += len(data)
                    self._connection.send(data)
        self._flowing = False

    def _await_room(self) -> bool:
        with self._room:
            self._room.wait_for(lambda: self._undrawn < MAX_UNDRAWN_BYTES or not self._flowing)
        return self._flowing


def stream(app: App, connection: Connection, session_id: SessionId, kind: Kind) -> None:
    """Runs until either end goes. If the terminal goes first, the page is told why."""
    free_views: threading.Semaphore = current_app.extensions["free_views"]
    try:
        fit = decode(connection.receive(_FIRST_MESSAGE_SECONDS) or "", Fit)
        if not free_views.acquire(blocking=False):
            raise ThenqError("{limit} terminals are open already, which is the limit. Close one.", limit=MAX_VIEWS)
        try:
            Relay(connection, AttachedTerminal(app, session_id, kind, fit.size), fit).run()
        finally:
            free_views.release()
    except UnavailableError as error:
        _say(connection, type="closed", reason=error.reason)
    except (ThenqError, OSError) as error:
        _say(connection, type="closed", reason="failed", cause=app.error_text(error))


def relay(app: App, connection: Connection, there: Callable[[], Connection]) -> None:
    """For a remote's terminal. Its own end paces the output, by what the page says that it has drawn."""

    def pass_on(source: Connection, sink: Connection) -> None:
        with contextlib.suppress(ConnectionClosed, OSError), contextlib.closing(sink):
            while (message := source.receive()) is not None:
                sink.send(message)

    try:
        channel = there()
    except (ThenqError, OSError) as error:
        _say(connection, type="closed", reason="failed", cause=app.error_text(error))
        return
    threading.Thread(target=pass_on, args=(connection, channel), daemon=True).start()
    with contextlib.closing(channel):
        pass_on(channel, connection)


def _say(connection: Connection, **message: object) -> None:
    connection.send(msgspec.json.encode(message).decode())
