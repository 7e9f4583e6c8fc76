"""Telling a limit from other errors, by the agent's words."""

import re

from thenq.core.sessions.session import Pause

_LIMIT = re.compile(r"\b429\b|(rate|usage).?limit|too many requests|quota|out of credits|resource_exhausted", re.I)


def pause_for(message: str) -> Pause:
    return "limited" if _LIMIT.search(message) else "error"
