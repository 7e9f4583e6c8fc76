"""What the desktop offers now: a tray, global keys and notifications. Asking starts none of them."""

import asyncio
import contextlib
import os
import sys
import threading
from concurrent.futures import Future, wait
from typing import Literal

from thenq.system.desktop import display, mac_preferences, other_windows
from thenq.system.process import launch

NoticeState = Literal["ready", "no_bus", "no_service", "refused", "unasked"]

_ANSWER_SECONDS = 2
_TRAY_HOST = "org.kde.StatusNotifierWatcher"
_NOTIFICATIONS = "org.freedesktop.Notifications"
_BUS = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
# "Allow notifications", among an app's flags in Notification Center's preferences.
_MAC_ALLOWED = 1 << 25


def has_tray() -> bool:
    """Whether thenq's icon would show. Raises an error that says what to install if only a library is missing."""
    if sys.platform == "darwin":
        return True
    display.require_gtk()
    if not _is_wayland() and _has_x11_tray():
        return True
    if _TRAY_HOST not in (_names_on_bus("ListNames") or ()):
        return False
    display.require_indicator()
    return True


def grants_hotkeys() -> bool:
    return not _is_wayland()


def notices() -> NoticeState:
    if sys.platform == "darwin":
        return _mac_notices()
    # The bus starts a service that is installed when the first notification comes.
    names = _names_on_bus("ListNames", "ListActivatableNames")
    return "no_bus" if names is None else "ready" if _NOTIFICATIONS in names else "no_service"


def notice_sender() -> str:
    """The app that needs the user's permission. What AppleScript shows counts as Script Editor's."""
    return "Script Editor" if sys.platform == "darwin" and not launch.is_bundled() else "thenq"


def _mac_notices() -> NoticeState:
    sender = "app.thenq" if launch.is_bundled() else "com.apple.ScriptEditor2"
    apps = mac_preferences.read("com.apple.ncprefs").get("apps")
    for app in apps if isinstance(apps, list) else ():
        if isinstance(app, dict) and app.get("bundle-id") == sender and isinstance(app.get("flags"), int):
            return "ready" if app["flags"] & _MAC_ALLOWED else "refused"
    return "unasked"


def _is_wayland() -> bool:
    return bool(os.environ.get("WAYLAND_DISPLAY"))


def _has_x11_tray() -> bool:
    # Xlib has no timeout.
    found: Future[bool] = Future()
    # It prints a warning about an empty .Xauthority, which would spoil `doctor --json`.
    with contextlib.redirect_stdout(sys.stderr):
        threading.Thread(
            target=lambda: found.set_result(other_windows.has_tray()), name="tray-probe", daemon=True
        ).start()
        wait([found], _ANSWER_SECONDS)
    return found.done() and found.result()


def _names_on_bus(*listings: str) -> set[str] | None:
    """None if the session bus is missing or hung."""
    from dbus_fast import DBusFastError, Message
    from dbus_fast.aio import MessageBus

    async def ask() -> set[str]:
        bus = MessageBus()
        try:
            await bus.connect()
            replies = [await bus.call(Message(*_BUS, listing)) for listing in listings]
            return {name for reply in replies for name in reply.body[0]}
        finally:
            bus.disconnect()

    try:
        return asyncio.run(asyncio.wait_for(ask(), _ANSWER_SECONDS))
    except (DBusFastError, OSError, EOFError, KeyError):
        return None
