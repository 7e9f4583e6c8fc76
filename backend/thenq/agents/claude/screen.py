"""Reading Claude Code's screen. Its input box is the one that holds the cursor."""

import re

from msgspec.structs import replace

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

# For `watch`.
_EDGE = re.compile(r"─{3}| ?\S.* ─$")
_ROWS_FOR_SPINNER = 3
# In the conversation, a mark in the first column begins a block, and the lines that belong to it are indented.
_BLOCK = re.compile(r"^(?=\S)", re.M)
_ASKED, _SAID = ("❯ ", "> "), ("● ", "⏺ ")
# With a status line or a draft, the footer does not say that a turn runs.
# With reduced motion, the spinner is the mark of a reply.
_SPINNER = re.compile(r"[·✢✳✶✻✽*] [^\n]*(…|Retrying in)|[●⏺] [\w'-]+…( \(|$)", re.M)
_FAILURE = re.compile(r"(?:∷ |\s⎿\s++)((?:API Error|[^\n]{0,200}(?:hit your limit|usage limit|/login)).*)", re.S)
_LIMIT = re.compile(r"\b429\b|limit|quota|credit", re.I)
_INTERRUPTED = re.compile(r"^[^\S\n]+⎿\s+Interrupted\b", re.M)
_REFUSAL = re.compile(
    r"∷ (?:UserPromptSubmit operation blocked|Operation stopped) by hook:(.*?)(?:Original prompt: |\Z)", re.S
)
_BANNER = re.compile(r"Claude Code v\d")
# Hints stand at the right edge, above the box.
_HINT_INDENT = " " * 20


def read(capture: Capture) -> Screen:
    rows = [row.rstrip(" ") for row in styled.plain(capture.text).removesuffix("\n").split("\n")]
    if screen := _drawn_box(capture, rows) or _spoken_box(capture, rows):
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


def watch(capture: Capture) -> Screen:
    """With the last turn, for a session whose hooks and status file are out of reach."""
    screen = read(capture)
    plain = styled.rows(capture.text)
    top = max((row for row, line in enumerate(plain[: capture.cursor_row]) if _EDGE.match(line)), default=None)
    if screen.kind == "dialog":
        return replace(screen, reply="\n".join(plain[0 if top is None else top + 1 :]).strip())
    if screen.kind == "unknown" or (top is None and screen.draft.startswith(SCROLLED)):
        # Behind a wrapper, text with no box around it may be in a shell.
        return Screen("unknown")
    if top is None or top < _ROWS_FOR_SPINNER:
        return replace(screen, hides_turn=not screen.busy)
    above = "\n".join(line for line in plain[:top] if not line.startswith(_HINT_INDENT))
    blocks = [block.rstrip() for block in _BLOCK.split(above) if block.strip()]
    asked = max((index for index, block in enumerate(blocks) if block.startswith(_ASKED)), default=-1)
    screen = replace(screen, prompt=_unwrapped(blocks[asked].partition("⎿")[0]) if asked >= 0 else "")
    if screen.busy or (blocks and _SPINNER.match(blocks[-1])):
        return replace(screen, busy=True)
    turn = blocks[max(asked, 0) :]
    if turn and (refusal := _REFUSAL.match(turn[-1])):
        return replace(screen, reply=" ".join(refusal[1].split()) or None, pause="refused")
    if turn and _INTERRUPTED.search(turn[-1]):
        return replace(screen, pause="interrupted")
    for block in reversed(turn):
        if not block.startswith(_SAID) and (failure := _FAILURE.search(block)):
            words = " ".join(failure[1].split())
            return replace(screen, reply=words, pause="limited" if _LIMIT.search(words) else "error")
        # The beginning of a long reply may have scrolled away, and its mark with it.
        if block.startswith(_SAID) or (block.startswith("  ") and not _BANNER.search(above)):
            return replace(screen, reply=_unwrapped(block))
    return replace(screen, reply="" if asked < 0 and _BANNER.search(above) else None)


def _unwrapped(block: str) -> str:
    return "\n".join(line[2:] for line in block.split("\n")).strip()
