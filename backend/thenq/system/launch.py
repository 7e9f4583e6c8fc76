"""Starting thenq itself, and the environment for other programs."""

import os
import subprocess
import sys

from thenq.system import paths


def own_command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable]
    # -P keeps a `thenq` folder in the working directory from being imported instead.
    return [sys.executable, "-P", "-m", "thenq"]


def child_environment() -> dict[str, str]:
    """The user's environment, for any program that is not thenq."""
    return dict(os.environ)


def start_detached(*arguments: str) -> subprocess.Popen[bytes]:
    """Run thenq in a session of its own, with its output in the log."""
    paths.folder("run")
    with paths.log_file().open("ab") as log:
        return subprocess.Popen(
            [*own_command(), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd="/",
            start_new_session=True,
        )
