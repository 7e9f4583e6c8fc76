"""The tray icon and its menu."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from thenq.desktop import icon
from thenq.desktop.native import toolkit

_ICON_PIXELS = 88


@dataclass(frozen=True)
class Item:
    label: str
    action: Callable[[], None] = field(compare=False)


# Groups of items, with a line between the groups. Where a tray has a plain click, it runs the first item.
Menu = list[list[Item]]


class Tray:
    def __init__(self, describe_menu: Callable[[], Menu]) -> None:
        self._describe_menu = describe_menu
        self._menu: Menu = []
        self._icon = toolkit.tray_icon_class()("thenq", icon.draw(_ICON_PIXELS), "thenq")
        self._update_menu()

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

    def refresh(self) -> None:
        """Bring the menu up to date. Any thread may call this."""
        toolkit.call_soon(self._update_menu)

    def _update_menu(self) -> None:
        menu = self._describe_menu()
        # Replacing a menu closes it under the user's pointer, so only a real change does.
        if menu != self._menu:
            self._menu = menu
            self._icon.menu = _build(menu)


def _build(menu: Menu) -> Any:
    import pystray

    rows = []
    for group in menu:
        rows += [pystray.MenuItem(item.label, _off_the_loop(item.action), default=item is menu[0][0]) for item in group]
        rows.append(pystray.Menu.SEPARATOR)
    return pystray.Menu(*rows)


def _off_the_loop(action: Callable[[], None]) -> Callable[[], None]:
    """An action may wait for a window or an agent, and the tray must not freeze meanwhile."""
    return lambda: threading.Thread(target=action, name="tray-action", daemon=True).start()
