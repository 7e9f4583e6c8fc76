"""Reading OpenCode's screen.

Prompts, tool output, errors, dialogs and the input box are all blocks behind a bar. The bar's colour tells them apart.
Colours are only compared with each other, so the theme does not matter.
"""

import re
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from thenq.agents.shared import styled
from thenq.agents.shared.failures import pause_for
from thenq.core import cells
from thenq.core.sessions.screen import Screen
from thenq.system.tmux import Capture

_BAR = "┃"
_BOX_END = re.compile(r" *╹▀{10,}")
_SIDE_BAR_END = re.compile(r"^(.{60,})• OpenCode \d", re.M)
_AGENT_ROW = re.compile(r"\S.* · \S|Shell$")
_LOGO = "█▀▀█ █▀▀█"
_PLACEHOLDER = re.compile(r'(Ask anything|Run a command)(…|\.\.\.)\s+"[^"]*"')
_BUSY = re.compile(r"^ *([⬝■]{3}|\[⋯\])|\besc (again to )?interrupt", re.MULTILINE)
_DIALOG_KEYS = re.compile(r"\benter\s+(confirm|submit|toggle)|\besc\s+dismiss|Allow once")
# The line below every turn: agent, model, and how long it took if it came to its end.
_TURN_END = re.compile(r" {5}▣ ")
_DURATION = re.compile(r"· (\d[\d.]*(ms|s|m|h|d) ?)+$")
_SIDE_BAR = re.compile(r"(?<=.{60}) {20}\S.{0,40}$")
_TOAST = re.compile(r"^(.{6}[^┃]*+)┃.*┃ *$")
_COLOR_OR_MARK = re.compile(r"\x1b\[(?:([34])8;([\d;]+)|(3\d|9\d))m|([┃▣\n])")

# For `opencode --mini`.
_MINI_FOOTER = re.compile(r" (?P<mode>[A-Z][A-Z -]*?)  .*(ctrl\+p cmd|esc (normal|interrupt|again))")
# Typed text is never bold, and has no coloured mark.
_NOT_TYPED = re.compile(r"(\x1b\[[\d;]*m)*?(\x1b\[1m|\x1b\[(38;[\d;]+|3[0-7]|9\d)m(▣ |› |▀▀▀▀))")
_MINI_DIALOG_KEYS = re.compile(r"\benter (confirm|submit|toggle)|Allow once")


class _Line(NamedTuple):
    text: str
    # Of the bar or the turn's mark that begins it.
    color: str

    @property
    def is_barred(self) -> bool:
        return self.text.startswith(f"  {_BAR}")


class _Block(NamedTuple):
    text: str
    # None: it has no bar.
    bar: str | None


def read(capture: Capture) -> Screen:
    screen = _read_full(capture)
    return _read_mini(capture) if screen.kind == "unknown" else screen


def _read_full(capture: Capture) -> Screen:
    rows = styled.plain(capture.text).split("\n")
    column = rows[capture.cursor_row].find(_BAR) if capture.cursor_row < len(rows) else -1
    # Menus are drawn over the screen and take the cursor.
    if not capture.cursor_shown or column < 0 or rows[capture.cursor_row][:column].strip():
        return _dialog(rows)
    unbarred = [number for number, row in enumerate([*rows, ""]) if row[column : column + 1] != _BAR]
    top = max((number + 1 for number in unbarred if number < capture.cursor_row), default=0)
    end = min(number for number in unbarred if number > capture.cursor_row)
    below = "\n".join(rows[end:])
    # A wide window has a side bar. A theme with no background draws no lower edge.
    edge, side = _BOX_END.match(below), _SIDE_BAR_END.search(below)
    width = edge.end() if edge else cells.width(side[1]) - 2 if side else None
    rows = [(cells.cut(row, width) if width else row).rstrip() for row in rows]
    box = [row[column + 1 :].strip() for row in rows[top:end]]
    if not edge and (any(map(_DIALOG_KEYS.search, box)) or not below.strip() or not _AGENT_ROW.match(box[-1])):
        return _dialog(rows)
    # The conversation is indented further than the box is. The list of completions has a bar on both sides.
    if len(box) < 4 or box[0].endswith(_BAR) or (column != 2 and not _is_start(rows[:top])):
        return Screen("unknown")
    draft = "\n".join(box[: max(number for number, row in enumerate(box[:-1]) if not row or not number)]).strip()
    is_start = _is_start(rows[:top])
    screen = Screen(
        "input",
        draft="" if _PLACEHOLDER.fullmatch(draft) else draft,
        busy=_BUSY.search("\n".join(rows[end + 1 :])) is not None,
        special_mode=box[-1] == "Shell",
    )
    if is_start:
        return replace(screen, reply="")
    colors, page = _colors(capture.text)
    lines = [_Line(_TOAST.sub(r"\1", row).rstrip(), color) for row, color in zip(rows[:top], colors, strict=False)]
    agents = {colors[top], *(line.color for line in lines if _TURN_END.match(line.text))}
    return _with_last_turn(screen, lines, agents, page)


