"""The reasons for which a note waits, and which of them the user may override."""

from typing import Literal, get_args

# In order of precedence: the first that applies is the one reported.
Hold = Literal[
    "offline",
    "no_agent",
    "no_route",
    "no_folder",
    "dialog",
    "unconfirmed",
    "verifying",
    "checkout_busy",
    "editing",
    "paused",
    "parked",
    "scheduled",
    "after",
    "check",
    "no_clear",
    "clearing",
    "busy",
    "failed",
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
# What the user does to get past a hold.
Override = Literal["send", "force", "now"]

PRECEDENCE: tuple[Hold, ...] = get_args(Hold)

# Those that the end of the last turn has left.
_OF_A_TURN: set[Hold] = {"limit", "error", "refused", "missing", "unresumed", "interrupted", "exited", "unread_turn"}
_BY_SEND: set[Hold] = {"parked", "failed", *_OF_A_TURN}
_OF_A_CONDITION: set[Hold] = {"scheduled", "after", "check", "no_clear", "clearing"}
_BY_FORCE: set[Hold] = {"no_folder", "paused", "question", "background", *_OF_A_CONDITION}
# These are the same hold from turn to turn, so an override of one outlasts the turn in which it was given.
LASTING: set[Hold] = {"paused", "parked", "scheduled", "after", "check", "no_clear", "failed"}
# Nothing tells thenq when one of these is over, so a note that it holds is tried again on a timer.
POLLED: set[Hold] = {"no_folder", "checkout_busy"}


def overridden_by(hold: Hold) -> Override | None:
    """The least that it takes. None: nothing does."""
    return "send" if hold in _BY_SEND else "force" if hold in _BY_FORCE else "now" if hold == "busy" else None


def overridable(*, force: bool, now: bool, only: Hold | None = None) -> set[Hold]:
    """`only` narrows `force` to the one hold that the user was shown."""
    given = {"send": True, "force": force, "now": now, None: False}
    return {hold for hold in PRECEDENCE if given[by := overridden_by(hold)] and (by != "force" or only in (None, hold))}


def first(holds: set[Hold]) -> Hold | None:
    return min(holds, key=PRECEDENCE.index, default=None)
