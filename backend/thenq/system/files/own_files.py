"""Files that thenq puts among the user's. They carry a mark, so that one of the user's own is never touched."""

import contextlib
import itertools
import os
from pathlib import Path

from thenq.system import files, paths

_MARK = b"# managed by thenq\n"
# A copy of each file as thenq wrote it, which tells the user's edits from an older version's text.
_ORIGINALS = "placed"


def place(path: Path, content: bytes, *, mode: int = 0o644) -> bool:
    """For formats in which # begins a comment. False if a file of the user's is there."""
    if os.path.lexists(path) and not is_ours(path):
        return False
    write(path, content.rstrip() + b"\n" + _MARK, mode=mode)
    return True


def write(path: Path, content: bytes, *, mode: int = 0o644) -> Path | None:
    """Returns where the old text was kept, if the user may have edited it."""
    kept = None if path.is_file() and path.read_bytes() == content else _keep_edits(path)
    files.write_if_changed(path, content, mode=mode)
    files.write_if_changed(paths.folder(_ORIGINALS) / _original(path).name, content)
    return kept


def is_ours(path: Path) -> bool:
    return path.is_file() and _MARK in path.read_bytes()


def delete(path: Path) -> Path | None:
    """Returns where its text was kept, if the user may have edited it. What a link leads to stays anyway."""
    kept = None if path.is_symlink() else _keep_edits(path)
    path.unlink(missing_ok=True)
    _original(path).unlink(missing_ok=True)
    return kept


def remove(path: Path) -> None:
    """With the folders that it leaves empty."""
    delete(path)
    prune(path.parent)


def prune(folder: Path) -> None:
    """Remove it and its parents below the home, as far as they are empty."""
    with contextlib.suppress(OSError):
        while Path.home() in folder.parents:
            folder.rmdir()
            folder = folder.parent


def _original(path: Path) -> Path:
    import hashlib

    return paths.data_dir() / _ORIGINALS / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]


def _keep_edits(path: Path) -> Path | None:
    if not path.is_file():
        return None
    present, original = path.read_bytes(), _original(path)
    if original.exists() and original.read_bytes() == present:
        return None
    # Named as `cp --backup` names them, which shells, desktops and agents do not load.
    names = (path.with_name(f"{path.name}.~{number}~") for number in itertools.count(1))
    copy = next(name for name in names if not os.path.lexists(name))
    files.write_whole(copy, present, mode=path.stat().st_mode & 0o666)
    return copy
