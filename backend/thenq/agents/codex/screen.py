"""Reading Codex's screen: the conversation, then the input box with rules or a shade around it, then the footer."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from thenq.agents.shared import input_box, styled
from thenq.agents.shared.failures import pause_for
from thenq.core.sessions.events import Event, Prompted, Stopped
from thenq.core.sessions.screen import Screen
from thenq.core.sessions.session import Pause
from thenq.core.text import essence, shows
from thenq.system.tmux import Capture

_RULE = re.compile(r"─{20,}")
_MARK = re.compile(r"[›»!]( |$)")
_SPINNING = re.compile(r"[⠁-⣿] ")
_ACTION_REQUIRED = re.compile(r"\[ [!.] \] Action Required")
_DIALOG_HINT = re.compile(r"enter (to )?(confirm|continue|select|submit)|esc (to )?(back|cancel|skip|interrupt)")
_ASKS = re.compile(r"  (Would you like to |Do you want to |Question \d+/\d+)")
_OPTION = re.compile(r"\s*(› )?1\. ")
# The view is scrolled, or the shortcuts cover it.
_LOOKING_ELSEWHERE = re.compile(r"esc latest|esc close|Back to bottom · ")
# Without animations it has no bullet.
_STATUS = re.compile(r"[^\s›].*\((\d[\dhms ]*) • ")
_IN_DIALOG = re.compile(r"enter (to )?(confirm|continue|select|submit)|esc (to )?(back|cancel|skip)")
_STARTING_FOOTER = "? for shortcuts"
_MAX_FOOTER_ROWS = 5
_WORKED = re.compile(r"[▸ ] Worked for <?\d")
# Raw output has no marks. At rest it ends in an answer and its time, or has had none since the banner.
_RAW_REST = re.compile(
    r"(?s:\AOpenAI Codex \(v(?!.*\nWorked for ))|(\A|\n\n)(?P<reply>.+(\n.+)*)\n\nWorked for <?\d.*\Z"
)
# Where a hook has refused a prompt, this stands in the place of the answer.
_REFUSAL = re.compile(r"(?:Blocked|Stopped) by hook(?:\s+└|$)(.*)", re.S)
_JUST_BEGUN = ("0s", "1s", "2s")
# A prompt that has scrolled away stays as one line, and must still read the same.
_PROMPT_CHARS = 40


class _View(NamedTuple):
    """A screen whose input box has the cursor."""

    conversation: list[str]
    draft: str
    special_mode: bool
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
    # The box is drawn well before the session is ready. The rest of the footer is not.
    starting = prompt is None and not view.draft and (busy or [*map(str.strip, view.footer)] == [_STARTING_FOOTER])
    if _LOOKING_ELSEWHERE.search(hint + "".join(view.conversation[-2:])):
        return Screen("unknown")
    is_new = prompt is None and any(">_ OpenAI Codex" in line for line in view.conversation)
    if starting and (is_new or not busy):
        return Screen("unknown")
    beginning = " ".join((prompt or "").split())[:_PROMPT_CHARS]
    screen = Screen("input", view.draft, busy, view.special_mode, prompt=beginning)
    if busy or is_new:
        return screen if busy else replace(screen, reply="")
    if prompt is None and (raw := _RAW_REST.search("\n".join(rest).strip())):
        return replace(screen, reply=raw["reply"] or "")
    reply, pause = _ending(rest, view.width)
    # While it writes its answer, only the title shows work, and settings turn that off.
    has_ended = any(_WORKED.match(line) or line.startswith("■ ") for line in rest)
    return replace(screen, reply=reply, pause=pause, hides_turn=not has_ended)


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
    coloured, rows = styled.lines(capture.text), styled.rows(capture.text)
    span = input_box.around(rows, capture.cursor_row)
    if span is None or span.top is None or not capture.cursor_shown or not _MARK.match(rows[span.top]):
        return None
    top, end = span.top, span.end
    has_rules = end < len(rows) and _RULE.fullmatch(rows[end]) is not None
    if not has_rules:
        # A shade is only a colour, and the footer is indented like the text.
        end = next((row for row in range(capture.cursor_row + 1, end) if not rows[row]), end)
    footer = [row for row in rows[end + 1 :] if row]
    below = [row for row in rows[capture.cursor_row + 1 :] if row]
    is_alone = len(footer) <= _MAX_FOOTER_ROWS and not _IN_DIALOG.search(" ".join(below[-2:]))
    if not is_alone or not top or not (_RULE.fullmatch(rows[top - 1]) if has_rules else not rows[top - 1]):
        return None
    # Only Codex's own status line is dim: the agent may quote it.
    statuses = (_STATUS.match(rows[row]) for row in range(top) if " • " not in styled.typed(coloured[row]))
    status = next(filter(None, statuses), None)
    typed = [styled.typed(row, skip=2).rstrip() for row in coloured[top:end]]
    draft, has_placeholder = "\n".join(typed).strip(), bool(rows[top][2:]) and not typed[0]
    # A search takes the cursor into the footer.
    if not (footer or (draft and rows[capture.cursor_row])) or (has_placeholder and capture.cursor_row != top):
        return None
    # An empty box has its placeholder. Without one, there is text out of sight.
    special_mode = rows[top][0] == "!" or not (draft or has_placeholder)
    width = capture.columns or max(map(len, rows))
    return _View(rows[: top - 1], draft, special_mode, footer, width, status[1] if status else None)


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
    words = _unwrapped(lines[said[-1] : _entry_end(lines, said[-1])], width)
    if refusal := _REFUSAL.fullmatch(words):
        return " ".join(refusal[1].split()) or None, "refused"
    return words or None, None


def _unwrapped(lines: list[str], width: int) -> str:
    """A line whose first word would not have fitted on the one before goes on with that one."""
    text = ""
    for before, line in zip(["", *lines], lines, strict=False):
        word = "".join(line.split()[:1])
        wrapped = word not in ("", "•") and len(before) + len(word) + 2 > width
        text += f" {line.strip()}" if wrapped else f"\n{line[2:]}"
    return text.strip()
