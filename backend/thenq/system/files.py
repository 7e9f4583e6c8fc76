"""Writing files whole, and reading the end of files that only grow."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path


def write_whole(path: Path, data: bytes, *, mode: int = 0o600) -> None:
    """Replace the file in one step. A symlink stays a link, and an existing file keeps its mode."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists():
        mode = target.stat().st_mode & 0o7777
    partial = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            os.fchmod(file.fileno(), mode)
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def write_if_changed(path: Path, data: bytes, *, mode: int = 0o600) -> None:
    if not path.exists() or path.read_bytes() != data:
        write_whole(path, data, mode=mode)


def is_read_only(path: Path) -> bool:
    """Replacing a file would get past its mode, which is the user's way of saying no."""
    return path.exists() and not (path.stat().st_mode & 0o200 and os.access(path, os.W_OK))


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One process at a time."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def new_lines(path: str, offset: int, limit: int) -> tuple[list[bytes], int]:
    """The whole lines after `offset`, from the last `limit` bytes at most, and the offset to go on from."""
    try:
        size = os.stat(path).st_size  # noqa: PTH116 (on every poll, and pathlib triples its cost)
        if size == offset:
            return [], offset
        start = max(offset if offset < size else 0, size - limit)
        with Path(path).open("rb") as file:
            file.seek(start)
            data = file.read(size - start)
    except OSError:
        return [], offset
    whole, newline, _ = data.rpartition(b"\n")
    lines = whole.split(b"\n") if newline else []
    began_mid_line = start not in (0, offset)
    return lines[began_mid_line:], start + len(whole) + len(newline)
