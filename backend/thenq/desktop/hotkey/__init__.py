"""The quick-note hotkey."""

import sys
from collections.abc import Callable
from contextlib import ExitStack

from thenq.core.errors import ThenqError
from thenq.services.app import App
from thenq.services.setup.diagnostics import desktop_checks
from thenq.system.desktop import features

if sys.platform == "darwin":
    from thenq.desktop.hotkey.cocoa import grab
else:
    from thenq.desktop.hotkey.x11 import grab


class Hotkey:
    def __init__(self, app: App, on_press: Callable[[], None]) -> None:
        self._app = app
        self._on_press = on_press
        self._held = ExitStack()

    def bind(self, keys: str) -> None:
        """On the main thread. `keys` is as in the settings; empty for none."""
        self._held.close()
        fault = None
        *modifiers, key = keys.lower().split("+")
        try:
            if set(modifiers) == {"shift"} and len(key) == 1:
                raise ThenqError("It is needed for typing.")
            if key and features.grants_hotkeys():
                self._held.enter_context(grab(set(modifiers), key, self._on_press))
        except ThenqError as problem:
            fault = f"The hotkey {keys} cannot be used. {problem} Choose another in the settings."
        self._app.report_fault("hotkey", fault)
        desktop_checks.record_binding(self._app, keys, fault)
