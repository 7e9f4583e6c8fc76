"""The tray on Linux."""

import os
from typing import Any

from gi.repository import Gio, GLib, Gtk

from thenq.desktop import native
from thenq.desktop.tray.menu import Item, Menu, Perform, rows
from thenq.system.desktop import display


def _has_session_bus() -> bool:
    try:
        return bool(Gio.bus_get_sync(Gio.BusType.SESSION))
    except GLib.Error:
        return False


# An indicator suits both kinds of tray, but needs the session bus. The plain GTK icon suits X11 trays.
_USES_INDICATOR = display.has_indicator() and _has_session_bus()
os.environ["PYSTRAY_BACKEND"] = "appindicator" if _USES_INDICATOR else "gtk"
import pystray  # noqa: E402

del os.environ["PYSTRAY_BACKEND"]


class Icon(pystray.Icon):  # type: ignore[misc]
    """It has one menu, changed in place. pystray would make a new one for each change and after each click.

    A panel sends a click as the id of the row that it drew. New rows have new ids, so that click would be lost.
    """

    def __init__(self, perform: Perform) -> None:
        super().__init__("thenq")
        self._perform = perform
        self._latest: Menu = []
        self._menu_handle = Gtk.Menu()
        # GTK closes a menu first, and activates the chosen row after.
        self._menu_handle.connect("unmap", lambda _menu: native.call_soon(lambda: self.show_menu(self._latest)))
        GLib.log_set_handler("Gdk", GLib.LogLevelFlags.LEVEL_CRITICAL, _log)
        # The plain icon starts visible. It would dock before it has its picture and its menu.
        if not _USES_INDICATOR:
            self._status_icon.set_visible(False)

    def show_menu(self, menu: Menu) -> None:
        self._latest = menu
        # The rows of an open menu must not move under the pointer.
        if not self._menu_handle.get_mapped():
            self._fill(self._menu_handle, menu)
            first = self._menu_handle.get_children()[0].get_child()
            first.set_markup(f"<b>{GLib.markup_escape_text(first.get_text())}</b>")

    def _fill(self, widget: Any, menu: Menu) -> None:
        unused = widget.get_children()
        wanted = [self._row(item, unused) for item in rows(menu)]
        for row in unused:
            row.destroy()
        for position, row in enumerate(wanted):
            # The panel is not told of a `reorder_child`. A row that is moved gets a new id; those of its submenu stay.
            if row.get_parent() and widget.get_children()[position] is not row:
                widget.remove(row)
            if not row.get_parent():
                widget.insert(row, position)

    def _row(self, item: Item | None, unused: list[Any]) -> Any:
        """The item's row, taken out of `unused` if it has one already."""
        if item is None:
            return Gtk.SeparatorMenuItem(visible=True)
        if row := next((each for each in unused if getattr(each, "identity", None) == item.identity), None):
            unused.remove(row)
        else:
            row = Gtk.MenuItem(label="", visible=True, sensitive=item.is_enabled)
            row.identity = item.identity
            row.set_submenu(Gtk.Menu() if item.submenu else None)
            if item.action:
                row.connect("activate", lambda _row: self._perform(item.run))
        if row.get_child().get_text() != item.label:
            row.get_child().set_text(item.label)
        if item.submenu:
            self._fill(row.get_submenu(), item.submenu)
        return row

    def __call__(self) -> None:
        """A plain click, where the tray has one."""
        self._perform(self._latest[0][0].run)

    def _update_menu(self) -> None:
        """pystray would replace the menu here."""

    def _initialize(self) -> None:
        """Without pystray's notifier, which fails with no bus or notification daemon, and with SIGINT left alone."""
        self._mark_ready()

    def _finalize(self) -> None:
        self._remove_fs_icon()


def _log(domain: str, level: int, message: str) -> None:
    """GTK 3 prints a harmless CRITICAL line whenever an icon docks in an X11 tray."""
    if "gdk_window_thaw_toplevel_updates" not in message:
        GLib.log_default_handler(domain, level, message, None)
