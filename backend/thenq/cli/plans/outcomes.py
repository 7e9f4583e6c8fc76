"""What has become of the notes and plans that `thenq wait` was given, on whichever machine they are."""

from concurrent.futures import ThreadPoolExecutor

import msgspec
from msgspec.structs import replace

from thenq.cli import client, machines
from thenq.cli.output import warn
from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.ids import NoteId
from thenq.services.app import App
from thenq.services.plans import awaiting, records
from thenq.services.plans.awaiting import Awaited

_ASK_SECONDS = 2


class Outcomes:
    def __init__(self, app: App, names: list[str]) -> None:
        self._app = app
        # By the name as it was given: its machine, and its id there.
        self._owners = {name: machines.owner_of(app, name) for name in names}
        self._plans = {name for name in names if records.find(app, name)}
        self._last = {name: Awaited(name, "pending") for name in names}
        self._silent: set[str] = set()
        for machine in {machine for machine, _ in self._owners.values() if machine}:
            machines.connect(machine)

    def read(self) -> list[Awaited]:
        """What a machine last said stands while it is out of reach."""
        for name in self._read_here():
            self._owners[name] = machines.owner_of(self._app, name)
            if self._owners[name][0] is None:
                awaiting.require_known(self._app, [name])
        if remotes := {machine for machine, _ in self._owners.values() if machine}:
            with ThreadPoolExecutor(len(remotes)) as pool:
                list(pool.map(self._ask, remotes))
        return list(self._last.values())

    def _read_here(self) -> list[str]:
        """Returns those that this store lacks. A note leaves it when a remote has taken it."""
        app, ids = self._app, self._on(None)
        with app.database.held_still():
            here = {name: it for name, it in ids.items() if name in self._plans or app.notes.find(NoteId(it))}
            self._take(here, awaiting.read(app, list(here.values())))
        return [name for name in ids if name not in here]

    def _ask(self, machine: str) -> None:
        ids = self._on(machine)
        try:
            answer = client.post(f"/remotes/{machine}/outcomes", {"ids": list(ids.values())}, timeout=_ASK_SECONDS)
        except NotFoundError:
            raise
        except ThenqError:
            if machine not in self._silent:
                warn(f"{machine} is out of reach. The wait goes on.")
            self._silent.add(machine)
        else:
            self._silent.discard(machine)
            self._take(ids, msgspec.convert(answer, list[Awaited]))

    def _on(self, machine: str | None) -> dict[str, str]:
        return {name: its_id for name, (owner, its_id) in self._owners.items() if owner == machine}

    def _take(self, ids: dict[str, str], found: list[Awaited]) -> None:
        self._last |= {name: replace(each, id=name) for name, each in zip(ids, found, strict=False)}
