"""Waiting until notes and plans have ended. It reads the store, so a restart of the app does not concern it."""

import time
from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from thenq.core.errors import NotFoundError
from thenq.core.ids import NoteId, PlanId
from thenq.core.notes.note import Note
from thenq.services.app import App
from thenq.services.delivery import schedule
from thenq.services.plans import overview

Outcome = Literal["done", "failed", "deleted", "cut_short", "pending"]
_POLL_SECONDS = 0.1
# An outcome can also change with the clock or the settings, and no write.
_REREAD_SECONDS = 2


class Awaited(Struct):
    id: str
    outcome: Outcome
    # The agent's closing message. None for a plan.
    result: str | None = None


def require_known(app: App, ids: list[str]) -> None:
    for name in ids:
        if app.notes.find(NoteId(name)) is None and overview.find(app, PlanId(name)) is None:
            raise NotFoundError(
                "There is no note or plan {id!r}. `thenq list` and `thenq plan show` list them.", id=name[:100]
            )


def read(app: App, ids: list[str]) -> list[Awaited]:
    with app.database.held_still():
        return [_read_one(app, each) for each in ids]


def until_settled(app: App, look: Callable[[], list[Awaited]], seconds: float) -> list[Awaited]:
    """As they are once that is so, or when the time is up. A remote's events are written to this store too."""
    deadline = time.monotonic() + seconds
    while True:
        version, began = app.database.outside_version(), time.monotonic()
        app.settings_file.reload()
        found = look()
        if is_settled(found) or began >= deadline:
            return found
        while (left := min(deadline, began + _REREAD_SECONDS) - time.monotonic()) > 0:
            time.sleep(min(left, _POLL_SECONDS))
            if app.database.outside_version() != version:
                break


def is_settled(found: list[Awaited]) -> bool:
    return has_failure(found) or all(each.outcome == "done" for each in found)


def has_failure(found: list[Awaited]) -> bool:
    return any(each.outcome not in ("done", "pending") for each in found)


def _read_one(app: App, name: str) -> Awaited:
    if (note := app.notes.find(NoteId(name))) is not None:
        return Awaited(name, _outcome_of(app, note), note.result)
    return Awaited(name, overview.outcome(app, PlanId(name)) or "pending")


def _outcome_of(app: App, note: Note) -> Outcome:
    if note.status == "done":
        return "failed" if note.has_open_failure else "done"
    if note.status == "cut_short" and not schedule.is_recovery_pending(app, note):
        return "cut_short"
    return "deleted" if note.status == "deleted" else "pending"
