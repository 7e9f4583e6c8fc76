"""A note's conditions as the user gives them."""

import time

from msgspec import Struct

from thenq.core.errors import ThenqError
from thenq.core.ids import NoteId
from thenq.core.notes.conditions import MAX_CHECK_CHARS, Conditions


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
        at = None
        if self.at is not None:
            # Not at the top: most notes have no time.
            from thenq.core import times

            at = times.parse(self.at, time.time())
        return Conditions(parked=self.parked, at=at, after=self.after, fresh=self.fresh, check=check)
