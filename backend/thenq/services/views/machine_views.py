"""A remote as scripts and the page see it. Fields may be added, never renamed or dropped."""

from typing import Literal

from msgspec import Struct

from thenq.core.ids import NoteId


class MachineView(Struct):
    name: str
    target: str
    command: str | None
    # `connecting` only until the first try has ended.
    state: Literal["connecting", "online", "offline"]
    # Why it is out of reach, and what to do.
    problem: str | None
    # While it is out of reach: when it was last heard of.
    stale_since: str | None
    # Of its thenq.
    version: str | None
    # False: no agent there has thenq's hooks. `thenq install-hooks` there adds them.
    hooked: bool
    paused: bool
    # The faults that its thenq reports.
    faults: list[str]
    # How many sessions it has, and how many it offers for a restore.
    sessions: int
    restorable: int
    # How many notes for it are kept here.
    kept: int


class RemovedMachineView(Struct):
    # The notes that were kept for it. They are now in the ideabox.
    notes: list[NoteId]
    # Those of them that it may have got.
    unsure: list[NoteId]
