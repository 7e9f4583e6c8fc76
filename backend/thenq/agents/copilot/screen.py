"""Reading Copilot's screen. In true colour its input box is a shaded block behind a bar, and else it has two rules."""

import re

from msgspec.structs import replace

from thenq.agents.shared import chat_view, styled
from thenq.agents.shared.failures import pause_for
from thenq.core.sessions.screen import Screen
from thenq.system.tmux import Capture

_INPUT_BOX = re.compile(
    r"^(?:─{20,}\n(?P<ruled>[❯!].*\n(?:  .*\n|\n)*)─{20,}|╻▄{20,}\n(?P<shaded>(?:┃.*\n)+)╹▀{20,})\n(?P<footer> .*)",
    re.M,
)
_AT_WORK = re.compile(r" [●◉◎○] | +(Working|Cancelling)\b")
_STARTING = re.compile(r" . *(Loading|Resuming)")
_AT_REST = re.compile(r"(Interactive|Plan|Autopilot|Shell) · |/ commands|@ files")
_SHELL_MODE = re.compile(r"(^ | · )Shell · ")
_DIALOG_KEYS = re.compile(r"\besc\s+(to\s+)?(cancel|close)\b", re.IGNORECASE)
_IN_TURN = re.compile(r"Do you want to |what to do differently|Copilot needs information")
# A status line of the user's stands below a dialog too.
_DIALOG_KEY_ROWS = 8
_SCROLL_BAR = re.compile(r"(?<=.{20})[┃█]$")
_INK = re.compile(r"\x1b\[(?:38;2;(\d+);(\d+);(\d+)|(37)|39|0|38;5;\d+)m")
_SHADE_EDGE = re.compile(r" (▄{20,}|▀{20,})$")
_CLOCK = re.compile(r"(?<! ) +\d\d:\d\d$", re.M)


def read(capture: Capture) -> Screen:
    rows = styled.rows(capture.text)
    bar = [number for number, row in enumerate(rows) if _SCROLL_BAR.search(row) and not row.startswith("┃")]
    lines = [row[:-1].rstrip() if number in bar else row for number, row in enumerate(rows)]
    text = "\n".join(lines).rstrip()
    box = next((box for box in _INPUT_BOX.finditer(text) if _has_cursor(box, capture)), None)
    if box is None or _DIALOG_KEYS.search(box["footer"]):
        return _dialog(text.split("\n"))
    footer, inner = box["footer"], box["ruled"] or box["shaded"]
    if _STARTING.match(footer):
        return Screen("unknown")
    busy, shell = bool(_AT_WORK.match(footer)), inner[0] == "!" or bool(_SHELL_MODE.search(footer))
    draft = "" if shell else "\n".join(row[2:] for row in inner.split("\n")).strip()
    screen = Screen("input", draft, busy, shell)
    if not busy and (not _AT_REST.search(footer) or _is_scrolled(capture.text.split("\n"), bar)):
        return replace(screen, hides_turn=True)
    above = text[: box.start()].split("\n")
    if text[: box.start()].rstrip().rpartition("\n")[2].startswith("┃"):
        # Completions cover the end of the conversation.
        return screen
    # Its tabs are on the first row, and the folder is just above the box. A setting hides the scroll bar.
    return _with_last_turn(screen, above[1:-2], is_whole=not bar and not any(above[-4:-2]))


def _has_cursor(box: re.Match[str], capture: Capture) -> bool:
    return box.string.count("\n", 0, box.start()) < capture.cursor_row < box.string.count("\n", 0, box.end()) - 1


def _is_scrolled(coloured: list[str], bar: list[int]) -> bool:
    """The thumb is further from grey than its track, in a dark theme and in a light one."""
    contrasts, contrast = [], 0.0
    for number, row in enumerate(coloured):
        for *parts, white in _INK.findall(row.rpartition("┃")[0] if number in bar else row):
            contrast = abs(sum(map(int, parts)) / 3 - 128) if parts[0] else 127 * bool(white)
        if number in bar:
            contrasts.append(contrast)
            contrast = 0 if _INK.search(row.rpartition("┃")[2]) else contrast
    return bool(contrasts) and contrasts[-1] < max(contrasts)


def _dialog(lines: list[str]) -> Screen:
    if not _DIALOG_KEYS.search(" ".join(lines[-_DIALOG_KEY_ROWS:]).replace("│", " ")):
        return Screen("unknown")
    tops = [row for row, line in enumerate(lines[:-1]) if line.startswith(("╭", "─"))]
    frame = lines[tops[-1] :] if tops else []
    return Screen("dialog", busy=any(map(_IN_TURN.search, frame)), reply=chat_view.asked(frame))


def _with_last_turn(screen: Screen, lines: list[str], *, is_whole: bool) -> Screen:
    shown = chat_view.blocks(_unshaded(lines), margin=1)
    prompts = [index for index, block in enumerate(shown) if block.mark == "❯"]
    if prompts:
        screen = replace(screen, prompt=_CLOCK.sub("", shown[prompts[-1]].text, count=1))
        shown = shown[prompts[-1] + 1 :]
    elif is_whole:
        return replace(screen, reply="")
    for mark, text in reversed(shown):
        if (mark, text) == ("●", "Operation cancelled by user") or (mark == "✗" and "aborted by user" in text):
            return replace(screen, pause="interrupted")
        if mark == "✗" and not text.startswith("Unknown command"):
            return replace(screen, reply=text, pause=pause_for(text))
        if mark in ("●", "", "$"):
            return replace(screen, reply=None if mark == "$" else text)
    return screen


def _unshaded(lines: list[str]) -> list[str]:
    """A prompt in a shade stands one column further right, and for a screen reader it has no mark."""
    edges = [number for number, line in enumerate(lines) if _SHADE_EDGE.match(line)]
    if not edges or "▄" in lines[edges[-1]]:
        return lines
    start, end = edges[-2] + 1 if edges[1:] else 0, edges[-1]
    prompt = [f"   {line.strip().removeprefix('❯ ')}" for line in lines[start:end]] or [""]
    after = lines[end + 1 :]
    return [f" ❯{prompt[0][2:]}", *prompt[1:], *([" ●"] if after and after[0].startswith("  ") else []), *after]
