"""Text measured in terminal cells: a Chinese character takes two, and a combining accent none."""

import unicodedata


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells, text))


def pad(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def cut(text: str, columns: int) -> str:
    """What lies in the first `columns` cells."""
    for index, character in enumerate(text):
        columns -= _cells(character)
        if columns < 0:
            return text[:index]
    return text


def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
