"""Names for what is on another machine. As in scp, `box:` stands before a session's id or a folder."""

import re
from typing import Annotated

from thenq.core.ids import SessionId

# Marks a view's field that holds a folder, or another name that only its own machine understands.
Place = Annotated[str, "place"]
# The author of a note that an agent on the user's machine has added here.
AGENT_ELSEWHERE = SessionId("elsewhere")
# These begin the names of tabs.
RESERVED = ("plan", "pool", "ideabox")
NAME = r"[a-z0-9][a-z0-9_.-]{0,31}"


def on_machine(machine: str, name: str) -> str:
    return f"{machine}:{name}"


def machine_of(name: str | None) -> str | None:
    """For an id, a folder or a tab, a pool's too. It does not say that there is such a machine."""
    first, colon, _ = (name or "").removeprefix("pool:").partition(":")
    return first if colon and first not in RESERVED and re.fullmatch(NAME, first) else None


def bare(name: str) -> str:
    """An id or a folder, as its own machine has it."""
    return name.partition(":")[2] if machine_of(name) else name
