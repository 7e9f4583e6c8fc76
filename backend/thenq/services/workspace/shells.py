"""Each tab's shell. tmux owns it, so it outlives its view and thenq. It ends with its tab."""

import contextlib

from thenq.core.ids import SessionId
from thenq.core.sessions.session import Pane, Session
from thenq.services.app import App
from thenq.system import tmux
from thenq.system.tmux import shells as tmux_shells

# The tmux server of each session's shell.
_SERVER = "shell:"


def find(app: App, session: Session) -> Pane | None:
    server = app.choices.recall(_SERVER + session.id)
    return next(iter(tmux_shells.panes(server, _name(session.id))), None) if server else None


def start(app: App, session: Session) -> Pane:
    """Unless it runs already."""
    with app.shells_lock:
        if (pane := find(app, session)) is not None:
            return pane
        app.choices.remember(_SERVER + session.id, server := tmux_shells.socket())
        return tmux_shells.start(server, _name(session.id), session.cwd)


def end_orphans(app: App) -> None:
    """A shell in which the user has started another agent stays for as long as that runs."""
    with app.shells_lock:
        for session_id, server in app.choices.by_session(_SERVER).items():
            if app.sessions.find_shown(session_id) is not None:
                continue
            if {each.place.pane for each in app.sessions.live()}.isdisjoint(
                tmux_shells.panes(server, _name(session_id))
            ):
                with contextlib.suppress(tmux.TmuxError):
                    tmux_shells.end(server, _name(session_id))
                app.choices.remember(_SERVER + session_id, None)


def _name(session_id: SessionId) -> str:
    return f"shell-{session_id}"
