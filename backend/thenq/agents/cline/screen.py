"""Reading Cline's screen. Its input box stands between two rules."""

import re

from msgspec.structs import replace

from thenq.agents.shared import styled
from thenq.agents.shared.failures import pause_for
from thenq.core import cells
from thenq.core.sessions.screen import Screen
from thenq.system.tmux import Capture

_RULE = re.compile(r" *─{20,}")
_PLACEHOLDERS = ("Ask anything...", "Plan something...", "What can I do for you?")
_ADVERT = re.compile(r"Press Enter to open|any other key to close")
_DIALOG = re.compile(r" Cline (needs permission|is asking a question)")
_BUSY = re.compile(r" [⠀-⣿] |╰─")
# An entry of the conversation has its mark in the second column. Its text is indented further.
_ENTRY = re.compile(r" \S")
# An error has one colour throughout, and a tool's name is bold. The agent's own words are neither.
_ERROR = re.compile(r"\* ?Error:")
_TOOL = re.compile(r"\x1b\[1m(\x1b\[[\d;]*m){0,8}[\w.-]+\(")


def read(capture: Capture) -> Screen:
    rows = styled.rows(capture.text)
    rules = [number for number, row in enumerate(rows) if _RULE.fullmatch(row)]
    top, end = rules[-2:] if rules[1:] else (0, 0)
    below = rows[end + 1 :]
    has_box = end > top + 1 and rows[top] == rows[end] and rows[top + 1].startswith("❯", rows[top].index("─"))
    if not has_box or any(map(_DIALOG.fullmatch, below)):
        return _dialog(rows)
    # A menu takes the cursor, and the box does not always get it back.
    if not (capture.cursor_shown and top < capture.cursor_row < end):
        return Screen("unknown")
    if any("╭─" in row for row in below) or not any("(Tab)" in row or "Auto-approve" in row for row in below):
        return Screen("unknown")
    draft = "\n".join(row[rows[top].index("─") + 2 :] for row in rows[top + 1 : end]).strip()
    screen = Screen("input", draft="" if draft in _PLACEHOLDERS else draft)
    # On the start screen the box is in the middle, and in a conversation at the bottom.
    if rows[top].startswith(" ") or not rows[end + 1]:
        return replace(screen, reply="")
    return _with_last_turn(screen, rows[:top], capture.text.split("\n"), len(rows[top]))


def _dialog(rows: list[str]) -> Screen:
    """An approval or a question stands in place of the input box. An advert covers it, and Enter opens its link."""
    starts = [number for number, row in enumerate(rows) if _DIALOG.fullmatch(row)]
    if not starts:
        return Screen("dialog" if any(map(_ADVERT.search, rows)) else "unknown")
    asked = "\n".join(row.strip() for row in rows[starts[-1] + 1 :]).strip().split("\n\n")[:-1]
    return Screen("dialog", busy=True, reply="\n".join(part for part in asked if not part.startswith("[y]")))


def _with_last_turn(screen: Screen, rows: list[str], colored: list[str], width: int) -> Screen:
    thumb = [number for number, row in enumerate(rows) if row.endswith(("█", "▄", "▀")) and cells.width(row) == width]
    rows = [row[:-1].rstrip() if number in thumb else row for number, row in enumerate(rows)]
    starts = [number for number, row in enumerate(rows) if _ENTRY.match(row)]
    # The first may have begun above the screen.
    spans = zip([0, *starts], [*starts, len(rows)], strict=True)
    entries = [(start, "\n".join(row[2:].removeprefix(" ") for row in rows[start:end]).strip()) for start, end in spans]
    prompts = [text for start, text in entries if text and rows[start].startswith(" ❯")]
    screen = replace(screen, prompt=prompts[-1] if prompts else "")
    # A spinner, or the box of queued messages.
    if _BUSY.match(next(filter(None, reversed(rows)), "")):
        return replace(screen, busy=True)
    if thumb and thumb[-1] != len(rows) - 1:
        # It is scrolled, and the spinner scrolls away with the conversation.
        return Screen("input", screen.draft, hides_turn=True)
    start, text = entries[-1]
    if not starts:
        return replace(screen, reply=text)
    if _ERROR.search(colored[start]):
        return replace(screen, pause=pause_for(text), reply=text)
    # Esc leaves no mark: the turn just has no last word.
    if rows[start].startswith(" ❯") or _TOOL.search(colored[start]):
        return replace(screen, pause="interrupted")
    return replace(screen, reply=text if rows[start].startswith(" *") else None)
