"""Notifications and the window on macOS. tests/fixtures/macos.md says what stands in for the system."""

import plistlib
from types import SimpleNamespace

import pytest

from thenq.services import catalog
from thenq.services.upkeep import desktop_checks
from thenq.system import desktop_services, launch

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
