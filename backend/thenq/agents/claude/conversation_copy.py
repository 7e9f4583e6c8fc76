"""Copying a directory's conversations, so that the client offers them in another."""

import os
import shutil
from pathlib import Path

from thenq.agents.claude import conversations


def copy(home: Path, source: str, target: str) -> None:
    """What is there from an earlier worktree in that place stays as it is."""
    original = conversations.of(home, source)
    if original.is_dir():
        shutil.copytree(original, conversations.of(home, target), copy_function=_if_new, dirs_exist_ok=True)


def _if_new(original: str, copy: str) -> None:
    if not os.path.lexists(copy):
        shutil.copy2(original, copy)