def _read_mini(capture: Capture) -> Screen:
    """With `--mini`, the input box is bare text between the conversation and the footer.

    Only the plugin can tell of a turn there. The footer's spinner may go on for ever after a refused approval.
    """
    rows, coloured = styled.rows(capture.text.rstrip("\n")), capture.text.split("\n")
    last = max((number for number, row in enumerate(rows) if row), default=0)
    footer = _MINI_FOOTER.match(rows[last])
    if footer is None:
        return Screen("dialog", busy=True) if _MINI_DIALOG_KEYS.search(rows[last]) else Screen("unknown")
    top = max((number + 1 for number in range(last) if _NOT_TYPED.match(coloured[number])), default=0)
    if not capture.cursor_shown or not top < capture.cursor_row < last - 1:
        return Screen("unknown")
    draft = "\n".join(rows[top:last]).strip()
    return Screen(
        "input",
        draft="" if _PLACEHOLDER.fullmatch(draft) else draft,
        special_mode=footer["mode"] == "SHELL",
        hides_turn=True,
    )


def _is_start(rows: list[str]) -> bool:
    return any(_LOGO in row for row in rows) and not any(map(_TURN_END.match, rows))


def _dialog(rows: list[str]) -> Screen:
    """An approval or a question stands in place of the input box."""
    shown = "\n".join(rows).rstrip().split("\n")
    starts = (number + 1 for number, row in enumerate(shown) if _TURN_END.match(row) or not row.strip())
    barred = (row for row in shown[max(starts, default=0) :] if row.startswith(f"  {_BAR}"))
    block = [_SIDE_BAR.sub("", row[3:]).strip() for row in barred]
    keys = next((number for number, row in enumerate(block) if _DIALOG_KEYS.search(row)), None)
    if keys is None:
        return Screen("unknown")
    return Screen("dialog", busy=True, reply="\n".join(filter(None, block[:keys])).lstrip("△ "))


def _colors(text: str) -> tuple[list[str], str]:
    """The colour of each row's first bar or mark, and the page's background."""
    colors: list[str] = []
    ink, first, page = "", "", ""
    for layer, extended, basic, mark in _COLOR_OR_MARK.findall(text + "\n"):
        if mark == "\n":
            colors.append(first)
            first = ""
        elif mark:
            first = first or ink
        elif layer == "4":
            page = page or extended
        else:
            ink = extended or basic
    return colors, page


def _blocks(lines: list[_Line]) -> list[_Block]:
    blocks = []
    for bar, group in groupby(lines, lambda line: line.color if line.is_barred else None):
        if text := "\n".join(line.text[5:] for line in group).strip():
            blocks.append(_Block(text, bar))
    return blocks


def _with_last_turn(screen: Screen, lines: list[_Line], agents: set[str], page: str) -> Screen:
    """A prompt's bar has its agent's colour, and a tool's that of the page. Any other is an error's."""
    prompts = [block.text for block in _blocks(lines) if block.bar in agents]
    screen = replace(screen, prompt=prompts[-1] if prompts else "")
    if screen.busy:
        return screen
    marks = [number for number, line in enumerate(lines) if _TURN_END.match(line.text)]
    ending = [line.text for line in lines[marks[-1] :]] if marks else []
    if not ending or any(ending[2:]):
        # It is scrolled, or the turn is about to begin.
        return Screen("input", screen.draft, special_mode=screen.special_mode, hides_turn=True)
    outcome = " ".join(" ".join(ending).split())
    blocks = _blocks(lines[marks[-2] + 1 if marks[1:] else 0 : marks[-1]])
    last = blocks[-1] if blocks else _Block("", page)
    if outcome.endswith("· interrupted"):
        return replace(screen, pause="interrupted")
    if last.bar not in (None, page, *agents):
        return replace(screen, pause=pause_for(last.text), reply=last.text)
    if not _DURATION.search(outcome) and last.bar != page:
        # A refused approval, or Esc during a retry. The user's own shell command has no duration either.
        return replace(screen, pause="interrupted")
    return replace(screen, reply=last.text if last.bar is None else None)
