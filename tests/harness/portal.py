"""A stand-in for the desktop's settings portal. Each line of input is a new colour scheme: 1 dark, 2 light."""

import sys

from thenq.system.desktop import display

display.load_gi()
from gi.repository import Gio, GLib  # noqa: E402

PATH, INTERFACE = "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings"
READ = '<method name="Read"><arg type="s"/><arg type="s"/><arg type="v" direction="out"/></method>'
scheme = GLib.Variant("u", int(sys.argv[1]))


def read(*call):
    call[-1].return_value(GLib.Variant("(v)", [GLib.Variant("v", scheme)]))


def change(*_):
    global scheme
    scheme = GLib.Variant("u", int(sys.stdin.readline()))
    told = GLib.Variant("(ssv)", ("org.freedesktop.appearance", "color-scheme", scheme))
    bus.emit_signal(None, PATH, INTERFACE, "SettingChanged", told)
    return True


bus = Gio.bus_get_sync(Gio.BusType.SESSION)
node = Gio.DBusNodeInfo.new_for_xml(f'<node><interface name="{INTERFACE}">{READ}</interface></node>')
bus.register_object(PATH, node.interfaces[0], read)
Gio.bus_own_name_on_connection(bus, "org.freedesktop.portal.Desktop", 0, lambda *_: print("ready", flush=True))
GLib.io_add_watch(0, GLib.PRIORITY_DEFAULT, GLib.IO_IN, change)
GLib.MainLoop().run()
