"""A note's conditions as the user gives them, and the reasons to refuse them."""

import time

from msgspec import Struct
from msgspec.structs import replace

from thenq.core.errors import ThenqError
from thenq.core.ids import NoteId
from thenq.core.notes.conditions import MAX_CHECK_CHARS, Conditions
from thenq.core.notes.note import Note
from thenq.services.app import App


class Wanted(Struct, kw_only=True, forbid_unknown_fields=True):
    """A misspelt condition is refused, since the note would go without it."""

    parked: bool = False
    at: str | None = None
    after: NoteId | None = None
    fresh: bool = False
    check: str | None = None

    def read(self) -> Conditions:
        check = self.check and self.check.strip()
        if check is not None and (not 0 < len(check) <= MAX_CHECK_CHARS or "\0" in check):
            raise ThenqError(f"A check is a command of 1 to {MAX_CHECK_CHARS:,} characters.")
        return Conditions(parked=self.parked, at=self._moment(), after=self.after, fresh=self.fresh, check=check)

    def _moment(self) -> float | None:
        if self.at is None:
            return None
        from thenq.core import times

        return times.parse(self.at, time.time())


def with_conditions(app: App, note: Note, conditions: Conditions) -> Note:
    """Inside a transaction."""
    awaited = conditions.after
    while awaited is not None:
        if awaited == note.id:
            raise ThenqError("That would make a cycle: the note would wait for itself.")
        awaited = app.notes.get(awaited).conditions.after
    is_newly_fresh = conditions.fresh and not note.conditions.fresh
    if is_newly_fresh and note.session is not None and not app.sessions.get(note.session).can_clear:
        raise ThenqError(app.text("hold.no_clear"))
    return replace(note, conditions=conditions, check_run=None, cleared=None)
