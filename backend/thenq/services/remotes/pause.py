"""Pause all, for every machine. One that is out of reach hears of it when it is back, before it gets any note."""

from contextlib import suppress
from functools import partial

from thenq.core.errors import ThenqError
from thenq.services.app import App
from thenq.services.remotes.machine import Machine


def set_paused(app: App, machines: list[Machine], on: bool) -> None:
    """It waits a moment for those that are in reach."""
    with app.database.transaction():
        app.choices.set_paused(on)
        for machine in machines:
            app.remotes.want_pause(machine.name, on)
    # Not in the lane of its transfers, where a large file may be under way.
    app.lanes.wait([app.lanes.run(f"pause of {each.name}", "", partial(_try, app, each)) for each in machines])


def tell(app: App, machine: Machine) -> None:
    """If it has not heard of the latest yet."""
    with machine.pausing:
        if (wanted := app.remotes.wanted_pause(machine.name)) is not None:
            machine.call("POST", "/api/pause", {"on": wanted})
            with app.database.transaction():
                if app.remotes.wanted_pause(machine.name) == wanted:
                    app.remotes.want_pause(machine.name, None)


def _try(app: App, machine: Machine) -> None:
    """The outbox tries again."""
    with suppress(ThenqError):
        tell(app, machine)
