"""A plan as scripts and the page see it. Fields may be added, never renamed or dropped."""

from msgspec import Struct

from thenq.core.ids import NoteId, PlanId, SessionId
from thenq.core.machines import Place
from thenq.core.plans.progress import ItemAction, ItemState, PlanState, Trouble


class OrderedItemView(Struct):
    # From 1, among the open items.
    n: int
    # Its first line, without the box.
    text: str
    # The items that it waits for directly. It also waits for whatever they do.
    after: list[int]
    heading: str | None
    # Its indented text.
    details: str


class PlanPreviewView(Struct):
    items: list[OrderedItemView]
    # How many are ticked, or have landed in an earlier run.
    ticked: int
    branch: str
    verify: str | None
    # The plan that a start would go on with.
    plan: PlanId | None
    # What will stop the run, or leave it unverified.
    warnings: list[str]


class PlanItemView(Struct):
    n: int
    text: str
    after: list[int]
    note: NoteId
    state: ItemState
    session: SessionId | None
    # For `needs_you`: why, and that in words.
    trouble: Trouble | None
    reason: str | None
    # What the user can do about it. The first is the likeliest.
    actions: list[ItemAction]
    # For `waiting`: the items that need the user before it can start.
    held_by: list[int]
    # How often it went back to its agent.
    retries: int
    # Where its work is until it lands.
    branch: str | None
    # For `landed`.
    commit: str | None
    verified: bool | None


class PlanAgentView(Struct):
    session: SessionId | None
    label: str
    worktree: Place | None
    # Why it takes no item, in words.
    problem: str | None


class PlanView(Struct):
    id: PlanId
    branch: str
    # In the file's order.
    notes: list[NoteId]
    state: PlanState
    # No more items start. Its `state` stays `running` until those under way have ended.
    stopped: bool
    title: str
    # The main checkout, and the plan's file inside it.
    directory: Place
    file: str
    verify: str | None
    started_at: str
    # Such as "7 of 10 landed, 1 needs you".
    summary: str
    # What stops the whole plan, in words.
    problem: str | None
    agents: list[PlanAgentView]
    items: list[PlanItemView]


class StartedPlanView(PlanView):
    # What will stop the run, or leave it unverified.
    warnings: list[str]
