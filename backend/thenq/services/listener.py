"""A thread that looks at each session when it has changed, and sleeps otherwise."""

import math
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial

from thenq.core.ids import SessionId
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.faults import survived

# The page and the next note go first: all threads share one interpreter.
YIELD_SECONDS = 0.03


class Follower:
    """`look` may return the seconds after which it wants to see that session again, changed or not.

    One that `asks_tmux` is called for the sessions of different tmux servers side by side.
    """

    def __init__(self, app: App, job: str, look: Callable[[Session], float | None], *, asks_tmux: bool = False) -> None:
        self._app, self._job, self._look, self._asks_tmux = app, job, look, asks_tmux
        self._changed = threading.Condition()
        # When each tab is to be looked at. None stands for all.
        self._due: dict[SessionId | None, float] = {}

    def start(self, also: Iterable[SessionId] = ()) -> None:
        """It begins with the live sessions, and with `also`."""
        self._due = dict.fromkeys([None, *also], 0)
        self._app.changes.subscribe(lambda tab: self._mark(tab, YIELD_SECONDS))
        threading.Thread(target=self._run, name=self._job, daemon=True).start()

    def _mark(self, tab: SessionId | None, delay: float = 0) -> None:
        due = time.monotonic() + delay
        with self._changed:
            if due < self._due.get(tab, math.inf):
                self._due[tab] = due
                self._changed.notify()

    def _next(self) -> SessionId | None:
        with self._changed:
            while True:
                tab = min(self._due, key=self._due.__getitem__, default=None)
                wait = self._due[tab] - time.monotonic() if self._due else None
                if wait is not None and wait <= 0:
                    del self._due[tab]
                    return tab
                self._changed.wait(wait)

    def _run(self) -> None:
        app = self._app
        while True:
            tab = self._next()
            if app.stopping.is_set():
                return
            with survived(app, f"{self._job} of {tab}"):
                if tab is None:
                    for each in app.sessions.live():
                        self._mark(each.id)
                elif self._asks_tmux and (session := app.sessions.find(tab)):
                    server = session.place.pane.socket if session.place.pane else "plain terminals"
                    app.lanes.run(f"{self._job} of {server}", tab, partial(self._look_in_lane, tab))
                else:
                    self._look_at(tab)

    def _look_in_lane(self, tab: SessionId) -> None:
        # A session that has got another pane may still be looked at in its old lane.
        with survived(self._app, f"{self._job} in the pane of {tab}"), self._app.locks.of(self._job, tab):
            self._look_at(tab)

    def _look_at(self, tab: SessionId) -> None:
        if (session := self._app.sessions.find(tab)) and (delay := self._look(session)):
            self._mark(tab, delay)
