"""Ids have types of their own, so that a note's cannot be passed as a session's."""

import os
from typing import NewType

NoteId = NewType("NoteId", str)
SessionId = NewType("SessionId", str)
PlanId = NewType("PlanId", str)

# Stands for the ideabox wherever a tab is named.
IDEABOX = SessionId("ideabox")
_POOL, _PLAN = "pool:", "plan:"


def pool_tab(root: str) -> SessionId:
    """Stands for a project's pool wherever a tab is named."""
    return SessionId(_POOL + root)


def plan_tab(plan: PlanId) -> SessionId:
    """Stands for a plan, whose items wait there for an agent."""
    return SessionId(_PLAN + plan)


def is_pool_tab(tab: SessionId) -> bool:
    return tab.startswith(_POOL)


def plan_of_tab(tab: SessionId) -> PlanId | None:
    return PlanId(tab.removeprefix(_PLAN)) if tab.startswith(_PLAN) else None


def is_shared_tab(tab: SessionId) -> bool:
    return tab.startswith((_POOL, _PLAN))


def is_session_tab(tab: SessionId) -> bool:
    """Of this machine."""
    return tab != IDEABOX and ":" not in tab


def new_note_id(*, for_remote: bool = False) -> NoteId:
    """One for a remote is longer, since it cannot be checked against the ids there."""
    return NoteId(os.urandom(6 if for_remote else 4).hex())
