"""What thenq adds to Claude Code's settings folder."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

from thenq.agents import hook_groups
from thenq.agents.claude import status_line
from thenq.agents.claude.payloads import TOOL_PHASES
from thenq.agents.setup import MARK, Json, Setup, SharedFile, hook_line, script_path
from thenq.system import launch, paths

TESTED_VERSION = (2, 1, 358)
# An event that the client does not know opens a blocking dialog at every start.
_LONG_ESTABLISHED = ("SessionStart", "SessionEnd", "UserPromptSubmit", "Stop", "Notification")
_RECENT = ("StopFailure", "Interrupt")
_DIALOG_SECONDS = 7 * 24 * 3600


def setup(home: Path) -> Setup:
    settings = SharedFile(home / "settings.json", lambda content: _add(content, home), _remove)
    return Setup(shared=[settings], own=lambda: _own_files(home))


def refusal(message: str) -> Json:
    return {"decision": "block", "reason": message}


def find_program() -> str | None:
    folders = [os.environ.get("PATH", ""), Path.home() / ".local/bin", Path.home() / ".claude/local"]
    return shutil.which("claude", path=os.pathsep.join(map(str, folders)))


def client_version() -> tuple[int, ...]:
    """Empty when it cannot be told."""
    output = launch.output_of(find_program() or "claude", "--version", timeout=15) or ""
    match = re.search(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})", output)
    return tuple(map(int, match.groups())) if match else ()


def _add(settings: Json, home: Path) -> None:
    recent = client_version() >= TESTED_VERSION
    events = _LONG_ESTABLISHED + (_RECENT if recent else ())
    groups = {event: [_group(hook_line("forward.sh", "claude", event))] for event in events}
    if recent:
        asking = _group(hook_line("ask.sh", "claude", "PermissionRequest"), {"timeout": _DIALOG_SECONDS})
        groups["PermissionRequest"] = [asking]
        groups |= {event: [_group(hook_line("forward.sh", "claude", event), {"async": True})] for event in TOOL_PHASES}
    command = home / "commands/queue.md"
    if not command.exists() or (command.is_file() and MARK.encode() in command.read_bytes()):
        if recent:
            # Even with thenq deleted, the text must not go on to the model.
            refuse = shlex.join(["echo", json.dumps(refusal("thenq is not installed, so nothing was parked."))])
            groups["UserPromptExpansion"] = [
                {"matcher": "queue", **_group(hook_line("queue.sh", "claude", otherwise=refuse))}
            ]
        else:
            groups["UserPromptSubmit"].append(_group(hook_line("queue.sh", "claude")))
    hook_groups.add(settings, groups)
    status_line.wrap(settings)


def _remove(settings: Json) -> None:
    hook_groups.remove(settings)
    status_line.unwrap(settings)


def _group(line: str, options: Json | None = None) -> Json:
    return {"hooks": [{"type": "command", "command": line, "timeout": 5, **(options or {})}]}


def _own_files(home: Path) -> dict[Path, str]:
    launcher = shlex.quote(str(script_path("thenq")))
    templates = {home / "commands" / path.name: path for path in (paths.shipped("hooks") / "claude").glob("*.md")}
    templates[home / "skills/thenq/SKILL.md"] = paths.shipped("hooks") / "skill/SKILL.md"
    return {place: path.read_text("utf-8").replace("@THENQ@", launcher) for place, path in templates.items()}
