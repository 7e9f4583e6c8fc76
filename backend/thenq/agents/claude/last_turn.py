"""The last turn on Claude Code's screen, for a session whose hooks and status file are out of reach."""

import re

from msgspec.structs import replace

from thenq.agents.claude import screen as claude_screen
from thenq.agents.shared import styled
from thenq.core.sessions.screen import Screen
from thenq.core.text import SCROLLED
from thenq.system.tmux import Capture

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


def watch(capture: Capture) -> Screen:
    screen = claude_screen.read(capture)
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
