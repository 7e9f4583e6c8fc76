"""Running thenq on another machine through the user's own ssh, which is given no way back."""

import contextlib
import os
import shlex
import signal
import socket
import subprocess
import threading
from collections.abc import Sequence

from thenq.core import causes
from thenq.core.errors import ThenqError
from thenq.core.remotes.remote import Remote

# They come before the user's config, which decides all else, the checking of host keys too.
_NO_WAY_BACK = (
    "ForwardAgent=no",
    "ForwardX11=no",
    "ClearAllForwardings=yes",
    "Tunnel=no",
    "GSSAPIDelegateCredentials=no",
    "PermitLocalCommand=no",
    "RemoteCommand=none",
    # It uses a shared connection that the user has opened, but never becomes one, whose options they would inherit.
    "ControlMaster=no",
)
# By these times it ends by itself on a dead network, also after thenq was killed.
_IN_THE_BACKGROUND = ("BatchMode=yes", "ConnectTimeout=45", "ServerAliveInterval=15")
# A jump host's ssh gets no options from this one, so it is also left with no terminal and no program to ask with.
_NEVER_ASK = {"SSH_ASKPASS_REQUIRE": "never", "SSH_ASKPASS": "false"}
# A shell that is not interactive seldom has the folders that installers use.
_FIND = 'PATH="$PATH:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin" exec thenq "$@"'
_KEPT_ERROR_BYTES = 8192
_EXIT_SECONDS = 2


def command(remote: Remote, arguments: Sequence[str], *, interactive: bool = False) -> list[str]:
    """It runs thenq there with these arguments."""
    mode = ["-t"] if interactive else ["-T", *(f"-o{option}" for option in _IN_THE_BACKGROUND)]
    if remote.command is None:
        program = shlex.join(["sh", "-c", _FIND, "sh"])
    else:
        home, path = ("~/", remote.command[2:]) if remote.command.startswith("~/") else ("", remote.command)
        program = home + shlex.quote(path)
    options = (f"-o{option}" for option in _NO_WAY_BACK)
    return ["ssh", *mode, *options, "--", remote.target, f"{program} {shlex.join(arguments)}"]


class Ssh:
    """One ssh in the background. `wire` is its standard input and output, so it ends when this process does."""

    def __init__(self, remote: Remote, arguments: Sequence[str]) -> None:
        self.wire, its_end = socket.socketpair()
        try:
            with its_end:
                self._process = subprocess.Popen(
                    command(remote, arguments),
                    stdin=its_end.fileno(),
                    stdout=its_end.fileno(),
                    stderr=subprocess.PIPE,
                    env={**os.environ, **_NEVER_ASK},
                    start_new_session=True,
                )
        except OSError as error:
            self.wire.close()
            raise ThenqError(causes.not_run("ssh", error)) from None
        self._errors = b""
        self._reader = threading.Thread(target=self._read_errors, name="ssh errors", daemon=True)
        self._reader.start()

    def end(self, *, wait: bool = False) -> tuple[int | None, str]:
        """Its exit status, or None if it had to be ended, and the last that it has said."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS if wait else 0)
        if (code := self._process.poll()) is None:
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self.wire.close()
        self._reader.join(_EXIT_SECONDS if wait else 0)
        return code, self._errors.decode(errors="replace")

    def _read_errors(self) -> None:
        """Slowly, so that a flood of them costs nothing."""
        assert self._process.stderr is not None
        with self._process.stderr as stream:
            while said := os.read(stream.fileno(), _KEPT_ERROR_BYTES):
                self._errors = (self._errors + said)[-_KEPT_ERROR_BYTES:]
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._process.wait(0.05)
