"""What thenq's own process sets right as it starts."""

import contextlib
import os
import pwd
import re
import resource
import sys

from thenq.system import launch

_SHELL_SECONDS = 5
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


def add_login_path(*, first: bool = False) -> None:
    """A desktop starts programs without the folders that the user's shell files add to PATH."""
    shell = os.environ.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell
    command = [shell, "-i", "-l", "-c", "echo; echo thenq-path; printenv PATH"]
    with contextlib.suppress(OSError):
        if found := re.search(rb"thenq-path\n(.+)", launch.run_unattended(command, _SHELL_SECONDS).output):
            theirs = list(filter(os.path.isabs, os.fsdecode(found[1]).split(os.pathsep)))
            folders = theirs + os.get_exec_path() if first else os.get_exec_path() + theirs
            os.environ["PATH"] = os.pathsep.join(dict.fromkeys(folders))


def allow_open_files() -> None:
    """macOS allows 256, which a burst of hook calls uses up. Past 1024, `select` would fail."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
