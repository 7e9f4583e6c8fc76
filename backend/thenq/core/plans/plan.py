"""A plan that has been started. How far each item has come is on its note."""

import os
import re

from msgspec import Struct
from msgspec.structs import replace

from thenq.core.ids import NoteId, PlanId, SessionId
from thenq.core.notes.verification import VerifyCommand

MAX_AGENTS = 32


class Item(Struct, frozen=True, kw_only=True, omit_defaults=True):
    # Of its box.
    key: str
    title: str
    note: NoteId
    # Counted from 1.
    after: tuple[int, ...] = ()


class Member(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One of its agents."""

    worktree: str | None = None
    # The untracked files and folders that the worktree began with. They are no item's work.
    own_files: tuple[str, ...] = ()
    session: SessionId | None = None
    # It is to be started, or started again.
    is_due: bool = False
    # Why it takes no item until the plan is run again.
    failure: str | None = None


class Plan(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: PlanId
    title: str
    # The main checkout, and the checklist's path on the plan's branch.
    root: str
    file: str
    branch: str
    # Of the user's own copy, as it was when the plan was last run.
    digest: str = ""
    started_at: float
    verify: VerifyCommand | None = None
    preset: str | None = None
    items: tuple[Item, ...] = ()
    members: tuple[Member, ...] = ()
    # How many of the members take items.
    agents: int = 1
    is_stopped: bool = False
    # What keeps every item from landing.
    problem: str | None = None

    def number_of(self, note: NoteId) -> int | None:
        return next((n for n, item in enumerate(self.items, 1) if item.note == note), None)

    def member_in(self, session: SessionId | None) -> Member | None:
        return next((each for each in self.members if session and each.session == session), None)

    def with_member(self, index: int, **changes: object) -> "Plan":
        members = (replace(each, **changes) if at == index else each for at, each in enumerate(self.members))
        return replace(self, members=tuple(members))


def new_plan_id() -> PlanId:
    """No note's id begins with this letter."""
    return PlanId("p" + os.urandom(4).hex()[:7])


def as_name(words: str) -> str:
    """Fit for a branch and a file."""
    return re.sub(r"[^\w.-]+|\.{2,}|\.lock\Z", "-", words)[:60].strip("-.") or "plan"
