"""The main window and the quick-note box. `windows` is the app's side, and `child` runs in each window's process."""

import os
import sys
from itertools import chain
from typing import NoReturn

from thenq.core.errors import ThenqError
from thenq.desktop import native
from thenq.desktop.window import messages


def main() -> NoReturn:
    """A window's process. It ends when the app closes its pipe, or dies."""
    if sys.stdin.isatty():
        raise ThenqError("The app runs this command itself. To open the window, run: thenq show")
    # Both pipes move off the standard streams, where a library's output or a browser would reach them.
    requests = messages.read(os.fdopen(os.dup(0), "rb"), messages.Request)
    reports = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if first := next(requests, None):
        native.start()
        from thenq.desktop.window.child import Window

        Window(first.setup, reports).run(chain([first], requests))
    # pywebview can leave a thread waiting for a script's result, which would keep this process alive for ever.
    os._exit(0)
