"""The websocket: each page gets the tabs that change, and says which note it is editing."""

import contextlib
from collections import Counter
from typing import Any

import msgspec
from flask import Flask
from flask_sock import Sock
from msgspec import Struct
from simple_websocket import ConnectionClosed

from thenq.core.errors import ThenqError
from thenq.core.malformed import MALFORMED
from thenq.server.feed import Feed
from thenq.server.sockets import hang_up, keep_frames_in_order
from thenq.services.app import App
from thenq.services.notes import queue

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
            self._pages = +self._pages


def serve(flask: Flask, app: App) -> None:
    flask.config["SOCK_SERVER_OPTIONS"] = {"max_message_size": MAX_MESSAGE_BYTES}
    editors = Editors(app)

    def live(connection: Any) -> None:
        keep_frames_in_order(connection)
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
