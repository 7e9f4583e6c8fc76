"""OpenCode has plugins in place of hooks. This installs the one in hooks/opencode, and reads its reports as events."""

import json
from pathlib import Path

import msgspec
from msgspec import Struct

from thenq.agents.base import HookCall
from thenq.agents.shared.failures import pause_for
from thenq.agents.shared.setup import Setup
from thenq.core.sessions.events import CutShort, DialogOpened, Event, Opened, Prompted, Stopped
from thenq.core.sessions.request import Choice, Option, Request
from thenq.system import paths

_TOO_MANY_REQUESTS = 429


class _Question(Struct):
    question: str
    options: tuple[Option, ...] = ()
    multiple: bool = False


class _Report(Struct):
    conversation: str | None = None
    inbox: str | None = None
    title: str | None = None
    resumed: bool = False
    # The prompt, the closing message, the error, or what a permission is for.
    text: str | None = None
    status: int | None = None
    tool: str = ""
    questions: tuple[_Question, ...] = ()


def setup(home: Path) -> Setup:
    return Setup(own=lambda: {home / "plugins/thenq.js": _plugin()})


def _plugin() -> str:
    text = (paths.shipped("hooks") / "opencode/thenq.js").read_text(encoding="utf-8")
    return text.replace('"RUN_FOLDER"', json.dumps(str(paths.data_dir() / "run")))


def parse(name: str, payload: bytes, now: float) -> HookCall:
    report = msgspec.json.decode(payload, type=_Report)
    event = _event(name, report, now)
    return HookCall(event=event, conversation=report.conversation, inbox=report.inbox, title=report.title)


def _event(name: str, report: _Report, now: float) -> Event | None:
    text = report.text or ""
    match name:
        case "opened":
            return Opened(resumed=report.resumed, at=now)
        case "prompt":
            return Prompted(text, at=now)
        case "permission":
            return DialogOpened(Request(tool=report.tool, subject=text, detail=text), at=now)
        case "question" if report.questions:
            choices = tuple(Choice(each.question, each.options, each.multiple) for each in report.questions)
            return DialogOpened(Request(tool="question", subject=choices[0].question, choices=choices), at=now)
        case "answered":
            return Prompted("", "machine", at=now)
        case "stop":
            return Stopped(report.text or None, at=now)
        case "interrupt":
            return CutShort("interrupted", at=now)
        case "error":
            return CutShort("limited" if report.status == _TOO_MANY_REQUESTS else pause_for(text), text, at=now)
    return None
