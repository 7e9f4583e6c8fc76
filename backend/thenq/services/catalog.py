"""The strings that the page, the tray, notifications and the CLI share: one flat JSON file a language."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.system import json_file, locale, paths

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def load(language: str) -> dict[str, str]:
    """The user's own strings, over the shipped ones, over English."""
    wanted = locale.language() if language == "auto" else language
    codes = dict.fromkeys(["en", re.split("[-_]", wanted)[0], wanted.replace("_", "-"), wanted])
    files = [folder / f"{code}.json" for code in codes for folder in _folders()]
    return _merged(tuple((file, file.stat().st_mtime_ns) for file in files if file.is_file()))


def languages() -> dict[str, str]:
    """Each one's own name, by its code."""
    files = (file for folder in _folders() for file in sorted(folder.glob("*.json")))
    return {file.stem: strings.get("language.name", file.stem) for file in files if (strings := _read(file))}


def faults() -> list[str]:
    found = []
    for file in _folders()[-1].glob("*.json"):
        try:
            json_file.read(file)
        except (ThenqError, OSError) as error:
            found.append(str(error))
    return found


def fill(template: str, values: Mapping[str, object]) -> str:
    return _PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), template)


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


def _folders() -> list[Path]:
    return [paths.shipped("locales"), paths.data_dir() / "locales"]


@lru_cache(maxsize=4)
def _merged(files: tuple[tuple[Path, int], ...]) -> dict[str, str]:
    merged: dict[str, str] = {}
    for file, _ in files:
        # A placeholder that the English lacks would never be filled.
        merged |= {
            key: text for key, text in _read(file).items() if placeholders(text) <= placeholders(merged.get(key, text))
        }
    return merged


def _read(file: Path) -> dict[str, str]:
    try:
        return {key: text for key, text in json_file.read(file).items() if isinstance(text, str) and text}
    except (ThenqError, OSError):
        return {}
