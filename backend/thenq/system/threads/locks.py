"""A lock for each session, so that what is slow for one makes no other wait."""

import threading
import weakref

from thenq.core.ids import SessionId


class Locks:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        # Each lasts for as long as a thread holds or awaits it.
        self._locks: weakref.WeakValueDictionary[tuple[str, str], threading.RLock] = weakref.WeakValueDictionary()

    def of(self, purpose: str, session_id: SessionId) -> "threading.RLock":
        with self._guard:
            return self._locks.setdefault((purpose, session_id), threading.RLock())
