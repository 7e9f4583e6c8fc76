"""A desktop's notification service. It prints each call as JSON, and each line of input is an id and an action."""

import itertools
import json
import sys

from thenq.system.desktop import display

display.load_gi()
from gi.repository import Gio, GLib  # noqa: E402

NAME, PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
METHODS = {
    "Notify": ("s u s s s as a{sv} i", "u"),
    "CloseNotification": ("u", ""),
    "GetCapabilities": ("", "as"),
    "GetServerInformation": ("", "s s s s"),
}
ids, senders = itertools.count(1), {}


def arguments(types, direction):
    return "".join(f'<arg type="{each}" direction="{direction}"/>' for each in types.split())


def say(**facts):
    print(json.dumps(facts), flush=True)


def called(*call):
    method, given, reply = call[4], call[5].unpack(), ()
    if method == "Notify":
        reply = (next(ids),)
        senders[reply[0]] = call[1]
        say(id=reply[0], app=given[0], icon=given[2], title=given[3], body=given[4], actions=given[5])
    elif method == "CloseNotification":
        say(closed=given[0])
    else:
        reply = (["actions", "body", "body-markup"],) if method == "GetCapabilities" else ("test", "test", "1", "1.2")
    call[6].return_value(GLib.Variant(f"({METHODS[method][1].replace(' ', '')})", reply))


def click(*_):
    number, action = sys.stdin.readline().split()
    clicked = int(number)
    # No person clicks before the app has read the notification's id.
    bus.call_sync(senders[clicked], "/", "org.freedesktop.DBus.Peer", "Ping", None, None, 0, -1)
    bus.emit_signal(None, PATH, NAME, "ActionInvoked", GLib.Variant("(us)", (clicked, action)))
    return True


members = "".join(
    f'<method name="{name}">{arguments(given, "in")}{arguments(back, "out")}</method>'
    for name, (given, back) in METHODS.items()
)
members += f'<signal name="ActionInvoked">{arguments("u s", "out")}</signal>'
bus = Gio.bus_get_sync(Gio.BusType.SESSION)
node = Gio.DBusNodeInfo.new_for_xml(f'<node><interface name="{NAME}">{members}</interface></node>')
bus.register_object(PATH, node.interfaces[0], called)
Gio.bus_own_name_on_connection(bus, NAME, 0, lambda *_: say(ready=True))
GLib.io_add_watch(0, GLib.PRIORITY_DEFAULT, GLib.IO_IN, click)
GLib.MainLoop().run()
