"""The tray and the window on Linux. `gi` is imported late, because it may have to be borrowed first."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final

from thenq.core.errors import ThenqError
from thenq.system import display

if TYPE_CHECKING:
    from webview import Window

# Named, because pywebview would pick Qt under KDE.
WEBVIEW_BACKEND: Final = "gtk"


def call_soon(function: Callable[[], object]) -> None:
    """Run `function` on the main thread. Python's signal handlers run there too: PyGObject wakes its loop for them."""
    from gi.repository import GLib

    def once() -> bool:
        function()
        return False

    GLib.idle_add(once)


def tray_icon_class() -> Any:
    _start_gtk()
    _drop_false_alarm()
    has_indicator = display.has_library("AyatanaAppIndicator3", "0.1") or display.has_library("AppIndicator3", "0.1")
    # An indicator suits both kinds of tray, but needs the session bus. The plain GTK icon suits X11 trays.
    os.environ["PYSTRAY_BACKEND"] = "appindicator" if has_indicator and _has_session_bus() else "gtk"
    import pystray

    del os.environ["PYSTRAY_BACKEND"]

    class Icon(pystray.Icon):  # type: ignore[misc]
        """Without pystray's notifier, which fails with no bus or notification daemon, and with SIGINT left alone."""

        def _initialize(self) -> None:
            self._mark_ready()

        def _finalize(self) -> None:
            self._remove_fs_icon()

    return Icon


def prepare_window_process() -> None:
    # The DMA-BUF renderer costs 65 MB, and draws a blank window on NVIDIA's driver.
    os.environ.setdefault("WEBKIT_DISABLE_DMABUF_RENDERER", "1")
    _start_gtk()


def prepare_window(window: "Window", on_crash: Callable[[], None]) -> None:
    view = _web_view(window)
    view.get_user_content_manager().unregister_script_message_handler("jsBridge")
    view.connect("web-process-terminated", lambda *_: on_crash())


def is_on_screen(window: "Window") -> bool:
    from gi.repository import Gdk

    frame = _frame(window)
    return bool(frame.get_visible() and not frame.get_window().get_state() & Gdk.WindowState.ICONIFIED)


def show(window: "Window") -> None:
    frame = _frame(window)
    frame.show()
    frame.deiconify()
    frame.present_with_time(_now(frame))
    _web_view(window).grab_focus()


def hide(window: "Window") -> None:
    frame = _frame(window)
    position = frame.get_position()
    frame.hide()
    # A window manager forgets where a hidden window was.
    frame.move(*position)


def _start_gtk() -> None:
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


def _now(frame: Any) -> int:
    """An X11 window manager gives the focus only to a request that is newer than the user's last key press."""
    if frame.get_display().__gtype__.name != "GdkX11Display" or not display.has_library("GdkX11", "3.0"):
        return 0
    from gi.repository import GdkX11

    return int(GdkX11.x11_get_server_time(frame.get_window()))


def _frame(window: "Window") -> Any:
    return window.native


def _web_view(window: "Window") -> Any:
    widget = _frame(window)
    while widget.__gtype__.name != "WebKitWebView":
        widget = widget.get_child()
    return widget
