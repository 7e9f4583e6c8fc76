"""Copying a directory's conversations, so that the client offers them in another."""

import os
import re
import shutil
import string
import struct
from pathlib import Path

_MAX_FOLDER_NAME = 200
_BASE_36 = string.digits + string.ascii_lowercase


def copy(home: Path, source: str, target: str) -> None:
    """What is there from an earlier worktree in that place stays as it is."""
    original = home / "projects" / folder_name(source)
    if original.is_dir():
        shutil.copytree(original, home / "projects" / folder_name(target), copy_function=_if_new, dirs_exist_ok=True)


def folder_name(directory: str) -> str:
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


def _if_new(original: str, copy: str) -> None:
    if not os.path.lexists(copy):
        shutil.copy2(original, copy)
