"""The reasons for which a note waits, and which of them the user may override."""

from typing import Literal, get_args

# In order of precedence: the first that applies is the one reported.
Hold = Literal[
    "no_agent",
    "no_route",
    "no_folder",
    "dialog",
    "unconfirmed",
    "editing",
    "paused",
    "parked",
    "scheduled",
    "after",
    "check",
    "no_clear",
    "clearing",
    "busy",
    "question",
    "limit",
    "error",
    "refused",
    "missing",
    "unresumed",
    "interrupted",
    "exited",
    "unread_turn",
    "background",
    "draft",
    "copy_mode",
    "small_pane",
    "unknown_screen",
    "auto_off",
    "budget",
]
PRECEDENCE: tuple[Hold, ...] = get_args(Hold)

# Those that the end of the last turn has left.
_OF_A_TURN: set[Hold] = {"limit", "error", "refused", "missing", "unresumed", "interrupted", "exited", "unread_turn"}
_BY_SEND: set[Hold] = {"parked", *_OF_A_TURN}
_OF_A_CONDITION: set[Hold] = {"scheduled", "after", "check", "no_clear", "clearing"}
_BY_FORCE: set[Hold] = {"no_folder", "paused", "question", "background", *_OF_A_CONDITION}
# These are the same hold from turn to turn, so an override of one outlasts the turn in which it was given.
LASTING: set[Hold] = {"paused", "parked", "scheduled", "after", "check", "no_clear"}


def overridable(*, force: bool, now: bool, only: Hold | None = None) -> set[Hold]:
    """`only` narrows `force` to the one hold that the user was shown."""
    by_now: set[Hold] = {"busy"} if now else set()
    return _BY_SEND | {hold for hold in _BY_FORCE if force and only in (None, hold)} | by_now


def first(holds: set[Hold]) -> Hold | None:
    return min(holds, key=PRECEDENCE.index, default=None)
