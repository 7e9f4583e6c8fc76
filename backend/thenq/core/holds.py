"""The reasons for which a note waits, and which of them the user may override."""

from typing import Literal, get_args

# In order of precedence: the first that applies is the one reported.
Hold = Literal[
    "no_agent",
    "no_route",
    "dialog",
    "unconfirmed",
    "editing",
    "busy",
    "question",
    "limit",
    "error",
    "interrupted",
    "unread_turn",
    "background",
    "draft",
    "copy_mode",
    "unknown_screen",
    "auto_off",
    "budget",
]
PRECEDENCE: tuple[Hold, ...] = get_args(Hold)

_BY_SEND: set[Hold] = {"limit", "error", "interrupted", "unread_turn"}
_BY_FORCE: set[Hold] = {"question", "background"}


def overridable(*, force: bool, now: bool) -> set[Hold]:
    by_now: set[Hold] = {"busy"} if now else set()
    return _BY_SEND | (_BY_FORCE if force else set()) | by_now


def first(holds: set[Hold]) -> Hold | None:
    return min(holds, key=PRECEDENCE.index, default=None)
