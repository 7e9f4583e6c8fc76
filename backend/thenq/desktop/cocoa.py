"""The tray and the window on macOS. Written from the sources of pystray and pywebview; not yet run on a Mac."""

import signal
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final

import AppKit
from PyObjCTools import AppHelper

if TYPE_CHECKING:
    from webview import Window

WEBVIEW_BACKEND: Final = "cocoa"
_SIGNAL_CHECK_SECONDS = 0.5


def call_soon(function: Callable[[], object]) -> None:
    """Run `function` on the main thread. AppKit crashes when a menu is changed from any other."""
    AppHelper.callAfter(function)


def tray_icon_class() -> Any:
    import pystray

    # A menu bar item, with no Dock icon.
    AppKit.NSApplication.sharedApplication().setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)
    # pystray replaces the SIGINT handler as its loop starts, with one that skips our clean-up.
    AppHelper.callAfter(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
    _let_signal_handlers_run()
    return pystray.Icon


def prepare_window_process() -> None:
    """WKWebView is part of the system, and needs nothing."""


def prepare_window(window: "Window", on_crash: Callable[[], None]) -> None:
    """WKWebView reloads a page whose process crashed by itself."""


def is_on_screen(window: "Window") -> bool:
    frame: Any = window.native
    return bool(frame.isVisible())


def show(window: "Window") -> None:
    window.restore()
    window.show()


def hide(window: "Window") -> None:
    window.hide()


def _let_signal_handlers_run() -> None:
    """They run only while the main thread is in Python, which an idle Cocoa loop never is."""
    AppHelper.callLater(_SIGNAL_CHECK_SECONDS, _let_signal_handlers_run)
