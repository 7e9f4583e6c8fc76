"""What thenq knows of a session only in memory. None of it is stored, and all of it goes with the session."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, field

from thenq.core.ids import SessionId

# Every command loads this module, and few need these.
if TYPE_CHECKING:
    from thenq.core.sessions.request import Answer
    from thenq.core.sessions.screen import Watch
    from thenq.core.sessions.session import Doubt, Session
    from thenq.core.sessions.stall import Stall
    from thenq.system.files import Stamp
    from thenq.system.git import Checkout


class LastPoll(Struct):
    """The latest poll, if it found nothing new."""

    session: Session
    stamps: list[Stamp | None]
    since: float
    # The files whose change calls for another poll. None until the session has been unchanged for a while.
    waking: list[str] | None = None


class OpenCall(Struct):
    """A hook call that waits for the user's answer to a request."""

    answer: Answer | None = None
    answered: threading.Event = field(default_factory=threading.Event)
    over: threading.Event = field(default_factory=threading.Event)
    delivered: bool = False


class SessionRuntime:
    """Times are by the monotonic clock."""

    def __init__(self) -> None:
        # Sessions
        self.watch: Watch | None = None
        self.last_poll: LastPoll | None = None
        self.checkout: Checkout | None = None
        # The session's folder and `since` when git was last asked for the checkout.
        self.checkout_sought: tuple[str, float] | None = None
        # Delivery
        self.draft_until = 0.0
        self.refused_until = 0.0
        self.check: threading.Thread | None = None
        # Workspace. Its first folder with that project's TODO.md, and all that the last sync of the file went by.
        self.todo_path: tuple[str, Path] | None = None
        self.todo_synced: object = None
        # Attention. Requests go by their ids. A doubt and a stall wait here until they have lasted.
        self.calls: dict[str, OpenCall] = {}
        self.judged_requests: set[str] = set()
        self.doubt: tuple[Doubt, float] | None = None
        self.stall: Stall | None = None
        self._locks: dict[str, threading.RLock] = {}

    @contextmanager
    def locked(self, purpose: str) -> Iterator[None]:
        """A generator, so that the runtime counts as in use for as long as the lock is held or awaited."""
        with self._locks.setdefault(purpose, threading.RLock()):
            yield


class Runtimes:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._kept: dict[SessionId, SessionRuntime] = {}
        # A dropped one that a thread still uses is handed out again, or two threads could each hold "its" lock.
        self._in_use = weakref.WeakValueDictionary[SessionId, SessionRuntime]()

    def of(self, session_id: SessionId) -> SessionRuntime:
        with self._guard:
            if session_id not in self._kept:
                self._kept[session_id] = self._in_use.setdefault(session_id, SessionRuntime())
            return self._kept[session_id]

    def all(self) -> dict[SessionId, SessionRuntime]:
        """With the dropped ones that a thread still uses, such as one that runs a check."""
        with self._guard:
            return dict(self._in_use.items())

    def drop(self, session_id: SessionId) -> None:
        with self._guard:
            self._kept.pop(session_id, None)
