"""Finding an input box by the cursor in it, whatever is drawn around it: rules, a shade or nothing.

Its first row has a mark in the margin, and its other rows have nothing there. So no text in it can pose as its edge.
"""

from typing import NamedTuple


class Span(NamedTuple):
    # The nearest row with something in the margin, from the cursor up. None: it has scrolled off the screen.
    top: int | None
    # The same below the cursor, or else the number of rows.
    end: int


def around(rows: list[str], cursor_row: int, margin: int = 2) -> Span | None:
    if not 0 <= cursor_row < len(rows):
        return None
    marked = [number for number, row in enumerate(rows) if row[:margin].strip()]
    top = max((number for number in marked if number <= cursor_row), default=None)
    return Span(top, min((number for number in marked if number > cursor_row), default=len(rows)))
