"""The quick-note hotkey."""

import sys
from collections.abc import Callable

from thenq.core.errors import ThenqError
from thenq.services.app import App
from thenq.services.setup.diagnostics import desktop_checks
from thenq.system.desktop import features as desktop_services

if sys.platform == "darwin":
    from thenq.desktop.hotkey import cocoa as hotkeys
else:
    from thenq.desktop.hotkey import x11 as hotkeys


class Hotkey:
    def __init__(self, app: App, on_press: Callable[[], None]) -> None:
        self._app = app
        self._on_press = on_press
        self._release: Callable[[], None] | None = None

    def bind(self, keys: str) -> None:
        """On the main thread. `keys` is as in the settings; empty for none."""
        if self._release is not None:
            self._release()
            self._release = None
        fault = None
        *modifiers, key = keys.lower().split("+")
        try:
            if set(modifiers) == {"shift"} and len(key) == 1:
                raise ThenqError("It is needed for typing.")
            if key and desktop_services.grants_hotkeys():
                self._release = hotkeys.grab(set(modifiers), key, self._on_press)
        except ThenqError as problem:
            fault = f"The hotkey {keys} cannot be used. {problem} Choose another in the settings."
        self._app.report_fault("hotkey", fault)
        desktop_checks.record_binding(self._app, keys, fault)
