"""Starting thenq itself, and the environment for other programs."""

import contextlib
import os
import pwd
import re
import resource
import signal
import subprocess
import sys
import tempfile

from thenq.system import logs

_ANSWER_SECONDS = 5
_OPEN_FILES = 1024


def own_command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable]
    # -P keeps a `thenq` folder in the working directory from being imported instead.
    return [sys.executable, "-P", "-m", "thenq"]


def child_environment() -> dict[str, str]:
    """The user's environment, for any program that is not thenq. In a bundle, `restore_environment` has run."""
    return dict(os.environ)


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
    # A file, because a daemon that the shell's files start would hold a pipe open.
    with contextlib.suppress(OSError), tempfile.TemporaryFile() as output:
        command = [shell, "-i", "-l", "-c", "echo; echo thenq-path; printenv PATH"]
        quiet = subprocess.DEVNULL
        child = subprocess.Popen(command, stdin=quiet, stdout=output, stderr=quiet, start_new_session=True)
        try:
            child.wait(_ANSWER_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()
        output.seek(0)
        if found := re.search(rb"thenq-path\n(.+)", output.read()):
            theirs = list(filter(os.path.isabs, os.fsdecode(found[1]).split(os.pathsep)))
            folders = theirs + os.get_exec_path() if first else os.get_exec_path() + theirs
            os.environ["PATH"] = os.pathsep.join(dict.fromkeys(folders))


def allow_open_files() -> None:
    """macOS allows 256, which a burst of hook calls uses up. Past 1024, `select` would fail."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def output_of(*command: str, timeout: float = _ANSWER_SECONDS) -> str | None:
    """None if the program is missing, fails or hangs."""
    quiet = subprocess.DEVNULL
    try:
        output = subprocess.check_output(command, stdin=quiet, stderr=quiet, timeout=timeout, env=child_environment())
    except (OSError, subprocess.SubprocessError):
        return None
    return output.decode(errors="replace").strip()


def start_detached(*arguments: str, env: dict[bytes, bytes] | None = None) -> subprocess.Popen[bytes]:
    """Run thenq in a session of its own, with its output in the log."""
    with logs.open_current() as log:
        return subprocess.Popen(
            [*own_command(), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd="/",
            env=env,
            start_new_session=True,
        )
