"""The tray icon and its menu."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from thenq.desktop import icon
from thenq.desktop.native import toolkit
from thenq.desktop.tray.menu import Item, Menu, TrayView

_ICON_PIXELS = 88


class Tray:
    """`perform` runs a chosen item's action. It must not block: the tray would freeze meanwhile."""

    def __init__(self, view: TrayView, perform: Callable[[Callable[[], object]], None]) -> None:
        self._perform = perform
        self._view = view
        self._icon = toolkit.tray_icon_class()("thenq", _picture(view), view.tooltip)
        self._icon.menu = self._build(view.menu, view.menu[0][0])

    def run(self, until: threading.Event) -> None:
        """Run the desktop's event loop. Only the main thread may."""

        def show_then_stop(_icon: object) -> None:
            toolkit.call_soon(lambda: setattr(self._icon, "visible", True))
            until.wait()
            toolkit.call_soon(self._icon.stop)

        try:
            self._icon.run(setup=show_then_stop)
        finally:
            until.set()

    def update(self, view: TrayView) -> None:
        """From one thread at a time. With nothing new, the main thread is not even woken."""
        before, self._view = self._view, view
        if view != before:
            toolkit.call_soon(partial(self._apply, before, view))

    def _apply(self, before: TrayView, view: TrayView) -> None:
        if (view.count, view.blocked) != (before.count, before.blocked):
            self._icon.icon = _picture(view)
        self._icon.title = view.tooltip
        if view.menu != before.menu:
            self._icon.menu = self._build(view.menu, view.menu[0][0])

    def _build(self, menu: Menu, default: Item | None = None) -> Any:
        import pystray

        rows = []
        for group in menu:
            for item in group:
                action = self._build(item.submenu) if item.submenu else self._handler(item)
                enabled = bool(item.submenu or item.action)
                rows.append(pystray.MenuItem(item.label, action, default=item is default, enabled=enabled))
            rows.append(pystray.Menu.SEPARATOR)
        return pystray.Menu(*rows)

    def _handler(self, item: Item) -> Callable[[], None] | None:
        action = item.action
        return None if action is None else lambda: self._perform(partial(action, *item.arguments))


def _picture(view: TrayView) -> Any:
    return icon.draw(_ICON_PIXELS, count=view.count, blocked=view.blocked)
