"""The tray on macOS. Written from the sources of pystray; not yet run on a Mac."""

import signal
from typing import Any

import AppKit
import pystray
from PyObjCTools import AppHelper

from thenq.desktop.tray.menu import Menu, Perform, rows

_SIGNAL_CHECK_SECONDS = 0.5


class MenuTarget(AppKit.NSObject):  # type: ignore[misc]
    def choose_(self, row: Any) -> None:
        row.representedObject()()


class Icon(pystray.Icon):  # type: ignore[misc]
    """Each row carries its own action.

    pystray looks a row's number up in the newest menu, so a click in one that was open meanwhile would hit another.
    """

    def __init__(self, perform: Perform) -> None:
        # A menu bar item, with no Dock icon.
        AppKit.NSApplication.sharedApplication().setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)
        super().__init__("thenq")
        self._perform = perform
        self._target = MenuTarget.alloc().init()
        # pystray replaces the SIGINT handler as its loop starts, with one that skips our clean-up.
        AppHelper.callAfter(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        _let_signal_handlers_run()

    def show_menu(self, menu: Menu) -> None:
        self._status_item.setMenu_(self._build(menu))

    def _build(self, menu: Menu) -> Any:
        built = AppKit.NSMenu.alloc().init()
        built.setAutoenablesItems_(False)
        for item in rows(menu):
            if item is None:
                built.addItem_(AppKit.NSMenuItem.separatorItem())
                continue
            row = built.addItemWithTitle_action_keyEquivalent_(item.label, None if item.submenu else "choose:", "")
            row.setEnabled_(item.is_enabled)
            row.setTarget_(self._target)
            row.setRepresentedObject_(lambda item=item: self._perform(item.run))
            if item.submenu:
                row.setSubmenu_(self._build(item.submenu))
        return built

    def _update_menu(self) -> None:
        """pystray would replace the menu here."""


def _let_signal_handlers_run() -> None:
    """They run only while the main thread is in Python, which an idle Cocoa loop never is."""
    AppHelper.callLater(_SIGNAL_CHECK_SECONDS, _let_signal_handlers_run)
