"""A remote session in a terminal of the user's, here."""

import shlex

from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.ids import SessionId
from thenq.core.machines import bare
from thenq.core.sessions.session import Pane
from thenq.services.app import App
from thenq.services.remotes.adoption import UnfitError, checked_id
from thenq.services.remotes.machine import Machine
from thenq.system import ssh
from thenq.system.desktop import display, terminals
from thenq.system.desktop.terminals import Seat
from thenq.system.process import processes

# A terminal closes with its program, before a failure can be read.
_UNTIL_READ = '"$@" || (echo "$0" && read -r _)'


def open_terminal(app: App, machine: Machine, session_id: SessionId) -> None:
    command = _command(machine, session_id)
    # This also tells, in the window, of a machine that is out of reach or a session that has no pane.
    machine.call("POST", f"/link/sessions/{bare(session_id)}/select")
    if not display.has_display():
        raise ThenqError(
            "thenq has no display to open a terminal on. The pane is selected; run: {command}",
            command=shlex.join(command),
        )
    if not any(not terminals.is_ambiguous(seat) and terminals.bring_forward(seat) for seat in _seats(command)):
        line = shlex.join(["sh", "-c", _UNTIL_READ, app.text("terminal.press_enter"), *command])
        terminals.open_new(app.settings.terminal_command, line)


def is_in_front(machine: Machine, session_id: SessionId) -> bool:
    """Whether the terminal that was opened for it has the focus. False when that cannot be told."""
    try:
        return any(map(terminals.is_active, _seats(_command(machine, session_id))))
    except ThenqError:
        return False


def pane_of(app: App, session_id: SessionId) -> Pane:
    """On far."""
    session = app.sessions.get(session_id)
    if session.ended:
        raise ThenqError("This session has ended, so it has no terminal. Start a new session.")
    if session.place.pane is None:
        raise ThenqError(
            "This session runs outside tmux, so no other terminal can show it. Use the one that it runs in."
        )
    return session.place.pane


def _command(machine: Machine, session_id: SessionId) -> list[str]:
    """The id is all that far has a say in."""
    try:
        there = checked_id(bare(session_id))
    except UnfitError:
        raise NotFoundError("{id!r} is not a session's id. `thenq sessions` lists them.", id=session_id[:100]) from None
    return ssh.command(machine.remote, ["remote", "attach", there], interactive=True)


def _seats(command: list[str]) -> list[Seat]:
    found = filter(None, map(processes.details, processes.ending_with(command[1:])))
    # The shell around it outlives an ssh that has failed.
    return [Seat(each.process.pid, each.tty, []) for each in found if each.tty and _UNTIL_READ not in each.argv]
