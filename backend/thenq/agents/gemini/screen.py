"""Reading Gemini's screen.

Earlier prompts are drawn like the input box, which has half blocks, rules or nothing around it. The real one is the
last, and has the cursor. Gemini hides that cursor, and parks it below everything when its terminal loses the focus.
"""

import re
from itertools import takewhile

from msgspec.structs import replace

from thenq.agents.gemini.transcript import API_ERROR, BLOCKED, CANCELLED, STOPPED
from thenq.agents.shared import chat_view, styled
from thenq.agents.shared.failures import pause_for
from thenq.core.sessions.screen import Screen
from thenq.system.tmux import Capture

_SIGN = re.compile(r" (?:🎤 )?(?P<sign>[>*!]|\(r:\) )(?: |$)")
_INDENT = "   "
_PLACEHOLDER = re.compile(r"Typeyour(messageor@path/to/file|shellcommand)|Press'(Esc|i)'for[A-Z]+mode\.")
_RULE = re.compile(r"─{10,}$")
_EDGE = re.compile(r"(─{10,}|▄{10,}|▀{10,})$")
_SCROLL_BAR = re.compile(r"█$|(?<= )[▄▀]$")
# Between the status row and the box are a rule, the approval mode and a summary of the context.
_MAX_MODE_ROWS = 5
_MODE = re.compile(r"Shift\+Tab to|Ctrl\+Y|shell mode enabled")
_HINTS = ("? for shortcuts", "press tab twice for more")
_AT_WORK = re.compile(r"^ ?[⠀-⣿] |^  Queued \(press ↑ to edit\):$")
_APPROVAL = re.compile(r"Allow once|Answer Questions")
_CHOICE = re.compile(r"│ +● |│.*Enter to (select|submit)")
_SHELL_HAS_KEYS = "to unfocus)"
_TOAST = re.compile(r" [^\s>]|  Executing Hook")

# For a screen reader there are no margins or frames, and the sign is put into words.
_SPOKEN_SIGN = re.compile(r"(?P<sign>>|Accepting edits|Plan mode|YOLO mode|Shell mode) ")
_SPOKEN_DIALOG = re.compile(r"\(checked\) \d+\. |\(Use Enter to select")


def read(capture: Capture) -> Screen:
    rows = [_SCROLL_BAR.sub("", row).rstrip() for row in styled.rows(capture.text)]
    while rows and not rows[-1]:
        rows.pop()
    if not rows:
        return Screen("unknown")
    screen = None if capture.title.startswith("✋") else _drawn_box(capture, rows) or _spoken_box(capture, rows)
    return screen or _dialog(rows, capture.title)


def _with_status(screen: Screen, title: str, *, busy: bool = False, is_at_rest: bool = False) -> Screen:
    """Settings can turn off the title, and the spinner."""
    busy = busy or title.startswith(("✦", "⏲"))
    return replace(screen, busy=busy, hides_turn=not (busy or is_at_rest or title.startswith("◇")))


def _drawn_box(capture: Capture, rows: list[str]) -> Screen | None:
    top = next((number for number in reversed(range(len(rows))) if _SIGN.match(rows[number])), None)
    if top is None:
        return _end_of_tall_draft(capture, rows)
    inner = _indented(rows[top + 1 :])
    end = top + 1 + len(inner)
    sign = _SIGN.match(rows[top])
    if sign is None or not _is_footer(rows[end:]):
        return None
    above = rows[: top - 1] if top and (not rows[top - 1] or _EDGE.match(rows[top - 1])) else rows[:top]
    modes = list(takewhile(lambda row: not row or row[0] == " ", reversed(above[-_MAX_MODE_ROWS:])))
    has_rule = len(modes) < len(above) and bool(_RULE.match(above[-len(modes) - 1]))
    has_cursor = top <= capture.cursor_row < end
    if not has_cursor and not (capture.cursor_row >= end and (has_rule or any(map(_MODE.search, modes)))):
        return None
    *history, status = (above[: -len(modes) - 1] if has_rule else above) or [""]
    if not has_cursor and _has_open_frame(history):
        return None
    if "Resuming session" in "".join(above[-_MAX_MODE_ROWS - 3 :]):
        return Screen("unknown")
    if not has_cursor and any(_SHELL_HAS_KEYS in row for row in rows):
        return Screen("unknown")
    screen = _typed_in("\n".join([rows[top][sign.end() :], *inner]), is_prompt=sign["sign"] in (">", "*"))
    is_status_seen = bool(history) if has_rule else len(above) > _MAX_MODE_ROWS
    busy = "(esc to" in status or any(map(_AT_WORK.match, [*history[-3:], status]))
    # Without a spinner, and cut off by a narrow pane, any words there may be the sign of work.
    is_at_rest = has_cursor and is_status_seen and status.strip() in ("", *_HINTS)
    screen = _with_status(screen, capture.title, busy=busy, is_at_rest=is_at_rest)
    if not screen.busy and _may_be_starting(capture, history, rows):
        return replace(screen, hides_turn=True)
    return _with_last_turn(screen, history)


def _indented(rows: list[str]) -> list[str]:
    return [row[len(_INDENT) :] for row in takewhile(lambda row: not row or row.startswith(_INDENT), rows)]


