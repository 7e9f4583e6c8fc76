"""The websocket: each page gets the tabs that change, and says which note it is editing."""

import contextlib
import socket
import threading
from collections import Counter
from typing import Any

import msgspec
from flask import Flask
from flask_sock import Sock
from msgspec import Struct
from simple_websocket import ConnectionClosed

from thenq.core.errors import ThenqError
from thenq.core.note import IDEABOX
from thenq.server.plumbing import MALFORMED
from thenq.services import present, queue
from thenq.services.app import App

MAX_MESSAGE_BYTES = 4096


class Editing(Struct, tag="editing"):
    note: str | None


class Editors:
    """A note is held for as long as any page edits it."""

    def __init__(self, app: App) -> None:
        self._app, self._pages = app, Counter[str]()

    def switch(self, before: str | None, after: str | None) -> None:
        with self._app.database.transaction(durable=False):
            for note_id, step in ((after, 1), (before, -1)):
                if note_id is not None:
                    self._pages[note_id] += step
                    queue.set_editing(self._app, note_id, self._pages[note_id] > 0)


class Feed:
    """Sends on a thread of its own, so that a slow page holds up nothing else. Changes pile up as a set of tabs."""

    def __init__(self, app: App, connection: Any) -> None:
        self._app, self._connection = app, connection
        self._changed = threading.Condition()
        self._tabs: set[str | None] = set()
        self._sent: dict[str | None, int] = {}
        self._open = True
        threading.Thread(target=self._run, daemon=True).start()

    def mark(self, tab: str | None) -> None:
        with self._changed:
            self._tabs.add(tab)
            self._changed.notify()

    def close(self) -> None:
        self._open = False
        self.mark(None)

    def _run(self) -> None:
        with contextlib.suppress(ConnectionClosed, OSError, ThenqError):
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._tabs)
                    tabs, self._tabs = self._tabs, set()
                if not self._open:
                    return
                for tab in [None] if None in tabs else tabs:
                    self._send(tab)
        hang_up(self._connection)

    def _send(self, tab: str | None) -> None:
        session = self._app.sessions.find_shown(tab) if tab else None
        if session is None and tab != IDEABOX:
            self._sent.clear()
            message = {"type": "state", **msgspec.structs.asdict(present.state(self._app))}
        else:
            view = session and present.session(self._app, session)
            message = {"type": "tab", "session": view, "notes": present.open_notes(self._app, tab)}
        text = msgspec.json.encode(message).decode()
        if self._sent.get(tab) != hash(text):
            self._sent[tab] = hash(text)
            self._connection.send(text)


def serve(flask: Flask, app: App) -> None:
    flask.config["SOCK_SERVER_OPTIONS"] = {"max_message_size": MAX_MESSAGE_BYTES}
    editors = Editors(app)

    def live(connection: Any) -> None:
        editing: str | None = None
        feed = Feed(app, connection)
        try:
            with app.changes.subscribed(feed.mark), contextlib.suppress(ConnectionClosed, ThenqError, *MALFORMED):
                feed.mark(None)
                while True:
                    before, editing = editing, msgspec.json.decode(connection.receive(), type=Editing).note
                    editors.switch(before, editing)
        finally:
            feed.close()
            hang_up(connection)
            editors.switch(editing, None)

    Sock(flask).route("/ws")(live)


def hang_up(connection: Any) -> None:
    # Werkzeug would write an HTTP status line after the close frame, which browsers report as an error.
    with contextlib.suppress(ConnectionClosed, OSError):
        connection.close()
    with contextlib.suppress(OSError):
        connection.sock.shutdown(socket.SHUT_RDWR)
