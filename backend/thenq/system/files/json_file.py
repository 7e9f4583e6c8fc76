"""JSON files that people edit."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from thenq.core import line_ends
from thenq.core.errors import ThenqError
from thenq.system import files

MAX_BYTES = 5_000_000
MAX_VALUES = 5_000_000
MAX_DEPTH = 100
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"


def read(path: Path, max_bytes: int = MAX_BYTES, *, prepare: Callable[[str], str] = str) -> dict[str, Any]:
    """A missing or blank file is an empty object."""
    try:
        text = prepare(files.read_text(path, max_bytes))
        # A value of two characters takes a hundred bytes of memory.
        if sum(map(text.count, ",[{")) > MAX_VALUES:
            raise ValueError(f"it has more than {MAX_VALUES:,} commas and brackets")
        content = json.loads(text) if text.strip() else {}
        check_depth(content)
    except json.JSONDecodeError as error:
        raise ThenqError(
            f"{path}, line {error.lineno}: this is not valid JSON ({_cause(error)}). It was not changed."
        ) from None
    except (ValueError, RecursionError) as error:
        cause = TOO_DEEP if isinstance(error, RecursionError) else error
        raise ThenqError(f"{path} cannot be read: {cause}. It was not changed.") from None
    if not isinstance(content, dict):
        raise ThenqError(f"{path}, line 1: a JSON object is expected. It was not changed.")
    return content


def dump(content: object, indent: str = "  ") -> str:
    # Half a surrogate pair is valid JSON only as an escape.
    return json.dumps(content, indent=indent, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"


def encoded(path: Path, content: object) -> bytes:
    """With the indent, line ends and BOM that the file has, so that a diff shows only what changed."""
    old = path.read_bytes().decode(errors="replace") if path.exists() else ""
    indent = re.search(r'\n([ \t]+)"', old)
    new = dump(content, indent[1]) if indent else dump(content)
    return line_ends.restored(old, new.rstrip() if old.endswith("}") else new).encode()


def _cause(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    if before.endswith(",") and error.doc.startswith(("}", "]"), error.pos):
        return f"a trailing comma on line {before.count(chr(10)) + 1}"
    return error.msg


def check_depth(value: object, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise ValueError(TOO_DEEP)
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            check_depth(inner, depth + 1)
