"""The file that the desktop's screenshot key has just written."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from thenq.system import paths
from thenq.system.desktop import mac_preferences

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def newest(folder: Path | None, since: float) -> Path | None:
    """Names differ from language to language, so any new image counts."""
    images = (image for each in ([folder] if folder else _usual_folders()) for image in _images(each))
    modified, path = max(images, default=(0, ""))
    return Path(path) if modified > since else None


def _usual_folders() -> list[Path]:
    pictures = platformdirs.user_pictures_path()
    # GNOME and KDE name their subfolder in the desktop's language.
    folders = [pictures, *pictures.glob("*/"), platformdirs.user_desktop_path()]
    if location := mac_preferences.read("com.apple.screencapture").get("location"):
        folders.append(paths.from_user(location))
    return folders


def _images(folder: Path) -> Iterator[tuple[float, str]]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.lower().endswith(_SUFFIXES) and not entry.name.startswith(".") and entry.is_file():
                yield entry.stat().st_mtime, entry.path
