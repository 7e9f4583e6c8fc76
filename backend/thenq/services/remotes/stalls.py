"""The one action that moves a remote's stalled queue."""

from thenq.core.ids import SessionId
from thenq.core.machines import bare
from thenq.core.sessions.stall import Stall
from thenq.core.time_format import iso
from thenq.services.app import App
from thenq.services.remotes import terminal
from thenq.services.remotes.machine import Machine


def go_on(app: App, machine: Machine, session_id: SessionId, stall: Stall) -> None:
    """Only for the stall that the user was shown. What opens a window does so here, where the user is."""
    if stall.action == "terminal":
        terminal.open_terminal(app, machine, session_id)
    elif stall.action == "open" and app.window is not None:
        app.window.show(session_id)
    else:
        machine.call("POST", f"/api/sessions/{bare(session_id)}/go-on", {"since": iso(stall.since)})
