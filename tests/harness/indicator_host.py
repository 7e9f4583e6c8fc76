"""Holds the name on the bus by which programs know that GNOME's extension or KDE's panel shows tray icons."""

from thenq.system.desktop import display

display.load_gi()
from gi.repository import Gio, GLib  # noqa: E402

bus = Gio.bus_get_sync(Gio.BusType.SESSION)
Gio.bus_own_name_on_connection(bus, "org.kde.StatusNotifierWatcher", 0, lambda *_: print("ready", flush=True))
GLib.MainLoop().run()
