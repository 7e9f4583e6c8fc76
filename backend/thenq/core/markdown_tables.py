"""Markdown fills every row of a table up to its width, so a short text can stand for millions of cells."""

import re

MAX_CELLS = 20_000


def has_too_many_cells(markdown: str) -> bool:
    """By an upper bound: a blank line ends a table."""
    stretches = (stretch.split("\n") for stretch in re.sub(r"\r\n?", "\n", markdown).split("\n\n") if "|" in stretch)
    return sum(len(rows) * max(row.count("|") for row in rows) for rows in stretches) > MAX_CELLS