def _is_footer(rows: list[str]) -> bool:
    """Or the list of completions. A dialog, and all that follows an earlier prompt, begin in the first column."""
    return all(row[:1] in ("", " ") for row in rows[bool(rows and _EDGE.match(rows[0])) :])


def _may_be_starting(capture: Capture, history: list[str], rows: list[str]) -> bool:
    """The box is drawn before the banner, which a setting or a short pane hides. Only a hook can then tell."""
    return not any(history) and len(rows) + 3 < (capture.rows or len(capture.text.split("\n")))


def _end_of_tall_draft(capture: Capture, rows: list[str]) -> Screen | None:
    inner = _indented(rows)
    below, draft = rows[len(inner) :], "\n".join(inner).strip()
    has_cursor = capture.cursor_row < len(inner) and capture.cursor_column >= len(_INDENT)
    is_box = draft and has_cursor and below and _is_footer(below)
    return _with_status(Screen("input", draft), capture.title) if is_box else None


def _spoken_box(capture: Capture, rows: list[str]) -> Screen | None:
    signs = ((number, _SPOKEN_SIGN.match(rows[number])) for number in reversed(range(len(rows))))
    top, sign = next(((number, sign) for number, sign in signs if sign), (0, None))
    if sign is None or capture.cursor_row != len(rows) - 1 or any(map(_SPOKEN_DIALOG.match, rows[top:])):
        return None
    before = " ".join(rows[max(top - 2, 0) : top])
    if not (_MODE.search(before) or any(hint in before for hint in _HINTS)):
        return None
    screen = _typed_in("\n".join([rows[top][sign.end() :], *rows[top + 1 :]]), is_prompt=sign["sign"] != "Shell mode")
    busy = any(row.startswith("responding ") for row in rows[max(top - _MAX_MODE_ROWS, 0) : top])
    return _with_status(screen, capture.title, busy=busy)


def _typed_in(text: str, *, is_prompt: bool) -> Screen:
    letters = "".join(text.split())
    if text.startswith("  ") and _PLACEHOLDER.fullmatch(letters):
        return Screen("input", special_mode=not is_prompt or letters.startswith("Press'i'"))
    # An empty box always has its placeholder. This one may end in more blank lines than it has rows.
    return Screen("input", text.strip(), special_mode=not is_prompt or not letters)


def _has_open_frame(history: list[str]) -> bool:
    """A setting keeps the box on the screen below an approval."""
    frame = takewhile(lambda row: row[:1] in ("", " ", "│", "╰"), reversed(history))
    return any(map(_CHOICE.match, frame))


def _dialog(rows: list[str], title: str) -> Screen:
    tops = [number for number, row in enumerate(rows) if row.startswith(("╭", " ╭"))]
    frame = rows[tops[-1] :] if tops else rows
    is_framed = rows[-1].lstrip().startswith("╰") or any(map(_CHOICE.match, frame))
    if not (title.startswith("✋") or is_framed or any(map(_SPOKEN_DIALOG.match, rows[-12:]))):
        return Screen("unknown")
    in_turn = title.startswith("✋") or any(map(_APPROVAL.search, frame))
    asking = [number for number, row in enumerate(frame) if row.startswith("? ")]
    return Screen("dialog", busy=in_turn, reply=chat_view.asked(frame[max(asking, default=0) :]).removeprefix("? "))


def _with_last_turn(screen: Screen, rows: list[str]) -> Screen:
    """`rows` are those above the status row."""
    # A prompt has a margin only where it has a shade.
    rows = [row[1:] if row.startswith(" > ") else row for row in rows if not row.startswith("▄")]
    while rows and (not rows[-1] or _TOAST.match(rows[-1])):
        rows.pop()
    shown = chat_view.blocks(rows, margin=0)
    prompts = [block.text for block in shown if block.mark == ">"]
    starts = [index for index, block in enumerate(shown) if block.mark in (">", "▀")]
    if starts:
        screen, shown = replace(screen, prompt=prompts[-1] if prompts else ""), shown[starts[-1] + 1 :]
    elif any("Gemini CLI v" in row for row in rows) and not any(block.mark == "✦" for block in shown):
        return replace(screen, reply="")
    return _with_ending(screen, shown)


def _with_ending(screen: Screen, turn: list[chat_view.Block]) -> Screen:
    for index, (mark, text) in reversed(list(enumerate(turn))):
        if mark == "✕" and text.startswith(API_ERROR):
            return replace(screen, reply=text, pause=pause_for(text))
        if mark == "ℹ" and text.startswith(CANCELLED):
            return replace(screen, pause="interrupted")
        if mark in ("⚠", "ℹ") and text.startswith((BLOCKED, STOPPED)) and all(each.mark != "✦" for each in turn):
            return replace(screen, reply=text.partition(": ")[2], pause="refused")
        if mark == "╰" and _follows_cancel(turn[:index]):
            return replace(screen, pause="interrupted")
        if mark in ("✦", "", "╰"):
            return replace(screen, reply=text.lstrip("─╯\n ") or None)
    return screen


def _follows_cancel(before: list[chat_view.Block]) -> bool:
    """The frame of a tool that Esc has stopped is drawn below the notice of that."""
    notice = next((block for block in reversed(before) if block.mark not in ("╭", "│", "╰")), None)
    return notice is not None and notice.mark == "ℹ" and notice.text.startswith(CANCELLED)
