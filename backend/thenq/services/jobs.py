"""Background jobs: those that repeat, and those that run when a session has changed. Both outlive their failures."""

import contextlib
import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from thenq.core.errors import ThenqError
from thenq.core.ids import SessionId
from thenq.core.sessions.session import Session
from thenq.services.app import App

logger = logging.getLogger(__name__)


@contextlib.contextmanager
def survived(app: App, job: str) -> Iterator[None]:
    """A failure is shown in the window and logged once. The job runs again at its next turn."""
    try:
        yield
    except Exception as error:
        if app.report_fault(job, str(error)):
            logger.error("%s: %s", job, error, exc_info=not isinstance(error, ThenqError | OSError))
    else:
        app.report_fault(job, None)


def repeat(app: App, job: Callable[[], object], seconds: Callable[[], float]) -> None:
    """On a thread of its own, after each pause of that many seconds, until the app stops."""

    def run() -> None:
        while not app.stopping.wait(seconds()):
            job()

    threading.Thread(target=run, name=job.__name__, daemon=True).start()


class ChangeListener:
    """Calls `look` for each session that has changed. It may return the seconds after which to call it again.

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
        self._app.changes.subscribe(self._mark)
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
        with survived(self._app, f"{self._job} in the pane of {tab}"), self._app.runtimes.of(tab).locked(self._job):
            self._look_at(tab)

    def _look_at(self, tab: SessionId) -> None:
        if (session := self._app.sessions.find(tab)) and (delay := self._look(session)):
            self._mark(tab, delay)
