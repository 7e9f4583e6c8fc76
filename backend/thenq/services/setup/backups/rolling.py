"""The running app's backups: one at its start, and one an hour while notes change."""

import threading
import time

from thenq.services.app import App
from thenq.services.jobs import survived
from thenq.services.setup.backups import health
from thenq.store import backups
from thenq.store.backups import Backup

INTERVAL_SECONDS = 3600
LOOK_SECONDS = 60
# The app starts without the backup of a store that is too large for this.
_START_SECONDS = 1


class RollingBackups:
    def __init__(self, app: App) -> None:
        self._app = app
        self._last: Backup | None = None
        self._looked = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, name="backups", daemon=True).start()
        self._looked.wait(_START_SECONDS)

    def look(self) -> None:
        app, last = self._app, self._last
        with survived(app, "backup"):
            mark = app.database.mark()
            # The wall clock, since the other one stops while a laptop sleeps.
            if last is None:
                self._last = backups.make("start")
            elif last.mark and last.mark.number != mark.number and abs(time.time() - last.at) >= INTERVAL_SECONDS:
                self._last = backups.make("changes")
            app.report_fault(
                "earlier store", app.text("backup.earlier_store") if health.has_lost_its_notes(app) else None
            )

    def _run(self) -> None:
        self.look()
        self._looked.set()
        while not self._app.stopping.wait(LOOK_SECONDS):
            self.look()
