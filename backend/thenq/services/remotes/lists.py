"""Lists that hold every machine. None of them waits long for one."""

import contextlib
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from pathlib import PurePath

from msgspec.structs import replace

from thenq.core.errors import ThenqError
from thenq.core.ids import NoteId, SessionId, pool_tab
from thenq.core.machines import bare, machine_of
from thenq.services.app import App
from thenq.services.remotes.machine import Machine
from thenq.services.remotes.machines import Machines
from thenq.services.views import pool_views, session_views
from thenq.services.views.pool_views import PoolView
from thenq.services.views.session_views import SessionView


def waiting(app: App, machines: Machines) -> list[SessionView]:
    """Most urgent first."""
    found = [(each.need, each) for each in (*session_views.waiting(app), *machines.sessions()) if each.need]
    return [each for _, each in sorted(found, key=lambda pair: (pair[0].group, datetime.fromisoformat(pair[0].since)))]


def pools(app: App, machines: Machines) -> list[PoolView]:
    """A remote's have the notes that are kept for them at their end."""
    found = {each.directory: each for machine in machines.all() for each in machine.mirror.pools}
    kept = {note.pool for note in app.notes.kept() if note.pool}
    for folder in kept:
        pool = found.get(folder) or PoolView(folder, PurePath(bare(folder)).name, [], [])
        arrived = {note.id for note in pool.notes}
        waiting = [note for note in machines.notes(pool_tab(folder)) if note.id not in arrived]
        found[folder] = replace(pool, notes=[*pool.notes, *waiting])
    return [*pool_views.every_pool(app), *found.values()]


def mark_read(app: App, machines: Machines, owners: Mapping[NoteId, Machine | None], session: SessionId | None) -> None:
    """The remotes' part. What does not reach one stays unread."""
    tickets = []
    for machine in machines.all():
        notes = [bare(each) for each, owner in owners.items() if owner is machine]
        there = bare(session) if session and (session == "*" or machine_of(session) == machine.name) else None
        if notes or there:
            body = {"notes": notes, "session": there}
            tickets.append(app.lanes.run(f"reading on {machine.name}", str(body), partial(_tell, machine, body)))
    app.lanes.wait(tickets)


def _tell(machine: Machine, body: object) -> None:
    with contextlib.suppress(ThenqError):
        machine.call("POST", "/api/results/read", body)
