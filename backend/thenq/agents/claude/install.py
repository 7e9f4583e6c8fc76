"""What thenq adds to Claude Code's settings folder."""

import json
import os
import shlex
import shutil
from pathlib import Path

from thenq.agents.claude import status_line
from thenq.agents.claude.hooks import TOOL_PHASES
from thenq.agents.shared import hook_groups
from thenq.agents.shared.setup import MARK, Json, Setup, SharedFile, hook_line, script_path
from thenq.system import paths
from thenq.system.process import versions

TESTED_VERSION = (2, 1, 358)
# An event that the client does not know opens a blocking dialog at every start.
_LONG_ESTABLISHED = ("SessionStart", "SessionEnd", "UserPromptSubmit", "Stop", "Notification")
# From the client's changelog. What that does not date counts from the first version in which it was seen.
_FIRST_VERSIONS = {
    "PermissionRequest": (2, 0, 45),
    "StopFailure": (2, 1, 78),
    # They are older, but until hooks could run in the background each would have delayed its tool.
    **dict.fromkeys(TOOL_PHASES, (2, 1, 114)),
    "UserPromptExpansion": (2, 1, 116),
    "Interrupt": (2, 1, 358),
}
_DIALOG_SECONDS = 7 * 24 * 3600


def setup(home: Path) -> Setup:
    settings = SharedFile(home / "settings.json", lambda content: _add(content, home), _remove)
    return Setup(shared=[settings], own=lambda: _own_files(home))


def refusal(message: str) -> Json:
    return {"decision": "block", "reason": message}


def find_program() -> str | None:
    folders = [os.environ.get("PATH", ""), Path.home() / ".local/bin", Path.home() / ".claude/local"]
    return shutil.which("claude", path=os.pathsep.join(map(str, folders)))


def _add(settings: Json, home: Path) -> None:
    version = versions.asked(find_program() or "claude")
    known = [*_LONG_ESTABLISHED, *(event for event, first in _FIRST_VERSIONS.items() if version >= first)]
    groups = {event: [_reporting(event)] for event in known if event != "UserPromptExpansion"}
    command = home / "commands/queue.md"
    if not command.exists() or (command.is_file() and MARK.encode() in command.read_bytes()):
        if "UserPromptExpansion" in known:
            # Even with thenq deleted, the text must not go on to the model.
            refuse = shlex.join(["echo", json.dumps(refusal("thenq is not installed, so nothing was parked."))])
            groups["UserPromptExpansion"] = [
                {"matcher": "queue", **_group(hook_line("queue.sh", "claude", otherwise=refuse))}
            ]
        else:
            groups["UserPromptSubmit"].append(_group(hook_line("queue.sh", "claude")))
    hook_groups.add(settings, groups)
    status_line.wrap(settings)


def _reporting(event: str) -> Json:
    if event == "PermissionRequest":
        return _group(hook_line("ask.sh", "claude", event), {"timeout": _DIALOG_SECONDS})
    return _group(hook_line("forward.sh", "claude", event), {"async": True} if event in TOOL_PHASES else None)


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
