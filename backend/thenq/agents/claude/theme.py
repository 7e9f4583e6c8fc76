"""The accent of a custom Claude Code theme. Built-in themes give none: every session would share it."""

import os
from functools import lru_cache
from pathlib import Path

from thenq.agents.shared.setup import Json
from thenq.core.errors import ThenqError
from thenq.core.sessions import colors
from thenq.core.sessions.session import Session
from thenq.system.files import json_file


def accent(session: Session) -> str | None:
    if not (home := session.place.agent_home):
        return None
    # Most layers do not exist, and this runs every second or two.
    layers = [path for path in _layers(home, session.cwd) if os.access(path, os.F_OK)]
    choice = next(filter(None, (_read(path).get("theme") for path in layers)), None)
    if not isinstance(choice, str) or not choice.startswith("custom:"):
        return None
    overrides = _read(f"{home}/themes/{Path(choice.removeprefix('custom:')).name}.json").get("overrides")
    if not isinstance(overrides, dict):
        return None
    accents = (colors.parse(str(overrides.get(key))) for key in ("claude", "promptBorder", "planMode"))
    return next(filter(None, accents), None)


@lru_cache(maxsize=256)
def _layers(home: str, cwd: str) -> list[str]:
    folders = [Path(cwd), *Path(cwd).parents]
    own = [str(folder / ".claude" / name) for folder in folders for name in ("settings.local.json", "settings.json")]
    return [*own, f"{home}/settings.json"]


def _read(path: str) -> Json:
    try:
        return _parsed(path, os.stat(path).st_mtime_ns) if os.path.isfile(path) else {}  # noqa: PTH113, PTH116
    except (ThenqError, OSError):
        return {}


@lru_cache(maxsize=256)
def _parsed(path: str, _modified: int) -> Json:
    return json_file.read(Path(path))
