"""The status that a script gives with `thenq report`, in free words."""

import re

from msgspec.structs import replace

from thenq.core.sessions.session import Activity, Session

_WAITING = re.compile(r"waiting|blocked|needs|idle \((permission|approval)")


def apply(session: Session, words: str, now: float) -> Session:
    """The first word decides. One that is not known means that the script is at work."""
    first, _, rest = words.partition(" ")
    first = first.lower().rstrip(":,.")
    session = replace(session, report=words, life="running").with_turn(status="idle", activity=None, phase="over")
    session = session.without_question_or_pause().with_turn(subagents=0)
    if _WAITING.match(words.lower()):
        return session.with_turn(status="waiting", phase="open")
    match first:
        case "ended" | "gone":
            return replace(session, life="ended")
        case "idle" | "done" | "finished" | "ready" | "ok":
            return session.with_turn(ended_at=now)
        case "asking":
            return session.with_outcome(question=rest or words).with_turn(ended_at=now)
        case "error" | "failed" | "limited" | "interrupted":
            pause = "error" if first == "failed" else first
            return session.with_outcome(pause=pause, failure=words).with_turn(ended_at=now)
        case "background":
            return session.with_turn(subagents=1)
        case "unknown":
            return session.with_turn(status="unknown")
    activity = Activity("running", rest) if first == "running" and rest else None
    return session.with_turn(status="busy", phase="open", activity=activity)
