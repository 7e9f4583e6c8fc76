"""Naming a tmux window or a terminal's tab, and giving it its own name back."""

import json
import os
import re

from thenq.core.sessions.session import Pane
from thenq.system import tmux

# Kept on the window itself, so that it moves and dies with it: who named it, how, and what it had before.
_MARK = "@thenq-title"
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b[23;0t"


def name_window(pane: Pane, owner: str, name: str) -> None:
    """A window that another owner has named, or that the user has renamed since, is left alone."""
    row = _formatted(pane.socket, "display", "-t", pane.id, "-pF", f"#{{window_id}}\t#{{{_MARK}}}\t#W")
    window, text, current = row.split("\t", 2)
    if not window:
        return
    if text:
        mark = json.loads(text)
        if (mark["owner"], mark["given"]) != (owner, current):
            return
    else:
        automatic = tmux.run(pane.socket, "show-options", "-wqv", "-t", window, "automatic-rename").strip()
        mark = {"owner": owner, "before": current, "automatic": automatic}
    # The status line would read `#[` as a style.
    _rename(pane.socket, window, name.replace("#[", "# ["))
    mark["given"] = _formatted(pane.socket, "display", "-t", window, "-pF", "#W")
    tmux.run(pane.socket, "set-option", "-w", "-t", window, _MARK, json.dumps(mark))


def restore_windows(socket: str, owner: str) -> None:
    rows = _formatted(socket, "list-windows", "-a", "-F", f"#{{window_id}}\t#{{{_MARK}}}\t#W").split("\n")
    for window, text, current in (row.split("\t", 2) for row in set(rows) if row):
        if not text or (mark := json.loads(text))["owner"] != owner:
            continue
        if mark["given"] == current:
            # tmux escapes a backslash in each name that it is given, and before 3.5 a dollar sign too.
            _rename(socket, window, re.sub(r"\\([\\$])", r"\1", mark["before"]))
            change = ("automatic-rename", mark["automatic"]) if mark["automatic"] else ("-u", "automatic-rename")
            tmux.run(socket, "set-option", "-w", "-t", window, *change)
        tmux.run(socket, "set-option", "-wu", "-t", window, _MARK)


def name_terminal(tty: str, name: str, *, first: bool) -> None:
    """`name` must hold no control characters."""
    _write(tty, (_SAVE_TITLE if first else "") + f"\x1b]0;{name}\x07")


def restore_terminal(tty: str) -> None:
    # A terminal that cannot save a title shows its default for an empty one.
    _write(tty, f"\x1b]0;\x07{_RESTORE_TITLE}")


def _formatted(socket: str, *command: str) -> str:
    """tmux 3.4 prints a backslash before what looks like a variable. A first line shows whether this one does."""
    probe, _, output = tmux.run(socket, "display", "-p", "$x", ";", *command).removesuffix("\n").partition("\n")
    return output if probe == "$x" else re.sub(r"\\(\$[A-Za-z_{])", r"\1", output)


def _rename(socket: str, window: str, name: str) -> None:
    tmux.run(socket, "rename-window", "-t", window, "--", tmux.literal(name))


def _write(tty: str, sequence: str) -> None:
    descriptor = os.open(tty, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        os.write(descriptor, sequence.encode())
    finally:
        os.close(descriptor)
