"""An attempt: one hand-over of a note, and what became of it."""

from typing import Literal

from msgspec import Struct

from thenq.core.ids import SessionId

RouteName = Literal["tmux", "stop_reply", "inbox", "next"]
# `unconfirmed`: no receipt came. `unknown`: the agent took it, and thenq did not follow its turn to the end.
Outcome = Literal["done", "cut_short", "unconfirmed", "unknown"]
# Why it was cut short.
Cause = Literal["interrupted", "error", "limited", "refused", "exited", "cleared", "missing", "unread"]
# How long a receipt is waited for before the user hears that there is none.
RECEIPT_SECONDS = 10


class Attempt(Struct, frozen=True, kw_only=True, omit_defaults=True):
    number: int
    outcome: Outcome
    # The note's text and session at that time.
    text: str
    session: SessionId | None = None
    # `text` is the output of a verify command that failed.
    is_retry: bool = False
    route: RouteName | None = None
    sent_at: float | None = None
    ended_at: float | None = None
    cause: Cause | None = None
    # The closing message, or the words of the error or of the hook that refused it.
    result: str | None = None
