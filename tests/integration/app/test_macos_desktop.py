"""Notifications, the tray and the window on macOS. tests/fixtures/macos.md says what stands in for the system."""

import importlib
import plistlib
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

import pytest

from thenq.desktop.tray.menu import Item
from thenq.services.setup.diagnostics import desktop_checks
from thenq.store import catalog
from thenq.system.desktop import features as desktop_services
from thenq.system.process import launch

BANNERS, ALLOWED = 1 << 3, 1 << 25
SCRIPT_EDITOR = "com.apple.ScriptEditor2"


@pytest.mark.parametrize(
    ("bundled", "apps", "status", "words"),
    [
        (False, [{"bundle-id": SCRIPT_EDITOR, "flags": BANNERS | ALLOWED}], "ok", "takes notifications"),
        (False, [{"bundle-id": SCRIPT_EDITOR, "flags": BANNERS}], "warning", "Script Editor, which may not"),
        (False, [{"bundle-id": "app.thenq", "flags": BANNERS | ALLOWED}], "warning", "only if Script Editor"),
        (False, ["damaged", {"bundle-id": SCRIPT_EDITOR}], "warning", "only if Script Editor"),
        (False, None, "warning", "only if Script Editor"),
        (True, [{"bundle-id": "app.thenq", "flags": BANNERS | ALLOWED}], "ok", "takes notifications"),
        (True, [{"bundle-id": "app.thenq", "flags": BANNERS}], "warning", "thenq, which may not"),
    ],
)
def test_doctor_says_whose_permission_notifications_lack(tmp_path, monkeypatch, bundled, apps, status, words):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(desktop_services, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(launch, "is_bundled", lambda: bundled)
    if apps is not None:
        (folder := tmp_path / "Library/Preferences").mkdir(parents=True)
        (folder / "com.apple.ncprefs.plist").write_bytes(plistlib.dumps({"apps": apps}, fmt=plistlib.FMT_BINARY))
    check = desktop_checks.notifications(SimpleNamespace(settings=SimpleNamespace(notify=True)), catalog.english)
    assert check.status == status and words in check.detail


@pytest.fixture
def cocoa():
    """pywebview's own Cocoa module and thenq's, on an AppKit whose classes are empty and whose calls do nothing."""
    kit, webkit = MagicMock(), MagicMock(WKWebView=type("WKWebView", (), {}))
    for name in ("NSObject", "NSWindow", "NSView"):
        setattr(kit, name, type(name, (), {}))
    others = {name: MagicMock() for name in ("Foundation", "objc", "PyObjCTools")}
    with patch.dict(sys.modules, AppKit=kit, WebKit=webkit, **others):
        view = importlib.import_module("webview.platforms.cocoa").BrowserView
        yield kit, view, importlib.import_module("thenq.desktop.window.cocoa")


def test_a_window_with_no_screen_may_move(cocoa):
    _, view, frames = cocoa
    window = view.instances["main"] = MagicMock()
    window.window.screen.return_value = None
    moved = SimpleNamespace(object=lambda: window.window)
    with pytest.raises(AttributeError, match="'NoneType' object has no attribute 'frame'"):
        view.WindowDelegate().windowDidMove_(moved)
    frames.prepare_process()
    view.WindowDelegate().windowDidMove_(moved)
    view.WindowDelegate().windowDidMiniaturize_(moved)
    window.pywebview_window.events.minimized.set.assert_called_once()


@pytest.mark.parametrize(
    ("saved", "moved_to"),
    [((100, 100), None), ((-1900, 400), None), ((4000, 100), (290, 187)), ((100, -2000), (290, 187))],
)
def test_a_saved_place_off_every_screen_is_dropped(cocoa, tmp_path, saved, moved_to):
    kit, view, frames = cocoa
    screens = (((0, 0), (1440, 900)), ((-1920, 200), (1920, 1080)))
    kit.NSScreen.screens.return_value = [MagicMock(**{"visibleFrame.return_value": each}) for each in screens]
    window = MagicMock(uid="main")
    window.native.frame.return_value = (saved, (860, 620))
    view.instances["main"] = MagicMock()
    frames.Frame(window, tmp_path / "place.json", on_crash=print, on_focus=print, on_drop=print).show()
    moves = [call.args[0] for call in window.native.setFrame_display_.call_args_list]
    assert moves == ([(moved_to, (860, 620))] if moved_to else [])


def test_a_click_in_a_replaced_tray_menu_runs_the_row_that_was_shown(cocoa, monkeypatch):
    kit, _, _ = cocoa
    shown, done = {}, []

    def add_row(title, *_):
        return shown.setdefault(title, MagicMock())

    monkeypatch.setenv("PYSTRAY_BACKEND", "darwin")
    sys.modules["Foundation"].NSObject = kit.NSObject
    sys.modules["PyObjCTools.MachSignals"] = MagicMock()
    kit.NSObject.alloc = classmethod(lambda cls: SimpleNamespace(init=cls))
    kit.NSMenu.alloc().init().addItemWithTitle_action_keyEquivalent_ = add_row
    icon = importlib.import_module("thenq.desktop.tray.cocoa").Icon(lambda action: action())
    icon.show_menu([[Item("Pause all", done.append, ("pause",))]])
    icon.show_menu([[Item("Quit", done.append, ("quit",))]])

    row = shown["Pause all"]
    row.representedObject.return_value = row.setRepresentedObject_.call_args.args[0]
    row.setTarget_.call_args.args[0].choose_(row)
    assert done == ["pause"]
