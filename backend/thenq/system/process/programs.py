"""Becoming a program that the user may have wrapped in a script that calls thenq."""

import contextlib
import os
import re
import shutil
import signal
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from thenq.core.errors import ThenqError

_CALLS_THENQ = re.compile(rb"^[^#\n]*\bthenq\W+run\b", re.IGNORECASE | re.MULTILINE)
_SCRIPT_BYTES = 8192


def find_unwrapped(name: str, last_resort: str | None) -> str | None:
    """The first on PATH that would not just come back to `thenq run`."""
    found = [*(shutil.which(name, path=folder or ".") for folder in os.get_exec_path()), last_resort]
    return next((path for path in found if path and not _calls_thenq(path)), None)


def _calls_thenq(path: str) -> bool:
    with contextlib.suppress(OSError), Path(path).open("rb") as file:
        start = file.read(_SCRIPT_BYTES)
        return b"\0" not in start and _CALLS_THENQ.search(start) is not None
    return False


def become(argv: Sequence[str], environment: Mapping[str, str]) -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execve(argv[0], list(argv), environment)
    except OSError as error:
        raise ThenqError(f"{argv[0]} could not be run: {error.strerror}.") from None
