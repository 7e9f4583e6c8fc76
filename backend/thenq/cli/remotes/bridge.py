"""`thenq remote bridge`, which ssh runs on the far side. It joins its input and output to the app there."""

import contextlib
import os
import socket
import sys
import threading
from itertools import takewhile

import click

from thenq.cli import client
from thenq.cli.app import adopt_shell
from thenq.core.remotes import failures, messages
from thenq.system.install import login_shell
from thenq.system.process import private_socket

# The app outlives this connection, and its agents must not take that for theirs.
_OF_THE_CONNECTION = ("SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY", "SSH_ORIGINAL_COMMAND")
_SYSTEM_FOLDERS = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin")
_ANSWER_SECONDS = 30
_CHUNK_BYTES = 1 << 16


@click.command(hidden=True)
# A thenq that has no such command would take a folder named `remote` for a project, but refuses an option.
@click.option("--stdio", is_flag=True, expose_value=False)
def bridge() -> None:
    for name in _OF_THE_CONNECTION:
        os.environ.pop(name, None)
    # Whoever has put a folder before the system's, as a wrapper does, means it. A login shell would drop it.
    chosen = list(takewhile(lambda folder: folder not in _SYSTEM_FOLDERS, login_shell.folders_of(dict(os.environ))))
    adopt_shell()
    os.environ["PATH"] = login_shell.joined_path(chosen, os.get_exec_path())
    client.ensure_running()
    if (connection := private_socket.connect(_ANSWER_SECONDS)) is None:
        raise client.NotRunningError
    connection.sendall(b"POST /control/link HTTP/1.0\r\nContent-Length: 0\r\n\r\n")
    first = connection.recv(_CHUNK_BYTES)
    if messages.versions_in(first) is None:
        if not first:
            raise client.NotRunningError
        sys.exit(failures.OLD_APP)
    connection.settimeout(None)
    threading.Thread(target=_pass_input, args=(connection,), daemon=True).start()
    with contextlib.suppress(OSError):
        while first:
            sys.stdout.buffer.write(first)
            sys.stdout.buffer.flush()
            first = connection.recv(_CHUNK_BYTES)
    os._exit(0)


def _pass_input(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := os.read(0, _CHUNK_BYTES):
            connection.sendall(data)
    os._exit(0)
