"""A stall: a queue that only the user can move, and the one action that goes on."""

from typing import Literal, get_args

from msgspec import Struct

from thenq.core.ids import NoteId

# The holds, by their exact words, that last until the user acts.
HeldCause = Literal[
    "no_agent",
    "no_route",
    "no_folder",
    "dialog",
    "after_cut_short",
    "after_deleted",
    "after_ideabox",
    "after_failed",
    "check_failed",
    "no_clear",
    "clearing",
    "failed",
    "limit",
    "error",
    "refused",
    "missing",
    "unresumed",
    "interrupted",
    "exited",
    "draft",
    "copy_mode",
    "budget",
]
OwnCause = Literal["agent_gone", "start_failed", "unconfirmed", "in_box", "refused_in_box", "edit_left"]
Cause = Literal[HeldCause, OwnCause]
Action = Literal["renew", "send", "resend", "send_output", "restart", "shelve", "close", "terminal", "open", "accept"]
# These count as errors, but the fault is not the agent's.
SET_UP_FAULTS: tuple[Cause, ...] = ("refused", "missing", "unresumed")


class Stall(Struct, frozen=True):
    cause: Cause
    action: Action
    # The note that the action is for.
    note: NoteId | None = None
    # That note's first line, or the words of what failed.
    words: str = ""
    since: float = 0

    @property
    def quotes_failure(self) -> bool:
        return self.cause in (*SET_UP_FAULTS, "start_failed", "failed")

    @property
    def words_key(self) -> str:
        """Its cause, in a catalog."""
        return f"stall.{self.cause}" if self.cause in get_args(OwnCause) else f"hold.{self.cause}"
