"""Files that thenq puts among the user's. They carry a mark, so that one of the user's own is never touched."""

import contextlib
import os
from pathlib import Path

from thenq.system import files

_MARK = b"# managed by thenq\n"


def place(path: Path, content: bytes, *, mode: int = 0o644) -> bool:
    """For formats in which # begins a comment. False if a file of the user's is there."""
    if os.path.lexists(path) and not is_ours(path):
        return False
    files.write_if_changed(path, content.rstrip() + b"\n" + _MARK, mode=mode)
    return True


def is_ours(path: Path) -> bool:
    return path.is_file() and _MARK in path.read_bytes()


def remove(path: Path) -> None:
    path.unlink(missing_ok=True)
    prune(path.parent)


def prune(folder: Path) -> None:
    """Remove it and its parents below the home, as far as they are empty."""
    with contextlib.suppress(OSError):
        while Path.home() in folder.parents:
            folder.rmdir()
            folder = folder.parent
