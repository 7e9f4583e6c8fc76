"""The conversations that Claude Code keeps for a directory, and can resume."""

import contextlib
import os
import re
import shutil
import string
import struct
from functools import lru_cache
from pathlib import Path

from thenq.agents.base import PastConversation
from thenq.agents.claude import transcript
from thenq.core.sessions.events import Prompted, Titled
from thenq.core.text import one_line
from thenq.system import files

_MAX_LISTED = 100
_READ_BYTES = 1 << 18
_CONVERSATION_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MAX_FOLDER_NAME = 200
_BASE_36 = string.digits + string.ascii_lowercase


@lru_cache(maxsize=256)
def folder(home: Path | str, directory: str) -> Path:
    return Path(home, "projects", _folder_name(directory))


def past(home: Path, directory: str) -> list[PastConversation]:
    dated, found = [], []
    for path in folder(home, directory).glob("*.jsonl"):
        with contextlib.suppress(OSError):
            if _CONVERSATION_ID.fullmatch(path.stem):
                dated.append((path.stat().st_mtime, path))
    for modified_at, path in sorted(dated, reverse=True)[:_MAX_LISTED]:
        with contextlib.suppress(OSError):
            if (title := _title(path)) is not None:
                found.append(PastConversation(path.stem, title, str(path), modified_at))
    return found


def exists(home: Path, directory: str, conversation: str) -> bool:
    path = folder(home, directory) / f"{conversation}.jsonl"
    with contextlib.suppress(OSError):
        return _CONVERSATION_ID.fullmatch(conversation) is not None and _title(path) is not None
    return False


def copy(home: Path, source: str, target: str) -> None:
    """What is there from an earlier worktree in that place stays as it is."""
    original = folder(home, source)
    if original.is_dir():
        shutil.copytree(original, folder(home, target), copy_function=_if_new, dirs_exist_ok=True)


def _if_new(original: str, copy: str) -> None:
    if not os.path.lexists(copy):
        shutil.copy2(original, copy)


def _folder_name(directory: str) -> str:
    """As the client makes it, from UTF-16 units. A long name is cut, and ends in a hash."""
    units = [unit for (unit,) in struct.iter_unpack("<H", directory.encode("utf-16-le", "replace"))]
    name = re.sub(r"[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(name) <= _MAX_FOLDER_NAME:
        return name
    number, digits = 0, ""
    for unit in units:
        number = (number * 31 + unit) % 2**32
    number = min(number, 2**32 - number)
    while number:
        number, digits = number // 36, _BASE_36[number % 36] + digits
    return f"{name[:_MAX_FOLDER_NAME]}-{digits or 0}"


def _title(path: Path) -> str | None:
    """Its best name, or else its first prompt. None: nothing was said in it."""
    with files.opened(path) as file:
        head = file.read(_READ_BYTES)
        file.seek(max(path.stat().st_size - _READ_BYTES, len(head)))
        events = transcript.events([*head.split(b"\n"), *file.read(_READ_BYTES).split(b"\n")])
    titles = {event.rank: event.title for event in events if isinstance(event, Titled) and event.title}
    prompts = (one_line(event.text) for event in events if isinstance(event, Prompted))
    return titles[min(titles)] if titles else next(prompts, None)
