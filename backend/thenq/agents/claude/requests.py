"""Claude Code's PermissionRequest: what it asks for, and the reply that answers it."""

import difflib
import json
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from thenq.agents.shared.setup import Json
from thenq.core.sessions.request import Answer, Choice, Option, Request

# A longer request cannot be shown whole, so it is left to the terminal.
MAX_DETAIL_CHARS = 500_000
# Indents multiply the length by the depth.
_MAX_INDENTED_CHARS = 20_000
_SUBJECT_KEYS = ("command", "file_path", "notebook_path", "url", "query", "pattern", "path", "description")
# These change nothing about what a command may do.
_HARMLESS = ("command", "description", "timeout")


class _Question(Struct, rename="camel"):
    question: str
    options: tuple[Option, ...] = ()
    multi_select: bool = False


def describe(tool: str, arguments: Json, asker: str | None) -> Request:
    subject = next((str(arguments[key]) for key in _SUBJECT_KEYS if key in arguments), "")
    # A subagent's dialog does not open until the hook has returned, so that call is never kept waiting.
    request = Request(tool=tool, subject=subject[:2000], asker=asker, answerable=asker is None)
    request = msgspec.structs.replace(request, **_content(tool, arguments, subject))
    if len(request.detail) > MAX_DETAIL_CHARS:
        return msgspec.structs.replace(request, detail=request.detail[:MAX_DETAIL_CHARS], answerable=False)
    return request


def reply(arguments: Json, request: Request, answer: Answer) -> Json:
    decision: Json = {"behavior": "deny", "message": answer.message or "The user denied this."}
    if answer.allow:
        picks = {choice.question: pick for choice, pick in zip(request.choices, answer.picks, strict=True)}
        # A tool that is a dialog by nature counts as answered only when its input comes back.
        decision = {"behavior": "allow", "updatedInput": arguments | ({"answers": picks} if picks else {})}
    return {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}}


def _content(tool: str, arguments: Json, subject: str) -> dict[str, Any]:
    match tool, arguments:
        case "AskUserQuestion", {"questions": [_, *_] as listed}:
            questions = msgspec.convert(listed, list[_Question])
            choices = tuple(Choice(each.question, each.options, each.multi_select) for each in questions)
            return {"choices": choices, "subject": " ".join(choice.question for choice in choices)}
        case "ExitPlanMode", {"plan": str(plan)}:
            return {"detail": plan, "format": "markdown", "subject": plan.strip("# \n").partition("\n")[0][:200]}
        case "Bash", {"command": str(command)}:
            flags = (f"\n# {key}: {json.dumps(value)}" for key, value in arguments.items() if key not in _HARMLESS)
            return {"detail": command + "".join(flags)}
        case "Edit", {"old_string": str(old), "new_string": str(new)}:
            title = subject + (" (every occurrence)" if arguments.get("replace_all") else "")
            return {"detail": _diff(title, old, new), "format": "diff"}
        case "Write", {"content": str(content)}:
            return {"detail": _diff(subject, _present_text(Path(subject)), content), "format": "diff"}
    compact = msgspec.json.encode(arguments).decode()
    return {"detail": msgspec.json.format(compact, indent=2) if len(compact) <= _MAX_INDENTED_CHARS else compact}


def _diff(title: str, old: str, new: str) -> str:
    before, after = old.splitlines(), new.splitlines()
    # difflib is quadratic at worst, and a hook is waiting.
    if len(before) * len(after) > 4_000_000:
        lines = [f"--- {title}", f"+++ {title}", *(f"-{line}" for line in before), *(f"+{line}" for line in after)]
        return "\n".join(lines)
    return "\n".join(difflib.unified_diff(before, after, title, title, lineterm=""))


def _present_text(path: Path) -> str:
    try:
        if not path.is_file():
            return ""
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(MAX_DETAIL_CHARS + 1)
    except (OSError, ValueError):
        return ""
