"""The websocket: each page gets the tabs that change, and says which note it is editing."""

import contextlib
from typing import Any

import msgspec
from flask import Flask
from flask_sock import Sock
from msgspec import Struct
from simple_websocket import ConnectionClosed

from thenq.core.errors import ThenqError
from thenq.core.ids import NoteId
from thenq.core.malformed import MALFORMED
from thenq.server.feed import Feed
from thenq.server.sockets import hang_up, keep_frames_in_order
from thenq.services.app import App
from thenq.services.notes.editing import Editors

MAX_MESSAGE_BYTES = 4096


class Editing(Struct, tag="editing"):
    """None drops the edit that this page had open. Another note leaves it, as a closed socket does."""

    note: NoteId | None


def serve(flask: Flask, app: App) -> None:
    flask.config["SOCK_SERVER_OPTIONS"] = {"max_message_size": MAX_MESSAGE_BYTES}
    editors = Editors(app)

    def live(connection: Any) -> None:
        keep_frames_in_order(connection)
        editing: NoteId | None = None
        feed = Feed(app, connection)
        try:
            with app.changes.subscribed(feed.mark), contextlib.suppress(ConnectionClosed, ThenqError, *MALFORMED):
                feed.mark(None)
                while True:
                    before, editing = editing, msgspec.json.decode(connection.receive(), type=Editing).note
                    if editing is not None:
                        editors.open(editing)
                    if before is not None:
                        editors.close(before, dropped=editing is None)
        finally:
            feed.close()
            hang_up(connection)
            if editing is not None:
                editors.close(editing, dropped=False)

    Sock(flask).route("/ws")(live)
