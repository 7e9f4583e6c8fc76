"""The git program."""

import subprocess
import threading
from pathlib import Path

from msgspec import Struct

from thenq.core.errors import ThenqError
from thenq.system.launch import child_environment

# For whatever reads or writes a whole checkout, and may run the user's git hooks.
SLOW_SECONDS = 600


class GitError(ThenqError):
    """git refused, in its own words."""


class Checkout(Struct, frozen=True):
    root: Path
    # Where its HEAD and index are. A linked worktree's differs from the one that all of them share.
    git_dir: Path
    common_dir: Path

    @property
    def is_linked(self) -> bool:
        return self.git_dir != self.common_dir


def run(
    directory: Path | str,
    *arguments: str,
    stdin: str = "",
    timeout: float = 10,
    env: dict[str, str] | None = None,
    fine: tuple[int, ...] = (0,),
) -> str:
    command = _command(directory, arguments)
    environment = child_environment() | {"GIT_TERMINAL_PROMPT": "0", "GIT_EDITOR": "true"} | (env or {})
    try:
        done = subprocess.run(command, input=stdin.encode(), capture_output=True, timeout=timeout, env=environment)
    except subprocess.TimeoutExpired:
        raise GitError(f"git {arguments[0]} took more than {timeout:g} s.") from None
    except OSError as error:
        raise GitError(f"git could not be run: {error.strerror}.") from None
    except ValueError:
        raise GitError(f"git {arguments[0]} was given a name that is not text.") from None
    if done.returncode not in fine:
        raise GitError(f"git {arguments[0]}: {(done.stderr or done.stdout).decode(errors='replace').strip()}")
    return done.stdout.decode(errors="replace")


def names(
    directory: Path | str,
    command: str,
    *arguments: str,
    timeout: float = SLOW_SECONDS,
    env: dict[str, str] | None = None,
) -> list[str]:
    """The output of a command that lists files."""
    return run(directory, command, "-z", *arguments, timeout=timeout, env=env).split("\0")[:-1]


def first_bytes(directory: Path, *arguments: str, limit: int, env: dict[str, str], timeout: float = 15) -> bytes:
    """For output of any length: git is ended once it has printed this much."""
    command, environment = _command(directory, arguments), child_environment() | env
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    ) as process:
        timer = threading.Timer(timeout, process.kill)
        timer.start()
        printed = process.stdout.read(limit) if process.stdout else b""
        if len(printed) == limit:
            process.kill()
        status = process.wait()
        timer.cancel()
    if status and len(printed) < limit:
        cause = f"took more than {timeout:g} s" if status < 0 else f"failed with status {status}"
        raise GitError(f"git {arguments[0]} {cause}.")
    return printed


def _command(directory: Path | str, arguments: tuple[str, ...]) -> list[str]:
    # A repository's own settings must not start a program, and looking must not take the lock from the agent.
    return ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", str(directory), *arguments]


def checkout_of(directory: Path | str) -> Checkout | None:
    try:
        found = run(
            directory, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"
        )
    except GitError:
        return None
    lines = found.splitlines()
    return Checkout(*map(Path, lines)) if len(lines) == 3 else None


def branch(directory: Path | str) -> str:
    """The commit's short id when no branch is checked out."""
    return (run(directory, "branch", "--show-current") or run(directory, "rev-parse", "--short", "HEAD")).strip()
