"""The event loop and the tray on Linux. `gi` is imported late, because it may have to be borrowed first."""

import os
from collections.abc import Callable
from typing import Any

from thenq.core.errors import ThenqError
from thenq.system.desktop import display


def call_soon(function: Callable[[], object]) -> None:
    """Run `function` on the main thread. Python's signal handlers run there too: PyGObject wakes its loop for them."""
    from gi.repository import GLib

    def once() -> bool:
        function()
        return False

    # At an idle priority it would wait for drawing.
    GLib.idle_add(once, priority=GLib.PRIORITY_DEFAULT)


def tray_icon_class() -> Any:
    # GTK would load the OpenGL driver, up to 35 MB, only to choose a visual. `os.environ` would pass this to children.
    os.putenv("GDK_GL", "disable")
    try:
        start()
    finally:
        os.putenv("GDK_GL", os.environ["GDK_GL"]) if "GDK_GL" in os.environ else os.unsetenv("GDK_GL")
    _drop_false_alarm()
    # An indicator suits both kinds of tray, but needs the session bus. The plain GTK icon suits X11 trays.
    uses_indicator = display.has_indicator() and _has_session_bus()
    os.environ["PYSTRAY_BACKEND"] = "appindicator" if uses_indicator else "gtk"
    import pystray

    del os.environ["PYSTRAY_BACKEND"]
    menus: list[Any] = []

    class Icon(pystray.Icon):  # type: ignore[misc]
        """Without pystray's notifier, which fails with no bus or notification daemon, and with SIGINT left alone."""

        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments)
            # The plain icon is born visible. It would dock before it has its menu, and drop a click until then.
            if not uses_indicator:
                self._status_icon.set_visible(False)

        def _initialize(self) -> None:
            self._mark_ready()

        def _finalize(self) -> None:
            self._remove_fs_icon()

        def _create_menu(self, descriptors: Any) -> Any:
            if descriptors is not self.menu:
                return super()._create_menu(descriptors)
            # GTK keeps a replaced menu for ever, and a full one has 5 MB. One that is open stays until a later change.
            for old in [each for each in menus if not each.get_mapped()]:
                menus.remove(old)
                old.destroy()
            menus.append(super()._create_menu(descriptors))
            return menus[-1]

    return Icon


def start() -> None:
    display.require_gtk()
    from gi.repository import GLib

    GLib.set_prgname("thenq")
    from gi.repository import Gtk

    if not Gtk.init_check()[0]:
        raise ThenqError("The display does not answer.")


def _drop_false_alarm() -> None:
    """GTK 3 prints a harmless CRITICAL line whenever an icon docks in an X11 tray."""
    from gi.repository import GLib

    def log(domain: str, level: int, message: str) -> None:
        if "gdk_window_thaw_toplevel_updates" not in message:
            GLib.log_default_handler(domain, level, message, None)

    GLib.log_set_handler("Gdk", GLib.LogLevelFlags.LEVEL_CRITICAL, log)


def _has_session_bus() -> bool:
    from gi.repository import Gio, GLib

    try:
        Gio.bus_get_sync(Gio.BusType.SESSION)
    except GLib.Error:
        return False
    return True
