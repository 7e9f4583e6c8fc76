"""The objects of the workspace, as the page sees them."""

from msgspec import Struct


class Unconfirmed(Struct):
    id: str
    kind: str
    words: str


class Todo(Struct):
    exists: bool
    # From the root of the session's project.
    path: str
    # Of this session's `### WAIT`, from 1.
    wait_line: int | None
    draft: str
    # Schedules and flags that thenq did not write. They act only once the user has confirmed them.
    unconfirmed: list[Unconfirmed]
