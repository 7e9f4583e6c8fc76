"""Why a machine could not be reached, and what the user should run."""

import shlex

from thenq.core.errors import UnreachableError
from thenq.core.remotes.messages import API_VERSION
from thenq.core.remotes.remote import Remote
from thenq.core.text import one_line

# The exit status of `thenq remote bridge` when the app that runs there is older than that command.
OLD_APP = 5
_WRONG_USAGE, _CANNOT_RUN, _SSH = 2, (126, 127), 255


def of_exit(remote: Remote, code: int | None, errors: str) -> UnreachableError:
    """For an ssh that has ended before thenq answered. No `code`: it had to be ended."""
    ssh, lines = f"ssh {shlex.quote(remote.target)}", [line for line in errors.splitlines() if line.strip()]
    # What stands in backticks is offered as a command to run.
    said = one_line(lines[-1], 300).replace("`", "'") if lines else f"exit {code}"
    if code is None:
        return UnreachableError("{name} did not answer in time. Check that `{ssh}` works.", name=remote.name, ssh=ssh)
    if code == _SSH:
        return _of_ssh(remote.name, ssh, errors, said)
    if code in _CANNOT_RUN:
        return UnreachableError(
            "thenq was not found on {name}. Install it there: run `sh build/install.sh` in a clone of thenq. If it "
            "is installed, `command -v thenq` there prints its path: give that as thenq's path (--command).",
            name=remote.name,
        )
    if code == _WRONG_USAGE:
        return _too_old(remote)
    if code == OLD_APP:
        return UnreachableError(
            "An older thenq still runs on {name}. Stop it with `{command}`. Its agents keep running.",
            name=remote.name,
            command=_there(remote, "quit"),
        )
    return UnreachableError(
        "thenq did not start on {name} ({said}). Run `{command}`.",
        name=remote.name,
        said=said,
        command=_there(remote, "doctor"),
    )


def of_mismatch(remote: Remote, api_version: int) -> UnreachableError:
    if api_version < API_VERSION:
        return _too_old(remote)
    return UnreachableError(
        "thenq on {name} is newer than this one. Update this one: `thenq update --apply`.", name=remote.name
    )


def _too_old(remote: Remote) -> UnreachableError:
    return UnreachableError(
        "thenq on {name} is too old. Update it there: `{command}`.",
        name=remote.name,
        command=_there(remote, "update --apply"),
    )


def _of_ssh(name: str, ssh: str, errors: str, said: str) -> UnreachableError:
    if "HOST IDENTIFICATION HAS CHANGED" in errors:
        return UnreachableError(
            "The host key of {name} has changed, so thenq does not connect. Run `{ssh}`, and read what it says.",
            name=name,
            ssh=ssh,
        )
    if "Host key verification failed" in errors:
        return UnreachableError(
            "The host key of {name} is not known yet. Run `{ssh}` once, and check the key.", name=name, ssh=ssh
        )
    if "Permission denied" in errors:
        return UnreachableError(
            "{name} refused the login, and thenq never asks for a password. Load a key with `ssh-add`, so that "
            "`{ssh}` asks nothing.",
            name=name,
            ssh=ssh,
        )
    return UnreachableError(
        "ssh could not reach {name} ({said}). Check that `{ssh}` works.", name=name, said=said, ssh=ssh
    )


def _there(remote: Remote, words: str) -> str:
    """Through a login shell, which has the user's PATH."""
    command = f"{shlex.quote(remote.command)} {words}" if remote.command else f'$SHELL -lc "thenq {words}"'
    return shlex.join(["ssh", remote.target, command.replace("'~/", "~/'", 1)])
