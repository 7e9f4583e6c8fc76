"""Lines of a captured screen, with the two styles that tell a placeholder from typed text."""

import re
from typing import NamedTuple

_SEQUENCE = re.compile(r"\x1b\[([0-9;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_EXTENDED_COLOR = re.compile(r"(?<![0-9])[345]8;(?:5;\d+|2;\d+;\d+;\d+)")


class Run(NamedTuple):
    text: str
    dim: bool
    inverse: bool


def plain(text: str) -> str:
    return _SEQUENCE.sub("", text)


def rows(text: str) -> list[str]:
    """Without styles, and without the blanks that end them."""
    return [row.rstrip() for row in plain(text).split("\n")]


def runs(text: str) -> list[Run]:
    found, dim, inverse, start = [], False, False, 0
    for match in _SEQUENCE.finditer(text):
        found.append(Run(text[start : match.start()], dim, inverse))
        start = match.end()
        # A colour's own numbers must not be read as styles.
        for code in _EXTENDED_COLOR.sub("39", match[1]).split(";") if match[1] is not None else ():
            dim = code == "2" or (dim and code not in ("", "0", "22"))
            inverse = code == "7" or (inverse and code not in ("", "0", "27"))
    found.append(Run(text[start:], dim, inverse))
    return [run for run in found if run.text]


def lines(text: str) -> list[str]:
    """Each with the two styles in full. tmux names a style only where it changes, which may be rows earlier."""
    found = [""]
    for run in runs(text):
        style = f"\x1b[0{';2' * run.dim}{';7' * run.inverse}m"
        first, *rest = run.text.split("\n")
        found[-1] += style + first
        found += [style + each for each in rest]
    return found


def typed(text: str, skip: int = 0) -> str:
    """Without dim text, the cursor's character where that is the start of dim text, and `skip` characters."""
    parts = runs(text)
    following = [*(run.dim and bool(run.text.strip()) for run in parts[1:]), False]
    kept = []
    for run, dim_next in zip(parts, following, strict=False):
        if not (run.dim or (run.inverse and dim_next)):
            kept.append(run.text[skip:])
        skip = max(skip - len(run.text), 0)
    return "".join(kept)
