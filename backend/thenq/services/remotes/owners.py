"""Which machine has a note or a plan. Their ids are the same on both sides, unless another machine has one too."""

import threading
from collections import Counter

from thenq.core.ids import NoteId
from thenq.core.machines import machine_of, on_machine
from thenq.services.app import App
from thenq.services.plans import records

_MAX_IDS = 100_000


class Owners:
    def __init__(self, app: App) -> None:
        self._app, self._lock = app, threading.Lock()
        self._by_id: dict[str, str] = {}
        self._counts = Counter[str]()

    def claim(self, machine: str, its_id: str) -> str:
        """The id to show for it. No machine can take one that is in use here, or on another."""
        if its_id not in self._by_id and not self.is_here(its_id, but_for=machine):
            with self._lock:
                if self._counts[machine] < _MAX_IDS:
                    self._counts[self._by_id.setdefault(its_id, machine)] += 1
        return its_id if self._by_id.get(its_id) == machine else on_machine(machine, its_id)

    def find(self, shown_id: str) -> str | None:
        return machine_of(shown_id) or self._by_id.get(shown_id)

    def is_here(self, an_id: str, but_for: str | None = None) -> bool:
        """`but_for`: a note that is kept for that machine is its note."""
        if (note := self._app.notes.find(NoteId(an_id))) is not None:
            return but_for is None or machine_of(note.tab) != but_for
        return records.find(self._app, an_id) is not None

    def drop(self, an_id: str) -> None:
        self._by_id.pop(an_id, None)

    def forget(self, machine: str) -> None:
        with self._lock:
            self._by_id = {an_id: owner for an_id, owner in self._by_id.items() if owner != machine}
            del self._counts[machine]
