"""The tray's menu as GNOME and KDE read it: over D-Bus."""

import contextlib

from harness.waiting import wait_for
from thenq.system.desktop import display

ITEM = "/org/ayatana/NotificationItem/thenq"
BUS = ("org.freedesktop.DBus", "/", "org.freedesktop.DBus")


class TrayMenu:
    def __init__(self, desktop):
        # Once the icon shows, the app has joined the bus. GLib logs an error for a call that comes while it joins.
        desktop.tray_icon()
        world = desktop.world
        display.load_gi()
        from gi.repository import Gio, GLib

        self._glib = GLib
        flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
        self._bus = Gio.DBusConnection.new_for_address_sync(world.env["DBUS_SESSION_BUS_ADDRESS"], flags)
        self._name = wait_for(lambda: self._name_of(world.backend.pid), "the app on the bus")

    def _call(self, name, path, interface, method, signature="()", *arguments):
        parameters = self._glib.Variant(signature, arguments)
        return self._bus.call_sync(name, path, interface, method, parameters, None, 0, 30_000).unpack()

    def _name_of(self, pid):
        names = (name for name in self._call(*BUS, "ListNames")[0] if name.startswith(":"))
        for name in names:
            # The app's notifications come over a second connection, which has no menu.
            with contextlib.suppress(self._glib.Error):
                if self._call(*BUS, "GetConnectionUnixProcessID", "(s)", name) == (pid,):
                    self._call(name, f"{ITEM}/Menu", "com.canonical.dbusmenu", "GetLayout", "(iias)", 0, 0, [])
                    return name
        return None

    def _menu(self, *call):
        return self._call(self._name, f"{ITEM}/Menu", "com.canonical.dbusmenu", *call)

    def tooltip(self):
        key = ("org.kde.StatusNotifierItem", "Title")
        return self._call(self._name, ITEM, "org.freedesktop.DBus.Properties", "Get", "(ss)", *key)[0]

    def rows(self, *path):
        """Each label of this submenu, with its id. In D-Bus a doubled underscore is a plain one."""
        rows = self._menu("GetLayout", "(iias)", 0, -1, [])[1][2]
        for label in path:
            rows = next((row[2] for row in rows if row[1].get("label") == label), [])
        return {row[1]["label"]: row[0] for row in rows if row[1].get("label") and row[1].get("type") != "separator"}

    def find(self, *path):
        """The item's id, once it is there."""
        return wait_for(
            lambda: self.rows(*path[:-1]).get(path[-1]),
            lambda: f"{path} among {self.rows()} and {self.rows(*path[:-1])}",
        )

    def click(self, item_id):
        self._menu("Event", "(isvu)", item_id, "clicked", self._glib.Variant("i", 0), 0)

    def choose(self, *path):
        self.click(self.find(*path))
