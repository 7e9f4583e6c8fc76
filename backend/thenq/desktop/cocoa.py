"""The event loop and the tray on macOS. Written from the sources of pystray; not yet run on a Mac."""

import signal
from collections.abc import Callable
from typing import Any

import AppKit
from PyObjCTools import AppHelper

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


def _let_signal_handlers_run() -> None:
    """They run only while the main thread is in Python, which an idle Cocoa loop never is."""
    AppHelper.callLater(_SIGNAL_CHECK_SECONDS, _let_signal_handlers_run)
