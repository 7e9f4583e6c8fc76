"""JSON files that people edit."""

import json
from pathlib import Path
from typing import Any

from thenq.core.errors import ThenqError

MAX_CHARS = 5_000_000


def read(path: Path) -> dict[str, Any]:
    """A missing or blank file is an empty object."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARS + 1)
        if len(text) > MAX_CHARS:
            raise ThenqError(f"{path} is larger than 5 MB. It was not changed.")
        content = json.loads(text) if text.strip() else {}
    except FileNotFoundError:
        return {}
    except json.JSONDecodeError as error:
        raise ThenqError(
            f"{path}, line {error.lineno}: this is not valid JSON ({error.msg}). It was not changed."
        ) from None
    except (UnicodeDecodeError, RecursionError) as error:
        raise ThenqError(f"{path} cannot be read as UTF-8 JSON ({error}). It was not changed.") from None
    if not isinstance(content, dict):
        raise ThenqError(f"{path}, line 1: a JSON object is expected. It was not changed.")
    return content


def dump(content: object) -> str:
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"
