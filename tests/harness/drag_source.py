"""A stand-in file manager: a window from which the files named as arguments can be dragged, once."""

import sys
from pathlib import Path

from thenq.desktop import native

native.start()
from gi.repository import Gdk, GLib, Gtk  # noqa: E402


def give(_window, _drag, data, *_):
    # Real ones offer both.
    data.set_uris([Path(name).as_uri() for name in sys.argv[1:]]) or data.set_text("\n".join(sys.argv[1:]), -1)


def show_acceptance(drag):
    window.set_title("drag source: accepted" if drag.get_selected_action() else "drag source")
    return True


window = Gtk.Window(title="drag source", default_width=80, default_height=80)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.drag_source_add_text_targets()
window.connect("drag-data-get", give)
window.connect("drag-begin", lambda _window, drag: GLib.timeout_add(30, show_acceptance, drag))
window.connect("drag-end", Gtk.main_quit)
window.move(0, 40)
window.set_keep_above(True)
window.show()
Gtk.main()
