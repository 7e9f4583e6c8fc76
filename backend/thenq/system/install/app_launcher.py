"""thenq's entry among the desktop's applications."""

import plistlib
import shlex
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from thenq.system import files, paths
from thenq.system.desktop import wsl
from thenq.system.files import own_files
from thenq.system.install import desktop_entry
from thenq.system.process import launch

if TYPE_CHECKING:
    from PIL.Image import Image

_ARGUMENTS = ("show", "--login")
_MAC_PROGRAM = "Contents/MacOS/thenq"
_MAC_INFO = {
    "CFBundleName": "thenq",
    "CFBundleIdentifier": "app.thenq.launcher",
    "CFBundlePackageType": "APPL",
    "CFBundleExecutable": "thenq",
    "CFBundleIconFile": "thenq.icns",
    "LSUIElement": True,
    # A script names no architecture, so Apple silicon would ask for Rosetta.
    "LSArchitecturePriority": ["arm64", "x86_64"],
}


def install(picture: "Image") -> str:
    """Returns what was done."""
    if wsl.distribution():
        return "No launcher entry was made: Windows lists only those of all users. Run `thenq` to open it."
    if sys.platform == "darwin" and launch.is_bundled():
        return "No launcher entry was made: thenq.app is one. Keep it in Applications."
    placed = _place_mac_app(picture) if sys.platform == "darwin" else _place_entry(picture)
    return f"Added the launcher entry {_place()}." if placed else f"Kept your own {_place()}."


def uninstall() -> Path | None:
    """Returns what was removed."""
    (paths.data_dir() / "icon.png").unlink(missing_ok=True)
    place = _place()
    if own_files.is_ours(place / _MAC_PROGRAM):
        shutil.rmtree(place)
    elif not own_files.is_ours(place):
        return None
    own_files.remove(place)
    return place


def icon() -> Path | None:
    path = paths.data_dir() / "icon.png"
    return path if path.exists() else None


def _place() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Applications/thenq.app"
    # Wayland finds a window's entry by this name, and X11 by StartupWMClass.
    return paths.xdg_data_home() / "applications/thenq.desktop"


def _place_entry(picture: "Image") -> bool:
    # Named by its path, so that no stale icon cache can hide it.
    picture.save(paths.folder("run").with_name("icon.png"))
    keys = {"Categories": "Development;", "Keywords": "queue;notes;agent;", "StartupWMClass": "thenq"}
    # The window belongs to another process, so the desktop would wait for it in vain.
    return own_files.place(_place(), desktop_entry.encoded(*_ARGUMENTS, icon=icon(), StartupNotify="false", **keys))


def _place_mac_app(picture: "Image") -> bool:
    app, script = _place(), f"#!/bin/sh\nexec {shlex.join(desktop_entry.command(*_ARGUMENTS))}"
    if not own_files.place(app / _MAC_PROGRAM, script.encode(), mode=0o755):
        return False
    files.write_whole(app / "Contents/Info.plist", plistlib.dumps(_MAC_INFO), mode=0o644)
    (app / "Contents/Resources").mkdir(exist_ok=True)
    picture.save(app / "Contents/Resources/thenq.icns")
    return True
