"""What thenq's own process sets right as it starts."""

import contextlib
import os
import resource
import sys

from thenq.core.errors import ThenqError
from thenq.system.install import login_shell

_OPEN_FILES = 1024


def restore_environment() -> None:
    """Undo what PyInstaller's loader has set. A bundle calls this first, and once.

    It changes this process, because libraries start children too: the browser, and WebKit's helpers.
    """
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


def add_login_path() -> None:
    """For a start that may have come from a terminal, whose variables must stay as they are."""
    with contextlib.suppress(ThenqError):
        os.environ["PATH"] = login_shell.joined_path(os.get_exec_path(), login_shell.folders_of(login_shell.read()))


def allow_open_files() -> None:
    """macOS allows 256, which a burst of hook calls uses up. Past 1024, `select` would fail."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
