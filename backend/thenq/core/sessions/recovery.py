"""Which errors pass by themselves, and when to ask the agent to go on after one."""

import re

from thenq.core.sessions import limits
from thenq.core.sessions.session import Session

_FIRST_PAUSE_SECONDS = 5
_GROWTH = 3
# A limit that lasts longer than this is a usage limit.
_LONGEST_PAUSE_SECONDS = 600
_PASSING = re.compile(
    r"\b(408|429|5\d\d)\b|overload|high (demand|load)|at capacity|server.?error|bad gateway|service.?unavailable"
    r"|temporarily|rate.?limit|too many requests|timed.?out|time.?out|network error|fetch failed|unable to connect"
    r"|connection.{0,20}(error|reset|closed|lost|refused|dropped)|disconnected|socket hang up|\bECONN|\bEAI_AGAIN\b",
    re.I,
)
# These win, since such a message may name a status or a connection too.
_LASTING = re.compile(
    r"\b40[0-4]\b|\b4(13|22)\b|bad request|invalid|too (long|large)|authenticat|unauthori[sz]ed|forbidden|api.?key"
    r"|\blog.?in\b|certificate|billing|credit|payment|quota|(?<!not your )(usage|spend|session|weekly|daily).?limit",
    re.I,
)


def is_passing(words: str) -> bool:
    """An error that is not recognised is left to the user."""
    return bool(_PASSING.search(words)) and not _LASTING.search(words)


def goes_on_at(session: Session, tries: int) -> float | None:
    """When to ask the agent to go on. None if no passing error has stopped it, or it has been asked `tries` times."""
    outcome = session.outcome
    if outcome.pause not in ("error", "limited") or session.ended or session.turn.ended_at != outcome.cut_at:
        return None
    if outcome.resumed_cut == outcome.cut_at or outcome.error_resumes >= tries or not is_passing(outcome.failure or ""):
        return None
    reset = limits.resets_at(session) or outcome.cut_at
    if reset - outcome.cut_at > _LONGEST_PAUSE_SECONDS:
        return None
    pause: int = min(_FIRST_PAUSE_SECONDS * _GROWTH**outcome.error_resumes, _LONGEST_PAUSE_SECONDS)
    return max(outcome.cut_at + pause, reset)
