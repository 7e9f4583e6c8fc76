"""Showing a session where it runs, and telling whether the user is looking at it."""

import shlex
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.core.ids import SessionId
from thenq.core.sessions.session import Pane, Session
from thenq.services.app import App
from thenq.system.desktop import display, terminals
from thenq.system.desktop.terminals import Seat
from thenq.system.process import processes
from thenq.system.tmux import clients as tmux_clients


def open_terminal(app: App, session_id: SessionId) -> None:
    session = app.sessions.get(session_id)
    if session.ended:
        raise ThenqError("This session has ended, so it has no terminal. Start a new session.")
    if session.place.pane is not None:
        _show_pane(session.place.pane, app.settings.terminal_command)
    elif not ((seat := _own_seat(session)) and terminals.bring_forward(seat)):
        raise ThenqError(
            "This session's window was not found, and outside tmux no other terminal can show it. Find it yourself."
        )


def is_in_front(session: Session) -> bool:
    """False when it cannot be told. It runs other programs, so do not call it inside a transaction."""
    if session.ended or not display.has_display():
        return False
    try:
        if (pane := session.place.pane) is None:
            return (seat := _own_seat(session)) is not None and terminals.is_active(seat)
        return any(terminals.is_active(_seat(client)) for client in watchers(pane))
    except ThenqError:
        return False


def watchers(pane: Pane) -> list[tmux_clients.Client]:
    """The terminals that show it, and have not lost the focus. Empty when that cannot be told."""
    try:
        return [each for each in tmux_clients.of(pane) if each.pane_id == pane.id and each.focused]
    except ThenqError:
        return []


def select(pane: Pane) -> str:
    """Make it the active pane where the user last worked. Returns that tmux session."""
    clients = tmux_clients.of(pane)
    return tmux_clients.select(pane, clients[0].session if clients else None)


def _show_pane(pane: Pane, terminal_command: str) -> None:
    tmux_session = select(pane)
    for client in tmux_clients.of(pane):
        if terminals.is_ambiguous(_seat(client)):
            terminals.await_title(_seat(client := tmux_clients.with_title(pane, client)))
        if client.pane_id == pane.id and terminals.bring_forward(_seat(client)):
            return
    attach = shlex.join(tmux_clients.attach_command(pane.socket, tmux_session))
    if not display.has_display():
        raise ThenqError(
            "thenq has no display to open a terminal on. The pane is selected; run: {command}", command=attach
        )
    terminals.open_new(terminal_command, attach)


def _seat(client: tmux_clients.Client) -> Seat:
    return Seat(client.pid, client.tty, [client.title])


def _own_seat(session: Session) -> Seat | None:
    if session.place.process is None or processes.current(session.place.process) is None:
        return None
    titles = [*session.appearance.titles.values(), Path(session.cwd).name]
    return Seat(session.place.process.pid, session.place.tty or "", titles)
