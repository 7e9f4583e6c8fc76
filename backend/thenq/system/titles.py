"""Naming a tmux window or a terminal's tab, and giving it its own name back."""

import json
import os

from thenq.core.session import Pane
from thenq.system import tmux, tmux_text

# Kept on the window itself, so that it moves and dies with it: who named it, how, and what it had before.
_MARK = "@thenq-title"
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b[23;0t"


def name_window(pane: Pane, owner: str, name: str) -> None:
    """A window that another owner has named, or that the user has renamed since, is left alone."""
    row = tmux.run(pane.socket, "display", "-p", "-t", pane.id, f"#{{window_id}}\t#{{{_MARK}}}\t#W")
    window, text, current = row.rstrip("\n").split("\t", 2)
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
    mark["given"] = tmux.run(pane.socket, "display", "-p", "-t", window, "#W").rstrip("\n")
    # tmux 3.4 prints a backslash before a dollar sign, which would spoil the JSON.
    tmux.run(pane.socket, "set-option", "-w", "-t", window, _MARK, json.dumps(mark).replace("$", "\\u0024"))


def restore_windows(socket: str, owner: str) -> None:
    rows = tmux.run(socket, "list-windows", "-a", "-F", f"#{{window_id}}\t#{{{_MARK}}}\t#W").split("\n")
    for window, text, current in (row.split("\t", 2) for row in set(rows) if row):
        if not text or (mark := json.loads(text))["owner"] != owner:
            continue
        if mark["given"] == current:
            # tmux doubles a backslash in each name that it is given.
            _rename(socket, window, mark["before"].replace("\\\\", "\\"))
            change = ("automatic-rename", mark["automatic"]) if mark["automatic"] else ("-u", "automatic-rename")
            tmux.run(socket, "set-option", "-w", "-t", window, *change)
        tmux.run(socket, "set-option", "-wu", "-t", window, _MARK)


def name_terminal(tty: str, name: str, *, first: bool) -> None:
    """`name` must hold no control characters."""
    _write(tty, (_SAVE_TITLE if first else "") + f"\x1b]0;{name}\x07")


def restore_terminal(tty: str) -> None:
    # A terminal that cannot save a title shows its default for an empty one.
    _write(tty, f"\x1b]0;\x07{_RESTORE_TITLE}")


def _rename(socket: str, window: str, name: str) -> None:
    tmux.run(socket, "rename-window", "-t", window, "--", tmux_text.literal(name))


def _write(tty: str, sequence: str) -> None:
    descriptor = os.open(tty, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        os.write(descriptor, sequence.encode())
    finally:
        os.close(descriptor)
