"""The last turn, as Gemini's screen shows it."""

import re

from msgspec.structs import replace

from thenq.agents.gemini.transcript import API_ERROR, BLOCKED, CANCELLED, STOPPED
from thenq.agents.shared import chat_view
from thenq.agents.shared.failures import pause_for
from thenq.core.sessions.screen import Screen

_TOAST = re.compile(r" [^\s>]|  Executing Hook")


def added(screen: Screen, rows: list[str]) -> Screen:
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
