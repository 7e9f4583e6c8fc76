"""A checkpoint: a checkout's working files at one moment."""

from msgspec import Struct


class Checkpoint(Struct, frozen=True, kw_only=True, omit_defaults=True):
    # The checkout, and the git folder that all its worktrees share. That outlasts a worktree.
    root: str
    repository: str
    # Under `refs/thenq/`.
    ref: str
    # When the reading of the files began.
    at: float
