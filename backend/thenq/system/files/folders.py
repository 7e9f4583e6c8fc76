"""Looking through directories: for repositories, and for a path that is being typed."""

import os
import time
from collections import deque
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from thenq.system import paths

MAX_DEPTH = 4
MAX_REPOSITORIES = 1000
MAX_FOLDERS = 20_000
MAX_SECONDS = 3
MAX_COMPLETIONS = 50
_DEPENDENCIES = ("node_modules", "vendor", "venv")


class Found(NamedTuple):
    repositories: list[Path]
    # A limit ended the search.
    cut_short: bool


def repositories_under(root: Path) -> Found:
    """Nearest first. A repository is not entered, unless it is the root, and a linked worktree is not one."""
    found, seen, due = list[Path](), {root}, deque([(root, 0)])
    deadline, is_full = time.monotonic() + MAX_SECONDS, False
    while due and len(found) < MAX_REPOSITORIES and time.monotonic() < deadline:
        folder, depth = due.popleft()
        if os.path.isdir(folder / ".git"):  # noqa: PTH112 (pathlib raises for a folder that may not be read)
            found.append(folder)
        if depth == MAX_DEPTH or (depth and os.path.lexists(folder / ".git")):
            continue
        for name in _folders_in(folder):
            if is_full := len(seen) >= MAX_FOLDERS:
                break
            if not name.startswith(".") and name not in _DEPENDENCIES:
                inner = (folder / name).resolve()
                if inner not in seen and _is_text(str(inner)):
                    seen.add(inner)
                    due.append((inner, depth + 1))
    return Found(found, is_full or bool(due))


def completions(typed: str) -> list[str]:
    """In the spelling that was typed, so `~` stays. A hidden folder needs its dot."""
    parent, slash, start = ("~/" if typed in ("", "~") else typed).rpartition("/")
    if not (folder := paths.from_user(parent + slash)).is_absolute():
        return []
    names = (name for name in _folders_in(folder) if name.casefold().startswith(start.casefold()))
    return [f"{parent}/{name}" for name in names if start or not name.startswith(".")][:MAX_COMPLETIONS]


def _folders_in(folder: Path) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            listed = list(islice(entries, MAX_FOLDERS))
    except (OSError, ValueError):
        return []
    # A name that is not text can be neither shown nor stored.
    return sorted((each.name for each in listed if _is_text(each.name) and _is_folder(each)), key=str.casefold)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _is_text(name: str) -> bool:
    return name.encode(errors="replace").decode() == name
