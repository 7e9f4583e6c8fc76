"""Finding an input box by the cursor in it, whatever is drawn around it: rules, a frame, a shade or nothing."""

import re
from typing import NamedTuple

from thenq.agents import styled
from thenq.system.tmux import Capture

# Box-drawing characters and blocks.
_EDGE = re.compile(r"\s*[╭╮╰╯┌┐└┘╻╹]?[─━═▀▄▁▔]{3,}")
_SIDES = " \xa0│┃"


class Box(NamedTuple):
    # Its first and last row.
    top: int
    bottom: int
    # What began its first row.
    mark: re.Match[str]
    # Without a dim placeholder.
    draft: str


def around_cursor(capture: Capture, mark: re.Pattern[str]) -> Box | None:
    """`mark` matches a row from its first column up to where typed text begins."""
    colored, rows = styled.lines(capture.text), styled.plain(capture.text).split("\n")
    if not 0 <= capture.cursor_row < len(rows):
        return None
    for top in range(capture.cursor_row, -1, -1):
        # tmux drops the blanks that end a row.
        if found := mark.match(rows[top] + " "):
            break
        if _EDGE.match(rows[top]):
            return None
    else:
        return None
    indent = len(found[0].rstrip())
    if any(row[:indent].strip(_SIDES) for row in rows[top + 1 : capture.cursor_row + 1]):
        return None
    bottom = _last_row(rows, capture.cursor_row, indent)
    typed = (styled.typed(row, skip=indent).strip(_SIDES) for row in colored[top : bottom + 1])
    return Box(top, bottom, found, "\n".join(typed).strip())


def _last_row(rows: list[str], cursor_row: int, indent: int) -> int:
    """A box ends at its lower edge, or else at the first blank row."""
    below = range(cursor_row + 1, len(rows))
    outside = next((row for row in below if _EDGE.match(rows[row]) or rows[row][:indent].strip(_SIDES)), None)
    if outside is not None and _EDGE.match(rows[outside]):
        return outside - 1
    return next((row for row in below if row == outside or not rows[row].strip(_SIDES)), len(rows)) - 1
