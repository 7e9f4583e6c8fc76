"""Pause all, for every machine. One that is out of reach hears of it when it is back, before it gets any note."""

from thenq.services.app import App
from thenq.services.remotes.machines import Machines


def set_paused(app: App, machines: Machines, on: bool) -> None:
    """It waits a moment for those that are in reach."""
    with app.database.transaction():
        app.choices.set_paused(on)
        for machine in machines.all():
            app.remotes.want_pause(machine.name, on)
    app.lanes.wait([machines.outbox.flush(machine) for machine in machines.all()])
