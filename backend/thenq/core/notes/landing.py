"""How a plan's item gets from its agent's worktree onto the plan's branch."""

from msgspec import Struct

from thenq.core.notes.verification import VerifyRun


class Landing(Struct, frozen=True, kw_only=True, omit_defaults=True):
    # The item's own branch.
    branch: str
    conflicts: int = 0
    # Stored before the plan's branch moves to it, so that the branch tells after a kill whether it did.
    commit: str | None = None
    # The run that passed on `commit`. None without a verify command.
    run: VerifyRun | None = None
    has_landed: bool = False
