"""Reading the screen of `opencode --mini`, where the input box is bare text between the conversation and the footer.

Only the plugin can tell of a turn there. The footer's spinner may go on for ever after a refused approval.
"""

import re

from thenq.agents.opencode.screen import PLACEHOLDER
from thenq.agents.shared import styled
from thenq.core.sessions.screen import Screen
from thenq.system.tmux import Capture

_FOOTER = re.compile(r" (?P<mode>[A-Z][A-Z -]*?)  .*(ctrl\+p cmd|esc (normal|interrupt|again))")
# Typed text is never bold, and has no coloured mark.
_NOT_TYPED = re.compile(r"(\x1b\[[\d;]*m)*?(\x1b\[1m|\x1b\[(38;[\d;]+|3[0-7]|9\d)m(▣ |› |▀▀▀▀))")
_DIALOG_KEYS = re.compile(r"\benter (confirm|submit|toggle)|Allow once")


def read(capture: Capture) -> Screen:
    rows, coloured = styled.rows(capture.text.rstrip("\n")), capture.text.split("\n")
    last = max((number for number, row in enumerate(rows) if row), default=0)
    footer = _FOOTER.match(rows[last])
    if footer is None:
        return Screen("dialog", busy=True) if _DIALOG_KEYS.search(rows[last]) else Screen("unknown")
    top = max((number + 1 for number in range(last) if _NOT_TYPED.match(coloured[number])), default=0)
    if not capture.cursor_shown or not top < capture.cursor_row < last - 1:
        return Screen("unknown")
    draft = "\n".join(rows[top:last]).strip()
    return Screen(
        "input",
        draft="" if PLACEHOLDER.fullmatch(draft) else draft,
        special_mode=footer["mode"] == "SHELL",
        hides_turn=True,
    )
