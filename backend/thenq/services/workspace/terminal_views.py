"""The terminals of the workspace: the agent's own pane, and the session's shell."""

from pathlib import Path
from typing import Literal

from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.ids import SessionId
from thenq.core.sessions.session import Pane
from thenq.services.app import App
from thenq.services.workspace import shells
from thenq.system.process.pseudo_terminal import Size
from thenq.system.tmux import view as tmux_view

Kind = Literal["agent", "shell"]
Reason = Literal["ended", "outside_tmux", "no_folder", "shell_exited", "moved", "detached"]

HISTORY_LINES = 10_000
# On a smaller screen an agent folds its input box and dialogs, and delivery could not read them.
_SMALLEST: dict[Kind, Size] = {"agent": Size(50, 16), "shell": Size(10, 2)}


class UnavailableError(ThenqError):
    def __init__(self, reason: Reason) -> None:
        super().__init__(f"There is no terminal to show: {reason.replace('_', ' ')}.")
        self.reason = reason


class TerminalView:
    """One page's view of one terminal. `UnavailableError` says why there is none, or none any more."""

    def __init__(self, app: App, session_id: SessionId, kind: Kind, wanted: Size) -> None:
        self._app, self._session_id, self._kind = app, session_id, kind
        self.smallest = _SMALLEST[kind]
        self._place = _agents_place(app, session_id) if kind == "agent" else (_started_shell(app, session_id), None)
        try:
            self.tmux = tmux_view.View(*self._place, self._usable(wanted))
        except tmux_view.PaneGoneError:
            raise self._gone() from None

    def follow(self, wanted: Size, *, insist: bool) -> None:
        if self._kind == "agent" and _agents_place(self._app, self._session_id) != self._place:
            raise UnavailableError("moved")
        try:
            if not self.tmux.follow(self._usable(wanted), insist=insist):
                raise UnavailableError("moved")
        except tmux_view.PaneGoneError:
            raise self._gone() from None

    def _usable(self, wanted: Size) -> Size:
        return Size(*map(max, wanted, self.smallest))

    def _gone(self) -> UnavailableError:
        return UnavailableError("ended" if self._kind == "agent" else "shell_exited")


def history(app: App, session_id: SessionId, kind: Kind) -> tmux_view.History:
    """A copy, so that scrolling needs no copy mode. That would scroll the user's terminal too, and hold notes."""
    pane = _agents_place(app, session_id)[0] if kind == "agent" else shells.find(app, app.sessions.get(session_id))
    if pane is None:
        raise NotFoundError("This session has no shell.")
    return tmux_view.history(pane, HISTORY_LINES)


def _agents_place(app: App, session_id: SessionId) -> tuple[Pane, str | None]:
    """With its terminal, because another server's pane may have the same id by now."""
    session = app.sessions.get(session_id)
    if session.ended:
        raise UnavailableError("ended")
    if session.place.pane is None:
        raise UnavailableError("outside_tmux")
    return session.place.pane, session.place.tty


def _started_shell(app: App, session_id: SessionId) -> Pane:
    session = app.sessions.find_shown(session_id)
    if session is None:
        raise UnavailableError("ended")
    if (pane := shells.find(app, session)) is not None:
        return pane
    if not (session.cwd and Path(session.cwd).is_dir()):
        raise UnavailableError("no_folder")
    return shells.start(app, session)
