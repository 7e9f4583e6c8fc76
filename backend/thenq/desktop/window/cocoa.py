"""A window on macOS. Written from the sources of pywebview; not yet run on a Mac."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, cast

import AppKit
from PyObjCTools import AppHelper
from webview.platforms.cocoa import BrowserView

from thenq.desktop.window import placement
from thenq.desktop.window.placement import Box

BACKEND: Final = "cocoa"


def prepare_process() -> None:
    """pywebview crashes when a window moves while it has no screen, as a new one can on macOS 26."""

    class UnmovedWindowDelegate(BrowserView.WindowDelegate):
        def windowDidMove_(self, notification: object) -> None:
            """pywebview would only raise its `moved` event, which nothing here listens to."""

    cast(Any, BrowserView).WindowDelegate = UnmovedWindowDelegate


def desktop_is_dark() -> bool:
    return bool(AppKit.NSUserDefaults.standardUserDefaults().stringForKey_("AppleInterfaceStyle") == "Dark")


class Frame:
    """WKWebView reloads a crashed page and hands dropped files to it, so `on_crash` and `on_drop` are not needed."""

    def __init__(self, window: Any, place_file: Path | None, *, on_focus: Callable[[], None], **_: object) -> None:
        self._frame = window.native
        self._view: Any = BrowserView.instances[window.uid].webview
        self._app = AppKit.NSApplication.sharedApplication()
        self._has_dock_icon = place_file is not None
        # pywebview's delegate refuses to quit while closing only hides, which would stop a logout.
        self._app.setDelegate_(None)
        self._view.configuration().userContentController().removeScriptMessageHandlerForName_("jsBridge")
        if place_file is None:
            self._app.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)
            # pywebview takes the keyboard as its loop starts, even for a window that is only being kept warm.
            AppHelper.callAfter(self.hide)
            self._frame.setCollectionBehavior_(AppKit.NSWindowCollectionBehaviorMoveToActiveSpace)
        else:
            # AppKit keeps the place itself.
            self._frame.setFrameAutosaveName_("main")
        self._frame.bind_toObject_withKeyPath_options_("title", self._view, "title", None)
        self._observers = [
            AppKit.NSNotificationCenter.defaultCenter().addObserverForName_object_queue_usingBlock_(
                name, self._frame, None, lambda _notification: on_focus()
            )
            for name in (AppKit.NSWindowDidBecomeKeyNotification, AppKit.NSWindowDidResignKeyNotification)
        ]

    def is_shown(self) -> bool:
        return self.is_on_screen() or bool(self._frame.isMiniaturized())

    def is_on_screen(self) -> bool:
        return bool(self._frame.isVisible())

    def has_focus(self) -> bool:
        return bool(self._frame.isKeyWindow())

    def keep_above(self, above: bool) -> None:
        self._frame.setLevel_(AppKit.NSFloatingWindowLevel if above else AppKit.NSNormalWindowLevel)

    def run_script(self, script: str) -> None:
        self._view.evaluateJavaScript_completionHandler_(script, None)

    def show(self) -> None:
        if self._has_dock_icon:
            self._app.setActivationPolicy_(AppKit.NSApplicationActivationPolicyRegular)
        self._app.unhide_(None)
        self._frame.deminiaturize_(None)
        # The screen that it was left on may be gone.
        screens = [_box(screen.visibleFrame()) for screen in AppKit.NSScreen.screens()]
        if screens and not placement.is_in_sight(_box(self._frame.frame()), screens):
            box = placement.at_eye_level(_box(self._frame.frame()), screens[0])
            self._frame.setFrame_display_(((box.x, -box.y - box.height), (box.width, box.height)), False)
        self._frame.makeKeyAndOrderFront_(None)
        self._app.activateIgnoringOtherApps_(True)

    def hide(self) -> None:
        self._frame.orderOut_(None)
        # Gives the keyboard back to the app that had it.
        self._app.hide_(None)
        # A click on its Dock icon would bring nothing back.
        self._app.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)


def _box(rectangle: Any) -> Box:
    """Cocoa's y grows upwards."""
    (x, y), (width, height) = rectangle
    return Box(int(x), -int(y + height), int(width), int(height))
