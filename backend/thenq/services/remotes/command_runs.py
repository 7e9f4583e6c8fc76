"""Far's side of a command that the user has typed on another machine: its own `thenq` runs it."""

import os
import subprocess
import tempfile
from pathlib import Path, PurePath

from msgspec import Struct

from thenq.core.errors import ThenqError
from thenq.services.notes import authors
from thenq.system.process import launch

# Set for the command. The user can be asked, and has said yes to the questions with these codes.
AGREED = "THENQ_AGREED"
# Likewise: its output goes to a terminal.
SHOWN = "THENQ_SHOWN"
VARIABLES = (AGREED, SHOWN, authors.CALLED_FROM_ELSEWHERE)
# The status of a command that has a question. Its output is that question's code, a space, and its words.
ASKS = 75
# Hooks, a container's build or a verify command come before the answer. A dead link is noticed much sooner.
SECONDS = 4 * 3600
MAX_OUTPUT_BYTES = 8 << 20
_MAX_ERROR_BYTES = 256 << 10


class Call(Struct, kw_only=True):
    # Such as `worktree add`.
    command: str
    arguments: list[str]
    input: str = ""
    # The input is a file of this name, whose path takes the place of the last argument.
    file_name: str | None = None
    by_agent: bool = False
    # None: nobody is there to be asked.
    agreed: list[str] | None = None
    is_shown: bool = False


class Ran(Struct):
    status: int
    output: bytes
    errors: str


def run(call: Call) -> Ran:
    """In the home folder, as ssh would. It goes on if the link breaks."""
    # Files, because an agent or a hook that it leaves behind would hold a pipe open.
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given = Path(folder, PurePath(call.file_name or "").name or "input")
        given.write_text(call.input, "utf-8")
        arguments = call.arguments if call.file_name is None else [*call.arguments[:-1], str(given)]
        with given.open("rb") as stdin:
            status = subprocess.call(
                [*launch.own_command(), *call.command.split(), *arguments],
                stdin=stdin,
                stdout=out,
                stderr=err,
                cwd=Path.home(),
                env=_environment(call),
                start_new_session=True,
            )
        if out.seek(0, os.SEEK_END) > MAX_OUTPUT_BYTES:
            raise ThenqError(
                "The command has run, but prints more than {limit} MB. To see that, run it on the machine itself.",
                limit=MAX_OUTPUT_BYTES >> 20,
            )
        out.seek(0)
        err.seek(max(err.seek(0, os.SEEK_END) - _MAX_ERROR_BYTES, 0))
        return Ran(status, out.read(), err.read().decode(errors="replace"))


def _environment(call: Call) -> dict[str, str]:
    given = {
        AGREED: None if call.agreed is None else " ".join(call.agreed),
        SHOWN: "1" if call.is_shown else None,
        authors.CALLED_FROM_ELSEWHERE: "1" if call.by_agent else None,
    }
    return {name: value for name, value in {**os.environ, **given}.items() if value is not None}
