"""The folder in which Claude Code keeps a directory's conversations."""

import re
import string
import struct
from functools import lru_cache
from pathlib import Path

_MAX_FOLDER_NAME = 200
_BASE_36 = string.digits + string.ascii_lowercase


@lru_cache(maxsize=256)
def of(home: Path | str, directory: str) -> Path:
    return Path(home, "projects", _name(directory))


def _name(directory: str) -> str:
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
