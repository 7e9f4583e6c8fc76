"""Noticing what another process has stored. A command also tells the app, but it can die in between."""

import threading

from thenq.services.app import App
from thenq.services.faults import survived

LOOK_SECONDS = 0.8


def follow(app: App) -> None:
    """On a thread of its own, so that no hung tmux delays it."""

    def look() -> None:
        with survived(app, "outside writes"):
            for tab in app.database.changed_outside():
                app.changes.publish(tab)

    def run() -> None:
        while not app.stopping.wait(LOOK_SECONDS):
            look()

    look()
    threading.Thread(target=run, name="outside writes", daemon=True).start()
