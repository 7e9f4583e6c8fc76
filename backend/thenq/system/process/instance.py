"""One backend per data folder. The lock is on the folder itself, so there is no lock file to delete under it."""

import fcntl
import os
import time

from thenq.system import paths


def acquire() -> bool:
    """Hold the lock until this process ends."""
    paths.folder("run")
    # `is_held` takes it for a moment too.
    for _ in range(3):
        if _lock() is not None:
            return True
        time.sleep(0.01)
    return False


def is_held() -> bool:
    if not paths.data_dir().exists():
        return False
    descriptor = _lock()
    if descriptor is not None:
        os.close(descriptor)
    return descriptor is None


def _lock() -> int | None:
    descriptor = os.open(paths.data_dir(), os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor
