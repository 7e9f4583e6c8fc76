"""The strings that the page, the tray, notifications and the CLI share: one flat JSON file a language."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.system import paths
from thenq.system.desktop import locale
from thenq.system.files import json_file

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
# JSON can spell half a character, which cannot be sent to the page.
_HALF = re.compile(r"[\ud800-\udfff]")
_TRADITIONAL_CHINESE = re.compile("zh[-_](Hant|TW|HK|MO)", re.IGNORECASE)

# Gives a key's string, with its placeholders filled from the keyword arguments.
Text = Callable[..., str]


def load(language: str) -> dict[str, str]:
    """The user's own strings, over the shipped ones, over English."""
    wanted = locale.languages() if language == "auto" else [language]
    chosen: list[Path] = next(filter(None, map(_files, wanted)), [])
    return _merged(tuple((file, file.stat().st_mtime_ns) for file in dict.fromkeys(_files("en") + chosen)))


def english(key: str, **values: object) -> str:
    """As shipped, whatever the language is: scripts read what the CLI prints."""
    return fill(_merged(((paths.shipped("locales") / "en.json", 0),))[key], values)


def languages() -> dict[str, str]:
    """Each one's own name, by its code. A shipped translation adds, in its language, that a machine made it."""
    shipped, own = ({file.stem: _read(file) for file in sorted(folder.glob("*.json"))} for folder in _folders())
    names = {
        code: fill("{name}" if code == "en" else strings["language.by_machine"], {"name": strings["language.name"]})
        for code, strings in shipped.items()
    }
    return names | {
        code: strings.get("language.name", names.get(code, code)) for code, strings in own.items() if strings
    }


def faults() -> list[str]:
    found = []
    originals = _read(_folders()[0] / "en.json")
    for file in _folders()[-1].glob("*.json"):
        try:
            written = json_file.read(file)
        except (ThenqError, OSError) as error:
            found.append(str(error))
            continue
        used = {key for key, text in _read(file).items() if _can_fill(key, text, originals.get(key, text))}
        if unused := [ascii(key)[:80] for key, text in written.items() if key not in used and text != ""]:
            cause = "each is not text, or has a {placeholder} that the English lacks"
            found.append(f"{file} has {len(unused):,} entries that are not used, such as {unused[0]}: {cause}.")
    return found


def fill(template: str, values: Mapping[str, object]) -> str:
    return _PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), template)


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


def _files(language: str) -> list[Path]:
    """The most general first: `pt.json`, then `pt-BR.json` or `pt_BR.json`."""
    parts = re.split("[-_]", language)
    # zh.json is Simplified Chinese, which does not stand in for Traditional.
    shortest = 2 if _TRADITIONAL_CHINESE.match(language) else 1
    codes = dict.fromkeys(dash.join(parts[:end]) for end in range(shortest, len(parts) + 1) for dash in "-_")
    files = (folder / f"{code}.json" for code in codes for folder in _folders())
    return [file for file in files if file.is_file()]


def _folders() -> list[Path]:
    return [paths.shipped("locales"), paths.data_dir() / "locales"]


@lru_cache(maxsize=4)
def _merged(files: tuple[tuple[Path, int], ...]) -> dict[str, str]:
    merged = _read(files[0][0])
    for file, _ in files[1:]:
        merged |= {key: text for key, text in _read(file).items() if _can_fill(key, text, merged.get(key, text))}
    return merged


def _can_fill(key: str, text: str, original: str) -> bool:
    """A placeholder that the English lacks would never be filled, except that a plural always gets its count."""
    return placeholders(text) - placeholders(original) <= ({"count"} if key.endswith((".one", ".other")) else set())


def _read(file: Path) -> dict[str, str]:
    try:
        strings = json_file.read(file).items()
        return {key: text for key, text in strings if isinstance(text, str) and text and not _HALF.search(key + text)}
    except (ThenqError, OSError):
        return {}
