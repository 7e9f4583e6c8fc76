"""How a plan's item gets from its agent's worktree onto the plan's branch."""

from msgspec import Struct

from thenq.core.notes.verification import VerifyRun


class Landing(Struct, frozen=True, kw_only=True, omit_defaults=True):
    # The item's own branch.
    branch: str
    # Without a verify command, the note's `verification` only counts the merges that failed.
    is_verified: bool = False
    # How many merges have had conflicts, and the files of the last.
    conflicts: int = 0
    conflicted: tuple[str, ...] = ()
    # The latest candidate. It is stored before the plan's branch moves, which so tells after a kill whether it did.
    commit: str | None = None
    # When the worktree was given to the verify command, until it is back on the item's branch.
    tried_at: float | None = None
    # The run that has passed on `commit`.
    run: VerifyRun | None = None
    has_landed: bool = False
