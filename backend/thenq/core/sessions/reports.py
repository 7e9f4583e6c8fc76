"""The status that a script gives with `thenq report`, in free words."""

import re

from msgspec.structs import replace

from thenq.core.sessions.session import Activity, Pause, Session

_WAITING = re.compile(r"waiting|blocked|needs|idle \((permission|approval)")


def apply(session: Session, words: str, now: float) -> Session:
    """The first word decides. One that is not known means that the script is at work."""
    first, _, rest = words.partition(" ")
    first = first.lower().rstrip(":,.")
    session = replace(session, report=words, status="idle", ended=False, activity=None, turn_open=False)
    session = replace(session, question=None, pause=None, failure=None, subagents=0)
    if _WAITING.match(words.lower()):
        return replace(session, status="waiting", turn_open=True)
    match first:
        case "ended" | "gone":
            return replace(session, ended=True)
        case "idle" | "done" | "finished" | "ready" | "ok":
            return replace(session, turn_ended_at=now)
        case "asking":
            return replace(session, question=rest or words, turn_ended_at=now)
        case "error" | "failed":
            return replace(session, pause="error", failure=words, turn_ended_at=now)
        case "limited" | "interrupted":
            pause: Pause = "limited" if first == "limited" else "interrupted"
            return replace(session, pause=pause, failure=words, turn_ended_at=now)
        case "background":
            return replace(session, subagents=1)
        case "unknown":
            return replace(session, status="unknown")
    activity = Activity("running", rest) if first == "running" and rest else None
    return replace(session, status="busy", turn_open=True, activity=activity)
