"""The dialogs that a new Claude Code is likely to open, by its arguments and its settings. These are only read."""

import contextlib
import json
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from thenq.agents.base import Stop
from thenq.system import files

_SKIP_FLAG = "--dangerously-skip-permissions"
_BY_MODE: dict[str, list[Stop]] = {"bypassPermissions": [], "auto": [], "dontAsk": ["denies"], "plan": ["plans_only"]}


def likely(command: list[str], root: Path, environment: Mapping[str, str]) -> list[Stop]:
    """For worktrees of the checkout `root`, whose trust they share."""
    home, moved = Path(environment.get("HOME") or Path.home()), environment.get("CLAUDE_CONFIG_DIR")
    state = _read(Path(moved or home, ".claude.json"))
    own = _read(Path(moved or home / ".claude", "settings.json"))
    stops: list[Stop] = [] if _at(state, "projects", str(root), "hasTrustDialogAccepted") else ["trust"]
    saved = (_at(each, "permissions", "defaultMode") for each in (_read(root / ".claude/settings.json"), own))
    mode = _mode_in(command) or next((each for each in saved if isinstance(each, str)), "default")
    has_agreed = _at(own, "skipDangerousModePermissionPrompt") or _at(state, "bypassPermissionsModeAccepted")
    if mode == "bypassPermissions" and not has_agreed:
        stops.append("bypass")
    return [*stops, *_BY_MODE.get(mode, ["commands" if mode == "acceptEdits" else "permissions"])]


def _mode_in(command: list[str]) -> str | None:
    words = [part for word in command for part in (word.split("=", 1) if word.startswith("--") else [word])]
    modes = [value for name, value in pairwise(words) if name == "--permission-mode"]
    return "bypassPermissions" if _SKIP_FLAG in words else modes[-1] if modes else None


def _read(path: Path) -> Any:
    with contextlib.suppress(OSError, ValueError, RecursionError):
        return json.loads(files.read(path))
    return None


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
