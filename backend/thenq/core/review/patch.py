"""A patch from git, file by file."""

import re
from typing import Literal

from msgspec import Struct

# How much of a patch the window shows.
MAX_BYTES = 2 << 20
MAX_FILE_BYTES = 512 << 10
MAX_FILES = 500


class FileDiff(Struct):
    path: str
    change: Literal["modified", "added", "deleted", "renamed"]
    # Hunks as git prints them. None for a file that is binary or too large.
    lines: list[str] | None
    old_path: str | None = None
    # Its path from the agent's folder.
    cited: str = ""


def parsed(patch: bytes) -> list[FileDiff]:
    """`patch` is cut off at `MAX_BYTES`. One file more than `MAX_FILES` shows that there are more."""
    sections = ("\n" + patch.decode(errors="replace")).split("\ndiff --git ")[1:]
    whole = sections if len(patch) < MAX_BYTES else sections[:-1]
    return [_parsed(section) for section in whole[: MAX_FILES + 1]]


def _parsed(section: str) -> FileDiff:
    header, marker, hunks = section.partition("\n@@ ")
    names, *facts = header.split("\n")

    def fact(start: str) -> str | None:
        return next((line.removeprefix(start) for line in facts if line.startswith(start)), None)

    lines = [line.removesuffix("\r") for line in f"@@ {hunks}".removesuffix("\n").split("\n")] if marker else []
    shown = None if fact("Binary files ") else lines
    if (old := fact("rename from ")) and (new := fact("rename to ")):
        return FileDiff(_unquoted(new), "renamed", shown, _unquoted(old))
    # It reads `a/PATH b/PATH`, and a path may have spaces.
    path = _unquoted(names[: len(names) // 2]).removeprefix("a/")
    return FileDiff(path, "added" if fact("new file ") else "deleted" if fact("deleted file ") else "modified", shown)


def _unquoted(name: str) -> str:
    if not re.fullmatch(r'".*"', name):
        return name
    return name[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
