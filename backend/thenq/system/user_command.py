"""Running a command from the user's settings."""

import contextlib
import os
import signal
import subprocess
import tempfile
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.core.text import one_line
from thenq.system import launch

_TAIL_BYTES = 300


def run(name: str, command: str, variables: dict[str, str], cwd: str, seconds: float) -> None:
    """Through `sh`. If it fails or has to be ended, the error calls it `name`."""
    # A file, because a program that it leaves running would hold a pipe open.
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(
            ["/bin/sh", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            cwd=cwd if Path(cwd).is_dir() else Path.home(),
            env=launch.child_environment() | variables,
            start_new_session=True,
        )
        try:
            status = child.wait(seconds)
        except subprocess.TimeoutExpired:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
            raise ThenqError(f"{name} was ended after {seconds:g} s.") from None
        if status:
            errors.seek(max(errors.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
            said = one_line(errors.read(_TAIL_BYTES).decode(errors="replace"), _TAIL_BYTES)
            raise ThenqError(f"{name} failed (exit status {status}). {said}".strip())
