"""Reading a conversation that is drawn as blocks, each begun by a mark in the margin."""

import re
import textwrap
from typing import NamedTuple

_FRAME = re.compile(r"[│╭╮╰╯─]")
_FIRST_OPTION = re.compile(r"[●❯] |\(checked\) ")


class Block(NamedTuple):
    # Empty for a block whose beginning has scrolled away.
    mark: str
    text: str


def blocks(lines: list[str], margin: int) -> list[Block]:
    """Text is indented past the column `margin`, so a mark that it quotes begins no block."""
    found: list[tuple[str, list[str]]] = [("", [])]
    for line in lines:
        if mark := line[margin : margin + 1].strip():
            found.append((mark, []))
        found[-1][1].append(line[margin + 1 :])
    return [Block(mark, textwrap.dedent("\n".join(rows)).strip()) for mark, rows in found if mark or any(rows)]


def asked(dialog: list[str]) -> str:
    """What a dialog says above its options."""
    said = []
    for line in dialog:
        text = " ".join(_FRAME.sub(" ", line).split())
        if _FIRST_OPTION.match(text):
            break
        said.append(text)
    return "\n".join(filter(None, said))
