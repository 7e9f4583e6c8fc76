"""Whether the tray, the hotkey and notifications can work. Delivery needs none of them, so a fault is a warning."""

import os
import shlex

import msgspec
from msgspec import Struct

from thenq.core.errors import ThenqError
from thenq.core.sessions.session import Process
from thenq.services.app import App
from thenq.services.setup.setup_views import Check
from thenq.store.catalog import Text
from thenq.system.desktop import display, features
from thenq.system.install import desktop_entry
from thenq.system.process import processes

_BINDING = "hotkey:binding"


class _Binding(Struct):
    """How the app's attempt to take the hotkey went. `thenq doctor` is another process, and cannot try it too."""

    app: Process
    keys: str
    fault: str | None


def checks(app: App, text: Text) -> list[Check]:
    if not display.has_display():
        return [_check("desktop", text, text("doctor.no_display"), works=True)]
    return [tray(text), hotkey(app, text), notifications(app, text)]


def tray(text: Text) -> Check:
    try:
        works = features.has_tray()
    except ThenqError as error:
        return _check("tray", text, text("doctor.tray_no_library", cause=error), works=False)
    return _check("tray", text, text("doctor.tray_ready" if works else "doctor.tray_no_host"), works=works)


def hotkey(app: App, text: Text) -> Check:
    keys = app.settings.hotkey
    if not features.grants_hotkeys():
        # The desktop runs it, with neither the shell's PATH nor its other variables.
        command = shlex.join(desktop_entry.command("quick", "--login"))
        return _check("hotkey", text, text("doctor.hotkey_by_desktop", command=command), works=not keys)
    if not keys:
        return _check("hotkey", text, text("doctor.hotkey_unset"), works=True)
    binding = msgspec.json.decode(app.choices.recall(_BINDING) or "null", type=_Binding | None)
    if binding is None or binding.keys != keys or processes.current(binding.app) is None:
        return _check("hotkey", text, text("doctor.hotkey_idle", keys=keys), works=False)
    return _check("hotkey", text, binding.fault or text("doctor.hotkey_held", keys=keys), works=not binding.fault)


def notifications(app: App, text: Text) -> Check:
    if not app.settings.notify:
        return _check("notifications", text, text("doctor.notices_off"), works=True)
    state = features.notices()
    detail = text(f"doctor.notices_{state}", sender=features.notice_sender())
    return _check("notifications", text, detail, works=state == "ready")


def record_binding(app: App, keys: str, fault: str | None) -> None:
    own = processes.status(os.getpid())
    assert own is not None
    app.choices.remember(_BINDING, msgspec.json.encode(_Binding(own.process, keys, fault)).decode())


def _check(name: str, text: Text, detail: str, *, works: bool) -> Check:
    return Check(name, "ok" if works else "warning", detail, label=text(f"checks.{name}"))
