"""Getting text into Claude Code's input box as the user's own words."""

import re
from collections.abc import Iterator

from thenq.core.text import is_image_line

# A longer paste, or one of several lines, reaches the model as quoted material.
_MAX_PASTE_UNITS = 380
_ACTS_AS_COMMAND = re.compile(r"\s*(/|(exit|quit|:w?q!?)\s*$)", re.IGNORECASE)


def defuse(text: str) -> str:
    first, newline, rest = text.partition("\n")
    if is_image_line(first) and first.lstrip().startswith("/"):
        return f'"{first.strip()}"{newline}{rest}'
    if _ACTS_AS_COMMAND.match(text):
        return f"Note: {text}"
    return f" {text}" if text.startswith("!") else text


def keystrokes(text: str) -> str:
    # The closing space keeps Enter from completing a final `@word` or `:emoji`, or from following a backslash.
    return "".join(f"\x1b[200~{piece}\x1b[201~" for piece in _pieces(text + " "))


def _pieces(text: str) -> Iterator[str]:
    for line in re.split(r"(?<=\n)", text):
        if is_image_line(line):
            # The client attaches a path that is a paste of its own.
            yield from filter(None, (line.strip(), line[len(line.rstrip()) :]))
        else:
            yield from (line[start : start + _MAX_PASTE_UNITS] for start in range(0, len(line), _MAX_PASTE_UNITS))
