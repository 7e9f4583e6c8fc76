"""A window on Linux."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Final
from urllib.parse import unquote, urlsplit

from gi.repository import Gdk, Gio, GLib, Gtk

from thenq.desktop.window import placement
from thenq.desktop.window.placement import Box
from thenq.system.desktop import display

# Named, because pywebview would pick Qt under KDE.
BACKEND: Final = "gtk"
_PORTAL = ("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings")
_COLOR_SCHEME = ("org.freedesktop.appearance", "color-scheme")
_PREFER_DARK = "gtk-application-prefer-dark-theme"
_PORTAL_MILLISECONDS = 1000
_SETTLE_MILLISECONDS = 500
_DAY_MILLISECONDS = 86_400_000


def prepare_process() -> None:
    # The DMA-BUF renderer costs 65 MB, and draws a blank window on NVIDIA's driver.
    os.environ.setdefault("WEBKIT_DISABLE_DMABUF_RENDERER", "1")
    # GTK's own caret stops blinking after ten seconds. WebKit's never does, which costs 1% of a core.
    # With `gtk-cursor-blink` off it would draw at every frame, so the blink is made longer than anyone waits.
    Gtk.Settings.get_default().set_property("gtk-cursor-blink-time", _DAY_MILLISECONDS)
    _follow_color_scheme()


def desktop_is_dark() -> bool:
    settings = Gtk.Settings.get_default()
    return bool(settings.get_property(_PREFER_DARK) or "-dark" in settings.props.gtk_theme_name.lower())


class Frame:
    """With a `place_file` it comes back where it was left. With none it is a pop-up, on the pointer's screen."""

    def __init__(
        self,
        window: Any,
        place_file: Path | None,
        *,
        on_crash: Callable[[], None],
        on_focus: Callable[[], None],
        on_drop: Callable[[list[str]], None],
    ) -> None:
        from webview.platforms.gtk import BrowserView

        self._frame = window.native
        self._view: Any = BrowserView.instances[window.uid].webview
        self._place_file = place_file
        self._place = (place_file and placement.load(place_file)) or self._box()
        self._saving = 0
        if place_file is None:
            # Tiling window managers let a dialog float.
            self._frame.set_type_hint(Gdk.WindowTypeHint.DIALOG)
            self._frame.set_skip_taskbar_hint(True)
        # pywebview shows even a hidden window for a moment, which would take the focus.
        self._frame.get_child().show_all()
        self._frame.set_no_show_all(True)
        self._frame.realize()
        self._frame.connect("notify::is-active", lambda *_: on_focus())
        self._frame.connect("configure-event", self._save_place_soon)
        self._view.get_user_content_manager().unregister_script_message_handler("jsBridge")
        self._view.connect("web-process-terminated", lambda *_: on_crash())
        self._view.connect("notify::title", lambda *_: self._frame.set_title(self._view.get_title() or "thenq"))
        _take_dropped_files(self._view, on_drop)

    def is_shown(self) -> bool:
        return bool(self._frame.get_visible())

    def is_on_screen(self) -> bool:
        return self.is_shown() and not self._frame.get_window().get_state() & Gdk.WindowState.ICONIFIED

    def has_focus(self) -> bool:
        return self.is_shown() and bool(self._frame.is_active())

    def keep_above(self, above: bool) -> None:
        self._frame.set_keep_above(above)

    def run_script(self, script: str) -> None:
        self._view.run_javascript(script, None, None)

    def show(self) -> None:
        if not self.is_shown():
            self._take_place()
        self._frame.show()
        self._frame.deiconify()
        self._frame.present_with_time(self._now())
        self._view.grab_focus()

    def hide(self) -> None:
        self._save_place()
        self._frame.hide()

    def _box(self) -> Box:
        return Box(*self._frame.get_position(), *self._frame.get_size())

    def _take_place(self) -> None:
        screen = self._frame.get_display()
        # Wayland tells no program where the pointer is, and places the windows itself.
        if self._place_file is None and self._is_on_x11():
            _, x, y = screen.get_default_seat().get_pointer().get_position()
            box = placement.at_eye_level(self._place, _work_area(screen.get_monitor_at_point(x, y)))
        else:
            monitors = map(screen.get_monitor, range(screen.get_n_monitors()))
            box = placement.fitted(self._place, list(map(_work_area, monitors)))
        self._frame.resize(box.width, box.height)
        self._frame.move(box.x, box.y)

    def _save_place_soon(self, *_: object) -> None:
        self._saving = self._saving or GLib.timeout_add(_SETTLE_MILLISECONDS, self._save_place)

    def _save_place(self) -> None:
        self._saving = 0
        if self.is_on_screen() and not self._frame.is_maximized() and self._box() != self._place:
            self._place = self._box()
            if self._place_file is not None:
                # A full disk must not keep the window from hiding.
                with suppress(OSError):
                    placement.save(self._place_file, self._place)

    def _is_on_x11(self) -> bool:
        return bool(self._frame.get_display().__gtype__.name == "GdkX11Display")

    def _now(self) -> int:
        """An X11 window manager gives the focus only to a request that is newer than the user's last key press."""
        if not self._is_on_x11() or not display.has_library("GdkX11", "3.0"):
            return 0
        from gi.repository import GdkX11

        return int(GdkX11.x11_get_server_time(self._frame.get_window()))


def _work_area(monitor: Any) -> Box:
    area = monitor.get_workarea()
    return Box(area.x, area.y, area.width, area.height)


def _take_dropped_files(view: Any, on_drop: Callable[[list[str]], None]) -> None:
    """WebKitGTK keeps them from the page. It asks for their addresses while they hover, and we overhear the answer."""
    hovering: dict[object, list[str]] = {}

    def overhear(_view: Any, drag: object, _x: int, _y: int, data: Any, *_: object) -> None:
        if addresses := data.get_uris():
            hovering.clear()
            parts = (urlsplit(address) for address in addresses)
            hovering[drag] = [unquote(part.path, errors="surrogateescape") for part in parts if part.scheme == "file"]

    def drop(_view: Any, drag: object, _x: int, _y: int, time: int) -> bool:
        dropped = hovering.pop(drag, None)
        if dropped:
            Gtk.drag_finish(drag, True, False, time)
            on_drop(dropped)
        return bool(dropped)

    view.connect("drag-data-received", overhear)
    view.connect("drag-drop", drop)


def _follow_color_scheme() -> None:
    """WebKitGTK follows the GTK theme by itself, but GTK 3 does not know the portal's dark style."""
    settings = Gtk.Settings.get_default()
    without_preference = settings.get_property(_PREFER_DARK)

    def apply(scheme: int) -> None:
        settings.set_property(_PREFER_DARK, {1: True, 2: False}.get(scheme, without_preference))

    def changed(*signal: Any) -> None:
        *key, value = signal[-2].unpack()
        if tuple(key) == _COLOR_SCHEME:
            apply(value)

    name, path, interface = _PORTAL
    with suppress(GLib.Error):
        bus = Gio.bus_get_sync(Gio.BusType.SESSION)
        # The subscription lasts only as long as the connection is held, so it holds the connection itself.
        bus.signal_subscribe(name, interface, "SettingChanged", path, None, 0, changed, bus)
        key = GLib.Variant("(ss)", _COLOR_SCHEME)
        apply(bus.call_sync(*_PORTAL, "Read", key, None, 0, _PORTAL_MILLISECONDS).unpack()[0])
