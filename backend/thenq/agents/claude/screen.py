"""Reading Claude Code's screen. Its input box is the one that holds the cursor."""

import re

from thenq.agents.shared import input_box, styled
from thenq.core.sessions.screen import Screen
from thenq.core.text import SCROLLED
from thenq.system.tmux import Capture

# The upper rule may carry the session's name, which in a narrow pane leaves only its end.
_RULE = re.compile(r"─{3,}(?: .* ─+)?\s*$| .* ─+$")
# The no-break space tells the prompt from the agents view, whose look-alike box starts a new session.
_PROMPT = re.compile(r"([❯>!])\xa0")
_DIALOG_HINT = re.compile(r"esc to (cancel|decline|exit|close|go back)|enter to (confirm|select|continue)", re.I)
_NUMBERED_CHOICE = re.compile(r"^[^\S\n]*❯ \d+\. ", re.M)
# These stand above an input box that looks usable.
_DIALOG_ABOVE_BOX = re.compile(r"^[^\S\n]*(Send or clear your message to answer|1: Bad\s+2: Fine\s+3: Good)", re.M)
# A long draft scrolls its prompt mark out of the box.
_SCROLLED = re.compile(r" ↑ \d+ more ")
# After a command's name, what it takes stands in grey behind the cursor.
_ARGUMENT_HINT = re.compile(r"\x1b\[7m \x1b\[(?:0|27)m\x1b\[(?:38;|9\d|37m).*", re.S)
_SUBAGENT_PLACEHOLDER = re.compile(r"Message @\S")
# The footer offers these only while the box is empty.
_EMPTY_HINT = re.compile(r"\? for shortcuts|← for agents")
_BUSY_HINT = "esc to interrupt"
# For a screen reader there are no rules and no margin, and the status stands above the box.
_SPOKEN_PROMPT = re.compile(r"\$(\xa0|$)")
_SPOKEN_STATUS_ROWS = 4


def read(capture: Capture) -> Screen:
    rows = [row.rstrip(" ") for row in styled.plain(capture.text).removesuffix("\n").split("\n")]
    if screen := _drawn_box(capture, rows):
        return screen
    if screen := _spoken_box(capture, rows):
        return screen
    ending = "\n".join([row for row in rows if row.strip()][-12:])
    if _DIALOG_HINT.search(ending) or _NUMBERED_CHOICE.search(ending):
        return Screen("dialog")
    fills_screen = capture.cursor_shown and capture.cursor_row == capture.rows - 1 and capture.title.startswith("✳")
    # The end of a tall draft, for a screen reader.
    return Screen("input", SCROLLED + "\n".join(rows)) if fills_screen else Screen("unknown")


def _drawn_box(capture: Capture, rows: list[str]) -> Screen | None:
    span = input_box.around(rows, capture.cursor_row)
    if span is None:
        return None
    top, end = span
    # A short pane loses one of the rules.
    is_closed = end < len(rows) and rows[end].startswith("───")
    if not is_closed and not (top and end == len(rows) and any(map(_RULE.match, rows[top - 1 : top + 1]))):
        return None
    if top is None or (_SCROLLED.search(rows[top]) and top < capture.cursor_row):
        return Screen("input", SCROLLED + "\n".join(rows[0 if top is None else top + 1 : end]).strip())
    if (prompt := _PROMPT.match(rows[top])) is None:
        return None
    if _DIALOG_ABOVE_BOX.search("\n".join(rows[max(top - 6, 0) : top])):
        return Screen("dialog")
    footer = "\n".join(rows[end:])
    box = "\n".join(capture.text.split("\n")[top:end]).partition("\xa0")[2]
    draft = styled.typed(box).strip()
    if draft.startswith("/"):
        draft = styled.typed(_ARGUMENT_HINT.sub("", box)).strip()
    # Without colours, a suggestion looks like typed text.
    if (capture.cursor_row, capture.cursor_column) == (top, prompt.end()) and _EMPTY_HINT.search(footer):
        draft = ""
    if not draft and _SUBAGENT_PLACEHOLDER.match(rows[top], prompt.end()):
        return Screen("unknown")
    return Screen("input", draft, busy=_BUSY_HINT in footer, special_mode=prompt[1] == "!")


def _spoken_box(capture: Capture, rows: list[str]) -> Screen | None:
    cursor = capture.cursor_row
    top = max((number for number, row in enumerate(rows) if _SPOKEN_PROMPT.match(row)), default=None)
    if top is None or not capture.cursor_shown or not top <= cursor < len(rows):
        return None
    draft = "\n".join(rows[top:])[1:].strip()
    # A shell's prompt has a blank after it.
    if rows[top] == "$" and (draft or (cursor, capture.cursor_column) != (top, 1)):
        return None
    status = "\n".join(rows[max(top - _SPOKEN_STATUS_ROWS, 0) : top])
    if _DIALOG_ABOVE_BOX.search(status):
        return Screen("dialog")
    return Screen("input", draft, busy=_BUSY_HINT in status, special_mode="! for shell mode" in status)
