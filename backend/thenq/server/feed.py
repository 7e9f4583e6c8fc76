"""What one page, or one other machine, is sent: the whole state, and then what changes in each tab."""

import contextlib
import threading
import time
from typing import Protocol

import msgspec
from simple_websocket import ConnectionClosed

from thenq.core.errors import ThenqError
from thenq.core.ids import IDEABOX, SessionId, is_shared_tab
from thenq.core.machines import machine_of
from thenq.services.remotes.sources import Source
from thenq.services.views.note_views import NoteView

# A longer list follows its session's state after a pause, so that going through it holds up no hook call or delivery.
LONG_LIST = 200
_PAUSE_SECONDS_PER_NOTE = 0.0001


class Receiver(Protocol):
    def send(self, data: str) -> None: ...

    def close(self) -> None: ...


class Feed:
    """Sends on a thread of its own, so that a slow page holds up nothing else. Changes pile up as a set of tabs."""

    def __init__(self, source: Source, receiver: Receiver) -> None:
        self._source, self._receiver = source, receiver
        self._changed = threading.Condition()
        self._tabs: set[SessionId | None] = set()
        self._flushes: list[threading.Event] = []
        # What the page has: a hash of each session, and of each tab's notes by id, in their order.
        self._sessions: dict[str, int] = {}
        self._notes: dict[str, dict[str, int]] = {}
        self._machines = 0
        self._lists_due: dict[SessionId, float] = {}
        self._open = True
        threading.Thread(target=self._run, daemon=True).start()

    def mark(self, tab: SessionId | None) -> None:
        with self._changed:
            self._tabs.add(tab)
            self._changed.notify()

    def flush(self, seconds: float) -> None:
        """Waits until all that has changed so far is sent."""
        with self._changed:
            self._flushes.append(sent := threading.Event())
            self._changed.notify()
        sent.wait(seconds)

    def close(self) -> None:
        self._open = False
        self.mark(None)

    def _run(self) -> None:
        with contextlib.suppress(ConnectionClosed, OSError, ThenqError):
            self._source.begin()
            while True:
                tabs, flushes = self._next_tabs()
                if not self._open:
                    return
                if None in tabs or not all(self._send_tab(tab, at_once=bool(flushes)) for tab in tabs if tab):
                    self._send_state()
                elif any(map(machine_of, tabs)):
                    self._send_machines()
                for sent in flushes:
                    sent.set()
        self._receiver.close()

    def _next_tabs(self) -> tuple[set[SessionId | None], list[threading.Event]]:
        with self._changed:
            due = min(self._lists_due.values(), default=None)
            self._changed.wait_for(lambda: self._tabs or self._flushes, due and due - time.monotonic())
            tabs, flushes, self._tabs, self._flushes = self._tabs, self._flushes, set(), []
        return tabs | {tab for tab, due in self._lists_due.items() if flushes or due <= time.monotonic()}, flushes

    def _send_state(self) -> None:
        state = self._source.state()
        self._sessions, self._notes, self._lists_due = {each.id: _hash(each) for each in state.sessions}, {}, {}
        for note in state.notes:
            self._notes.setdefault(note.session or IDEABOX, {})[note.id] = _hash(note)
        self._machines = _hash(state.machines)
        self._send(type="state", **msgspec.structs.asdict(state))

    def _send_machines(self) -> None:
        machines = self._source.machines()
        before, self._machines = self._machines, _hash(machines)
        if before != self._machines:
            self._send(type="machines", machines=machines)

    def _send_tab(self, tab: SessionId, *, at_once: bool) -> bool:
        """Returns False if the tab is gone."""
        if is_shared_tab(tab):
            # A page that shows this pool or plan asks for it again.
            self._send(type="shared", tab=tab, **self._source.shared(tab))
            return True
        view = self._source.session(tab)
        if view is None and tab != IDEABOX:
            return False
        notes, order = self._changed_notes(tab) if at_once or self._is_list_due(tab) else ([], None)
        before, self._sessions[tab] = self._sessions.get(tab), _hash(view)
        if notes or order is not None or (view and before != self._sessions[tab]):
            self._send(type="tab", session=view, notes=notes, order=order)
        return True

    def _is_list_due(self, tab: SessionId) -> bool:
        length, now = len(self._notes.get(tab, ())), time.monotonic()
        return length <= LONG_LIST or self._lists_due.setdefault(tab, now + length * _PAUSE_SECONDS_PER_NOTE) <= now

    def _changed_notes(self, tab: SessionId) -> tuple[list[NoteView], list[str] | None]:
        self._lists_due.pop(tab, None)
        notes, before = self._source.notes(tab), self._notes.get(tab, {})
        after = self._notes[tab] = {note.id: _hash(note) for note in notes}
        changed = [note for note in notes if before.get(note.id) != after[note.id]]
        return changed, None if list(before) == list(after) else list(after)

    def _send(self, **message: object) -> None:
        self._receiver.send(msgspec.json.encode(message).decode())


def _hash(view: object) -> int:
    return hash(msgspec.json.encode(view))
