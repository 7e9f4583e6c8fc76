"""Starting Claude Code: its program, its command line and its environment."""

import os
import re
import shutil
from pathlib import Path

_SESSION_VARIABLE = re.compile(
    r"CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE)|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|CHILD_SESSION|MESSAGING_\w+)"
)
# The flags that choose a conversation, and whether each takes a value.
_CHOOSERS = {
    "-c": False,
    "--continue": False,
    "--fork-session": False,
    "-r": True,
    "--resume": True,
    "--session-id": True,
}


def find_program() -> str | None:
    folders = [os.environ.get("PATH", ""), Path.home() / ".local/bin", Path.home() / ".claude/local"]
    return shutil.which("claude", path=os.pathsep.join(map(str, folders)))


def is_session_variable(name: str) -> bool:
    return _SESSION_VARIABLE.fullmatch(name) is not None


def command_arguments(arguments: list[str], conversation: str | None) -> list[str]:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options = arguments[:end]
    # In tmux, teammates would open panes of their own. Its settings file does not prevent that.
    if not any(option.partition("=")[0] == "--teammate-mode" for option in options):
        options += ["--teammate-mode", "in-process"]
    if conversation is None:
        return [*options, *arguments[end:]]
    # What follows `--` is a prompt, which a resumed conversation has had.
    return [*_without_choice(options), "--resume", conversation]


def _without_choice(options: list[str]) -> list[str]:
    kept, awaits_value = [], False
    for option in options:
        if option.partition("=")[0] not in _CHOOSERS and (option.startswith("-") or not awaits_value):
            kept.append(option)
        awaits_value = _CHOOSERS.get(option, False)
    return kept
