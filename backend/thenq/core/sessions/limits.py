"""When a usage limit ends, and what to do then if the user has chosen to go on."""

from datetime import tzinfo
from typing import Literal

from thenq.core.sessions.session import Session

# A limit that is still there after this many tries is left to the user.
MAX_RESUMES = 3
_SPENT_PERCENT = 99


def resets_at(session: Session, zone: tzinfo | None = None) -> float | None:
    if session.outcome.pause != "limited":
        return None
    # Time zones are slow to import, and every command that lists notes loads this module.
    from thenq.core import times

    allowances = session.gauges.limits if session.gauges else ()
    ends = [each.resets_at for each in allowances if each.percent >= _SPENT_PERCENT]
    ends.append(times.reset_in(session.outcome.failure or "", session.outcome.cut_at, zone))
    return max((end for end in ends if end is not None and end > session.outcome.cut_at), default=None)


def resume_step(session: Session, now: float, delay: float) -> Literal["resumed_itself", "prompt"] | None:
    """How to go on after a usage limit, if it is time. `delay` leaves the agent time to resume by itself."""
    if session.outcome.pause != "limited" or session.ended or session.working or session.turn.status != "idle":
        return None
    if session.turn.ended_at > session.outcome.cut_at:
        return "resumed_itself"
    reset = resets_at(session)
    return "prompt" if _is_untried(session) and reset is not None and now >= reset + delay else None


def will_resume(session: Session) -> bool:
    """Whether `resume_step` has a step to come, or the agent is going on by itself."""
    if session.outcome.pause != "limited" or session.ended:
        return False
    by_itself = session.turn.is_open or session.turn.ended_at > session.outcome.cut_at
    return by_itself or (_is_untried(session) and resets_at(session) is not None)


def _is_untried(session: Session) -> bool:
    return session.outcome.resumed_cut != session.outcome.cut_at and session.outcome.resumes < MAX_RESUMES
