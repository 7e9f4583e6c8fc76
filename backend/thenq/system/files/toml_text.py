"""Parsing TOML from outside."""

import re
import tomllib
from typing import Any

from thenq.system.files.json_file import TOO_DEEP, check_depth

MAX_BYTES = 1 << 20
# tomllib's time and memory grow with the square of a dotted key's length.
MAX_KEY_PARTS = 20
_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = rf"\.(?:{_PART}\.){{{MAX_KEY_PARTS - 1}}}"


def parse(text: str) -> dict[str, Any]:
    """The `ValueError` gives the cause."""
    if text.count(".") >= MAX_KEY_PARTS and (found := re.search(_LONG_KEY, text)):
        line = text.count("\n", 0, found.start()) + 1
        raise ValueError(f"line {line} has a name of more than {MAX_KEY_PARTS} dotted parts")
    try:
        content = tomllib.loads(text)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    check_depth(content)
    return content
