"""Gemini's record of a conversation. It has the endings that fire no hook, and those whose call was missed."""

import os
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from msgspec import field

from thenq.agents.base import Report
from thenq.agents.shared import json_lines
from thenq.agents.shared.failures import pause_for
from thenq.core.sessions.events import CutShort, Event, Prompted, Stopped
from thenq.core.sessions.session import Session

CANCELLED = "Request cancelled."
API_ERROR = "[API Error"
BLOCKED = "Agent execution blocked: "
STOPPED = "Agent execution stopped: "
# It files these under the user's name too, though they begin no turn.
_NO_PROMPT = ("<session_context>", "<state_snapshot>", "I ran the following shell command:")
# By then the hook that follows a last answer has been heard, or never will be.
_SETTLE_SECONDS = 5


class _Record(json_lines.Dated):
    type: str
    content: Any = ""
    model: str | None = None
    tool_calls: list[Any] = field(default_factory=list, name="toolCalls")


class Step(NamedTuple):
    kind: Literal["prompt", "tools", "answer", "cancelled", "error", "blocked", "stopped", "other"]
    text: str
    at: float

    @property
    def cut(self) -> CutShort | None:
        if self.kind == "error":
            return CutShort(pause_for(self.text), self.text, at=self.at)
        return CutShort("interrupted", at=self.at) if self.kind == "cancelled" else None


def steps(lines: list[bytes]) -> list[Step]:
    """The last few. A message is written again when its tools end, even after Esc, and keeps its first time."""
    return next(_turns(lines), [])


def _turns(lines: list[bytes]) -> Iterator[list[Step]]:
    """The steps of each, the last turn first."""
    found: list[Step] = []
    for record in json_lines.records(reversed(lines), _Record):
        if step := _step(record):
            found.insert(0, step)
            if step.kind == "prompt":
                yield sorted(found, key=lambda step: step.at)
                found = []
    if found:
        yield sorted(found, key=lambda step: step.at)


def last_word(steps: list[Step]) -> Step | None:
    return next((step for step in reversed(steps) if step.kind not in ("blocked", "stopped")), None)


def may_go_on(lines: list[bytes], now: float, *, looks_busy: bool) -> bool:
    """No record marks an answer as the last. Even one that calls tools is first written without them."""
    last = next(reversed(steps(lines)), None)
    return last is not None and last.kind == "answer" and (looks_busy or now - last.at < _SETTLE_SECONDS)


def events(lines: list[bytes]) -> list[Event]:
    *earlier, last = reversed([*_turns(lines)] or [[]])
    found: list[Event] = []
    for turn in earlier:
        if ending := _ending(turn):
            # Dated like that ending, so that it is old news wherever a hook has told of the prompt.
            found += [*ending, Prompted("", reported=False, begins_turn=True, at=ending[-1].at)]
    return found + _ending(last)


def _ending(known: list[Step]) -> list[Event]:
    found: list[Event] = []
    if last := last_word(known):
        if last.cut:
            found.append(last.cut)
        elif last.kind == "answer":
            found.append(Stopped(last.text or None, at=last.at))
    if known and known[-1] is not last:
        # A hook has refused the prompt, or has just had its say on the answer. No other call will follow a refusal.
        found.append(Stopped(None, at=known[-1].at))
    return found


def report(session: Session) -> Report | None:
    if (path := session.conversation.transcript) is None:
        return None
    try:
        last = _last_step(path, os.stat(path).st_size)  # noqa: PTH116 (on every poll)
    except (OSError, ValueError):
        return None
    return Report(turn_runs=last is not None and _turn_runs(session, last))


@lru_cache(maxsize=64)
def _last_step(path: str, size: int) -> Step | None:
    """The size is there to tell one state of the file from the next."""
    return next(reversed(steps(json_lines.tail(path))), None)


def _turn_runs(session: Session, last: Step) -> bool:
    if last.at < max(session.created_at, session.turn.heard_at, session.turn.ended_at):
        return False
    # A hook that blocks an answer sends the model back to work.
    is_sent_back = last.kind == "blocked" and session.turn.is_open and session.turn.closing is not None
    return last.kind in ("prompt", "tools") or is_sent_back


def _step(record: _Record) -> Step | None:
    at, content = record.timestamp.timestamp(), record.content
    match record.type, content:
        case "user", [{"functionResponse": _}, *_]:
            return None
        case "user", [{"text": str(text)}, *_] if text.startswith(_NO_PROMPT):
            return Step("other", "", at)
        case "user", _:
            return Step("prompt", "", at)
        case "gemini", _ if record.tool_calls:
            return Step("tools", "", at)
        case "gemini", str() if record.model:
            return Step("answer", content if content.strip() else "", at)
        case "gemini", _:
            return Step("other", "", at)
        case "error", str() if content.startswith(API_ERROR):
            return Step("error", content, at)
        case "info", str() if content == CANCELLED:
            return Step("cancelled", "", at)
        case (("info" | "warning"), str()) if content.startswith((BLOCKED, STOPPED)):
            return Step("blocked" if content.startswith(BLOCKED) else "stopped", content, at)
    return None
