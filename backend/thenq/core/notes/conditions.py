"""What a note may wait for beyond its agent being free, and what its work has to pass."""

from typing import Literal

from msgspec import Struct

from thenq.core.ids import NoteId

MAX_COMMAND_CHARS = 2000
CheckState = Literal["running", "passed", "failed"]


class Conditions(Struct, frozen=True, kw_only=True, omit_defaults=True):
    parked: bool = False
    # When it arms itself. It is cleared then, so that it fires once.
    at: float | None = None
    # The id of the note that has to be done first.
    after: NoteId | None = None
    fresh: bool = False
    check: str | None = None
    # It takes the place of the project's verify command. Empty: none, for a note that thenq itself has written.
    verify: str | None = None


class CheckRun(Struct, frozen=True):
    # The end of the turn after which it ran. It says nothing of any later one.
    turn_ended_at: float
    state: CheckState
    output: str = ""
