"""What one page is sent: the whole state, and then what changes in each tab."""

import contextlib
import threading
import time

import msgspec
from simple_websocket import ConnectionClosed

from thenq.core.errors import ThenqError
from thenq.core.ids import IDEABOX, SessionId, is_shared_tab
from thenq.server.sockets import WebSocket
from thenq.services.app import App
from thenq.services.views import note_views, session_views, state_view

# A longer list follows its session's state after a pause, so that going through it holds up no hook call or delivery.
LONG_LIST = 200
_PAUSE_SECONDS_PER_NOTE = 0.0001


class Feed:
    """Sends on a thread of its own, so that a slow page holds up nothing else. Changes pile up as a set of tabs."""

    def __init__(self, app: App, connection: WebSocket) -> None:
        self._app, self._connection = app, connection
        self._changed = threading.Condition()
        self._tabs: set[SessionId | None] = set()
        # What the page has: a hash of each session, and of each tab's notes by id, in their order.
        self._sessions: dict[str, int] = {}
        self._notes: dict[str, dict[str, int]] = {}
        self._lists_due: dict[SessionId, float] = {}
        self._open = True
        threading.Thread(target=self._run, daemon=True).start()

    def mark(self, tab: SessionId | None) -> None:
        with self._changed:
            self._tabs.add(tab)
            self._changed.notify()

    def close(self) -> None:
        self._open = False
        self.mark(None)

    def _run(self) -> None:
        with contextlib.suppress(ConnectionClosed, OSError, ThenqError):
            while True:
                tabs = self._next_tabs()
                if not self._open:
                    return
                if None in tabs or not all(self._send_tab(tab) for tab in tabs if tab):
                    self._send_state()
        self._connection.close()

    def _next_tabs(self) -> set[SessionId | None]:
        with self._changed:
            due = min(self._lists_due.values(), default=None)
            self._changed.wait_for(lambda: self._tabs, due and due - time.monotonic())
            tabs, self._tabs = self._tabs, set()
        return tabs | {tab for tab, due in self._lists_due.items() if due <= time.monotonic()}

    def _send_state(self) -> None:
        state = state_view.of(self._app)
        self._sessions, self._notes, self._lists_due = {each.id: _hash(each) for each in state.sessions}, {}, {}
        for note in state.notes:
            self._notes.setdefault(note.session or IDEABOX, {})[note.id] = _hash(note)
        self._send(type="state", **msgspec.structs.asdict(state))

    def _send_tab(self, tab: SessionId) -> bool:
        """Returns False if the tab is gone."""
        if is_shared_tab(tab):
            # A page that shows this pool or plan asks for it again.
            self._send(type="shared", tab=tab)
            return True
        session = self._app.sessions.find_shown(tab)
        if session is None and tab != IDEABOX:
            return False
        view = session and session_views.of(self._app, session)
        notes, order = self._changed_notes(tab) if self._is_list_due(tab) else ([], None)
        before, self._sessions[tab] = self._sessions.get(tab), _hash(view)
        if notes or order is not None or (view and before != self._sessions[tab]):
            self._send(type="tab", session=view, notes=notes, order=order)
        return True

    def _is_list_due(self, tab: SessionId) -> bool:
        length, now = len(self._notes.get(tab, ())), time.monotonic()
        if length > LONG_LIST and self._lists_due.setdefault(tab, now + length * _PAUSE_SECONDS_PER_NOTE) > now:
            return False
        self._lists_due.pop(tab, None)
        return True

    def _changed_notes(self, tab: SessionId) -> tuple[list[note_views.NoteView], list[str] | None]:
        notes, before = note_views.open_notes(self._app, tab), self._notes.get(tab, {})
        after = self._notes[tab] = {note.id: _hash(note) for note in notes}
        changed = [note for note in notes if before.get(note.id) != after[note.id]]
        return changed, None if list(before) == list(after) else list(after)

    def _send(self, **message: object) -> None:
        self._connection.send(msgspec.json.encode(message).decode())


def _hash(view: object) -> int:
    return hash(msgspec.json.encode(view))
