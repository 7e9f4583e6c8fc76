"""Parsing is most of the cost, and the top of a long report seldom matters. This finds where to begin."""

import re
from collections.abc import Callable

from thenq.core.questions.prose import TAIL_CHARS, rough_sentences

# At least this much text is always parsed. Lists count half, code and tables not at all.
END_CHARS = 500

_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
# After a blank line, this cannot belong to a list, a table or a quotation above.
_BLOCK_START = re.compile(r"[^\W\d]|#|\*\*")


def skip_opening(markdown: str, first_of_note: Callable[[list[str]], int | None]) -> str:
    """`first_of_note` is given the opening's sentences. The one it names is kept, with the section above it."""
    sections = _sections(markdown) if END_CHARS < len(markdown) <= TAIL_CHARS else []
    kept = 0
    start = 0
    while sections and kept < END_CHARS:
        start, lines = sections.pop()
        kept += sum(len(line) // (1 if _BLOCK_START.match(line) else 2) for line in lines)
    opening = [
        (sections[max(0, number - 1)][0], sentence)
        for number, (_, lines) in enumerate(sections)
        for line in lines
        for sentence in rough_sentences(line)
    ]
    noted = first_of_note([sentence for _, sentence in opening])
    if noted is not None:
        return markdown[opening[noted][0] :]
    # A colon leads into what follows, and may mark it as quoted.
    return markdown[sections[-1][0] if opening and opening[-1][1].endswith(":") else start :]


def _sections(markdown: str) -> list[tuple[int, list[str]]]:
    """Each place where parsing may begin, with the lines of text below it. None if the fences do not pair up."""
    sections: list[tuple[int, list[str]]] = [(0, [])]
    offset = 0
    fence = ""
    after_blank = False
    for line in markdown.split("\n"):
        marks = _FENCE.match(line)
        if fence:
            if marks and marks[1].startswith(fence) and not marks[2].strip():
                fence = ""
        elif marks and marks[1][0] not in marks[2]:
            fence = marks[1]
        elif line.strip() and not line.startswith("|"):
            if after_blank and _BLOCK_START.match(line):
                sections.append((offset, []))
            sections[-1][1].append(line)
        after_blank = not line.strip()
        offset += len(line) + 1
    return [] if fence else sections
