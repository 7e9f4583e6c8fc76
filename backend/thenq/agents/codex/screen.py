"""Reading Codex's screen: the conversation, then the input box between two rules, then the footer."""

import re
from typing import NamedTuple

from thenq.agents import styled
from thenq.agents.failures import pause_for
from thenq.core.events import Event, Prompted, Stopped
from thenq.core.screen import Screen
from thenq.core.session import Pause
from thenq.core.text import essence, shows
from thenq.system.tmux import Capture

_RULE = re.compile(r"─{20,}")
_SPINNING = re.compile(r"[⠁-⣿] ")
_ACTION_REQUIRED = re.compile(r"\[ [!.] \] Action Required")
_DIALOG_HINT = re.compile(r"enter (to )?(confirm|continue|select|submit)|esc (to )?(back|cancel|skip|interrupt)")
_ASKS = re.compile(r"  (Would you like to |Do you want to |Question \d+/\d+)")
_OPTION = re.compile(r"\s*(› )?1\. ")
# The view is scrolled, or the shortcuts cover it.
_LOOKING_ELSEWHERE = re.compile(r"esc latest|esc close|Back to bottom · ")
_STATUS = re.compile(r"[•◦] .*\((\d[\dhms ]*) • \S+ to interrupt")
_WORKED = re.compile(r"[▸ ] Worked for <?\d")
_JUST_BEGUN = ("0s", "1s", "2s")
# A prompt that has scrolled away stays as one line, and must still read the same.
_PROMPT_CHARS = 40


class _View(NamedTuple):
    """A screen whose input box has the cursor."""

    conversation: list[str]
    draft: str
    shell_mode: bool
    footer: list[str]
    width: int
    # For how long the status line says that the turn has run.
    running_for: str | None


def read(capture: Capture) -> Screen:
    view = _view(capture)
    if view is None or _ACTION_REQUIRED.match(capture.title):
        return _dialog(capture)
    prompt, rest = _last_turn(view.conversation)
    hint = "".join(view.footer[-1:])
    busy = bool(view.running_for or _SPINNING.match(capture.title) or "esc to interrupt" in hint)
    # The box is drawn well before the session is ready. The footer's status line is not.
    starting = prompt is None and not view.draft and (busy or len(view.footer) < 2)
    if starting or _LOOKING_ELSEWHERE.search(hint + "".join(view.conversation[-1:])):
        return Screen("unknown")
    reply, pause = (None, None) if busy else _ending(rest, view.width)
    if prompt is None:
        reply, pause = "" if any(">_ OpenAI Codex" in line for line in view.conversation) else None, None
    opening = " ".join((prompt or "").split())[:_PROMPT_CHARS]
    return Screen("input", view.draft, busy, view.shell_mode, prompt=opening, reply=reply, pause=pause)


def is_source(capture: Capture, event: Event | None) -> bool | None:
    """Codex draws a prompt before its hook runs, and says that it is working until the Stop hook has returned."""
    view, screen = _view(capture), read(capture)
    if view is None or not isinstance(event, Prompted | Stopped):
        # An empty conversation is a new one. The daemon may still be running the one that was left for it.
        return False if screen.reply == "" else None
    if isinstance(event, Prompted):
        shown = essence(_last_turn(view.conversation)[0] or "")
        is_last = bool(shown) and essence(event.text).startswith(shown)
        if (is_last and view.running_for in _JUST_BEGUN) or (view.draft and shows(view.draft, event.text)):
            return True
    return False if screen.status == "idle" and not view.draft else None


def _view(capture: Capture) -> _View | None:
    coloured = capture.text.split("\n")
    lines = [styled.plain(line).rstrip() for line in coloured]
    rules = [row for row, line in enumerate(lines) if _RULE.fullmatch(line)]
    if len(rules) < 2:
        return None
    top, bottom = rules[-2:]
    footer = [line for line in lines[bottom + 1 :] if line]
    if not top < capture.cursor_row < bottom or not lines[top + 1].startswith(("›", "!")) or len(footer) > 3:
        return None
    # Only Codex's own status line is dim: the agent may quote it.
    statuses = (_STATUS.match(lines[row]) for row in range(top) if "to interrupt" not in styled.typed(coloured[row]))
    status = next(filter(None, statuses), None)
    draft = styled.typed("\n".join(coloured[top + 1 : bottom])).removeprefix("›").strip()
    return _View(lines[:top], draft, lines[top + 1][0] == "!", footer, len(lines[top]), status[1] if status else None)


def _dialog(capture: Capture) -> Screen:
    lines = [*filter(None, styled.rows(capture.text))]
    required = _ACTION_REQUIRED.match(capture.title) is not None
    hint = " ".join(lines[-2:])
    if not required and (not _DIALOG_HINT.search(hint) or "Browsing transcript" in hint):
        return Screen("unknown")
    start = max((row for row, line in enumerate(lines) if _ASKS.match(line)), default=None)
    if start is None or not (required or "to confirm" in hint or "to submit" in hint):
        return Screen("dialog", busy=required)
    end = next((row for row in range(start, len(lines)) if _OPTION.match(lines[row])), len(lines))
    asked = (line.strip() for line in lines[start:end])
    return Screen("dialog", busy=True, reply="\n".join(each for each in asked if not each.startswith("Environment:")))


def _last_turn(conversation: list[str]) -> tuple[str | None, list[str]]:
    """The last prompt, and the lines after it. Whatever the agent says is indented, so it cannot pose as one."""
    start = max((row for row, line in enumerate(conversation) if line.startswith("› ")), default=None)
    if start is None:
        return None, conversation
    # On the top row it is pinned there, above whatever part of the turn is in view.
    end = _entry_end(conversation, start) if start else 1
    return "\n".join(conversation[start:end])[2:], conversation[end:]


def _entry_end(lines: list[str], start: int) -> int:
    def ends(line: str) -> bool:
        return line[:1].strip() != "" or line.startswith("  └ Tip:") or _WORKED.match(line) is not None

    return next((row for row in range(start + 1, len(lines)) if ends(lines[row])), len(lines))


def _ending(lines: list[str], width: int) -> tuple[str | None, Pause | None]:
    """The closing message or the error. "Worked for" comes after a plain answer, and before one that used tools."""
    worked = max((row for row, line in enumerate(lines) if _WORKED.match(line)), default=-1)
    if errors := [row for row, line in enumerate(lines) if row > worked and line.startswith("■ ")]:
        error = " ".join("\n".join(lines[errors[-1] :]).partition("\n\n")[0][2:].split())
        return error, "interrupted" if error.startswith("Conversation interrupted") else pause_for(error)
    said = [row for row, line in enumerate(lines) if line.startswith("• ")]
    if worked >= 0 and lines[worked].startswith("▸"):
        said = [row for row in said if row > worked][:1]
        if not said:
            return None, None
    elif worked >= 0:
        said = [row for row in said if row < worked]
    if not said:
        # Its beginning may have scrolled away.
        return (_unwrapped(lines[: _entry_end(lines, -1)], width) or None), None
    return _unwrapped(lines[said[-1] : _entry_end(lines, said[-1])], width) or None, None


def _unwrapped(lines: list[str], width: int) -> str:
    """A line whose first word would not have fitted on the one before goes on with that one."""
    text = ""
    for before, line in zip(["", *lines], lines, strict=False):
        word = "".join(line.split()[:1])
        wrapped = word not in ("", "•") and len(before) + len(word) + 2 > width
        text += f" {line.strip()}" if wrapped else f"\n{line[2:]}"
    return text.strip()
