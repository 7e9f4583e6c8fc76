"""Running a shell command that the user has given."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec import Struct

from thenq.core.errors import ThenqError
from thenq.core.text import one_line

_KEPT_BYTES = 8000
_QUOTED_CHARS = 300
_LOOK_SECONDS = 0.1


class Ran(Struct, frozen=True):
    # None: it had to be ended.
    code: int | None
    # The end of both its outputs.
    output: str


def capture(
    command: str,
    cwd: str,
    seconds: float,
    variables: Mapping[str, str] | None = None,
    abandon: Callable[[], bool] = bool,
) -> Ran:
    """Through `sh`. After `seconds`, or once `abandon` says so, it is ended with all that it has started."""
    try:
        child = subprocess.Popen(
            ["/bin/sh", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=cwd,
            env={**os.environ, **(variables or {})},
            start_new_session=True,
        )
    except OSError as error:
        return Ran(127, str(error))
    with child:
        try:
            return _followed(child, time.monotonic() + seconds, abandon)
        finally:
            if child.poll() is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)


def run(name: str, command: str, variables: Mapping[str, str], cwd: str, seconds: float) -> None:
    """If it fails or has to be ended, the error calls it `name`."""
    ran = capture(command, cwd if Path(cwd).is_dir() else str(Path.home()), seconds, variables)
    if ran.code is None:
        raise ThenqError(f"{name} was ended after {seconds:g} s.")
    if ran.code:
        raise ThenqError(
            f"{name} failed (exit status {ran.code}). {one_line(ran.output[-_QUOTED_CHARS:], 999)}".strip()
        )


def _followed(child: subprocess.Popen[bytes], deadline: float, abandon: Callable[[], bool]) -> Ran:
    """Its exit ends this, not the end of its output: a program that it leaves running holds the pipe open."""
    assert child.stdout is not None
    pipe, output, code, next_look = [child.stdout.fileno()], b"", None, 0.0
    while code is None and (now := time.monotonic()) < deadline:
        if now >= next_look:
            next_look = now + _LOOK_SECONDS
            if abandon():
                break
        code = child.poll()
        if select.select(pipe, [], [], 0 if code is not None else _LOOK_SECONDS if pipe else 0.005)[0]:
            data = os.read(pipe[0], 1 << 20)
            output, pipe = (output + data)[-_KEPT_BYTES:], pipe if data else []
    return Ran(code, output.decode(errors="replace"))
