"""One backend per data folder. The lock is on the folder itself, so there is no lock file to delete under it."""

import contextlib
import fcntl
import os
import time

from thenq.system import files, paths

_AT_ONCE = fcntl.LOCK_EX | fcntl.LOCK_NB


def acquire() -> bool:
    """Hold the lock until this process ends."""
    paths.folder("run")
    # `is_held` takes it for a moment too.
    for _ in range(3):
        with contextlib.suppress(BlockingIOError):
            files.lock(paths.data_dir(), _AT_ONCE)
            return True
        time.sleep(0.01)
    return False


def is_held() -> bool:
    try:
        if paths.data_dir().exists():
            os.close(files.lock(paths.data_dir(), _AT_ONCE))
    except BlockingIOError:
        return True
    return False
