"""Making what was written outlast a power cut."""

import contextlib
import fcntl
import os
from pathlib import Path


def sync(path: Path) -> None:
    """A file, or the names in a folder. Never a database that is open: closing it would drop SQLite's locks."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
        # There a plain fsync leaves the data in the drive's cache. Network disks refuse this one.
        if (full := getattr(fcntl, "F_FULLFSYNC", None)) is not None:
            with contextlib.suppress(OSError):
                fcntl.fcntl(descriptor, full)
    finally:
        os.close(descriptor)
