"""Keeping the readable copies current while the app runs."""

import threading
import time

from thenq.services.app import App
from thenq.services.jobs import survived
from thenq.services.notes import exports
from thenq.services.sessions import naming

DELAY_SECONDS = 0.3
# A long queue is written less often.
_PROCESSOR_SHARE = 0.1


class Exporter:
    """Most changes are of a session's state, which the copies do not show, so those write nothing."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._changed = threading.Event()
        self._written: object = None

    def start(self) -> None:
        self._app.changes.subscribe(lambda _tab: self._changed.set())
        threading.Thread(target=self._run, name="export", daemon=True).start()

    def _run(self) -> None:
        app, cost = self._app, 0.0
        while self._changed.wait() and not app.stopping.wait(max(DELAY_SECONDS, cost / _PROCESSOR_SHARE)):
            self._changed.clear()
            began = time.thread_time()
            with survived(app, "export"):
                tabs = [(each.id, naming.label(app, each), naming.pinned(app, each)) for each in app.sessions.shown()]
                if (sources := (app.notes.revision(), tabs, app.settings)) != self._written:
                    exports.write(app)
                    self._written = sources
            cost = time.thread_time() - began
