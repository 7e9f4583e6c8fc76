"""Reading Claude Code's screen. The input box lies between two rules, and holds the cursor."""

import re

from msgspec.structs import replace

from thenq.agents import styled
from thenq.core.screen import Screen
from thenq.system.tmux import Capture

# The upper rule may carry the session's name.
_RULE = re.compile(r"─{3,}(?: .* ─+)?\s*$")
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

# In the conversation, a mark in the first column begins a block, and the lines that belong to it are indented.
_BLOCK = re.compile(r"^(?=\S)", re.M)
_ASKED, _SAID = ("❯ ", "> "), ("● ", "⏺ ")
# With a status line or a draft, the footer does not say that a turn runs.
_SPINNER = re.compile(r"[·✢✳✶✻✽*] [^\n]*(…|Retrying in)")
_FAILURE = re.compile(r"(?:∷ |\s⎿\s++)((?:API Error|[^\n]{0,200}(?:hit your limit|usage limit|/login)).*)", re.S)
_LIMIT = re.compile(r"\b429\b|limit|quota|credit", re.I)
_INTERRUPTED = re.compile(r"^[^\S\n]+⎿\s+Interrupted\b", re.M)
_BANNER = re.compile(r"Claude Code v\d")
# Hints stand at the right edge, above the box.
_HINT_INDENT = " " * 20


def read(capture: Capture) -> Screen:
    lines = capture.text.split("\n")
    plain = [styled.plain(line) for line in lines]
    rules = [row for row, line in enumerate(plain) if _RULE.match(line)]
    top = max((row for row in rules if row < capture.cursor_row), default=None)
    bottom = min((row for row in rules if row > capture.cursor_row), default=None)
    prompt = _PROMPT.match(plain[top + 1]) if top is not None and bottom is not None else None
    if top is not None and bottom is not None and _SCROLLED.search(plain[top]):
        return Screen("input", "\n".join(plain[top + 1 : bottom]).strip() or "…")
    if top is None or bottom is None or prompt is None:
        ending = "\n".join([line for line in plain if line.strip()][-12:])
        return Screen("dialog" if _DIALOG_HINT.search(ending) or _NUMBERED_CHOICE.search(ending) else "unknown")
    if _DIALOG_ABOVE_BOX.search("\n".join(plain[max(top - 5, 0) : top])):
        return Screen("dialog")
    box = "\n".join(lines[top + 1 : bottom]).partition("\xa0")[2]
    draft = styled.typed(box).strip()
    if draft.startswith("/"):
        draft = styled.typed(_ARGUMENT_HINT.sub("", box)).strip()
    if not draft and _SUBAGENT_PLACEHOLDER.match(plain[top + 1], prompt.end()):
        return Screen("unknown")
    busy = any("esc to interrupt" in line for line in plain[bottom:])
    return Screen("input", draft, busy=busy, special_mode=prompt[1] == "!")


def watch(capture: Capture) -> Screen:
    """With the last turn, for a session whose hooks and status file are out of reach."""
    screen = read(capture)
    plain = [styled.plain(line).rstrip() for line in capture.text.split("\n")]
    top = max((row for row, line in enumerate(plain[: capture.cursor_row]) if _RULE.match(line)), default=0)
    if screen.kind != "input":
        return replace(screen, reply="\n".join(plain[top + 1 :]).strip()) if screen.kind == "dialog" else screen
    above = "\n".join(line for line in plain[:top] if not line.startswith(_HINT_INDENT))
    blocks = [block.rstrip() for block in _BLOCK.split(above) if block.strip()]
    asked = max((index for index, block in enumerate(blocks) if block.startswith(_ASKED)), default=-1)
    screen = replace(screen, prompt=_unwrapped(blocks[asked].partition("⎿")[0]) if asked >= 0 else "")
    if screen.busy or (blocks and _SPINNER.match(blocks[-1])):
        return replace(screen, busy=True)
    turn = blocks[max(asked, 0) :]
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
