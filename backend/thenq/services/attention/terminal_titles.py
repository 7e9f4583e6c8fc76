"""Terminal tabs that are named after their sessions."""

import contextlib
from functools import partial

from thenq.core.errors import ThenqError
from thenq.core.ids import SessionId
from thenq.core.sessions.session import Session
from thenq.core.text import one_line
from thenq.services.app import App
from thenq.services.jobs import ChangeListener, survived
from thenq.services.sessions import naming
from thenq.system.tmux import titles

# Where each session's name was put, so that it is taken back even after a crash: `tmux:SOCKET` or `tty:PATH`.
_PLACE = "titled:"
_NAME_CHARS = 60
_JOB = "terminal title"


class TerminalTitles:
    def __init__(self, app: App) -> None:
        self._app = app
        self._places: dict[SessionId, str] = {}
        self._written: dict[str, object] = {}

    def start(self) -> None:
        self._places = self._app.choices.by_session(_PLACE)
        ChangeListener(self._app, _JOB, self._on_change, self._has_work).start(self._places)

    def stop(self) -> None:
        lanes, places = self._app.lanes, self._places.copy().items()
        lanes.wait(
            [lanes.run(f"last titles of {place}", tab, partial(self._restore_at_stop, tab)) for tab, place in places]
        )

    def _restore_at_stop(self, session_id: SessionId) -> None:
        # The listener holds this lock while it runs `_on_change`.
        with survived(self._app, _JOB), self._app.runtimes.of(session_id).locked(_JOB):
            if session_id in self._places:
                self._restore(session_id)

    def _has_work(self, session: Session) -> bool:
        return self._app.settings.name_terminal_tabs or session.id in self._places

    def _on_change(self, session: Session) -> None:
        place = self._place_of(session)
        if self._places.get(session.id, place) != place:
            self._restore(session.id)
        if place is not None:
            self._write_name(session, place)

    def _place_of(self, session: Session) -> str | None:
        if not self._app.settings.name_terminal_tabs or self._app.stopping.is_set():
            return None
        if session.ended or session.place.detached or session.place.unplaced_in is not None:
            return None
        pane, tty = session.place.pane, session.place.tty
        return f"tmux:{pane.socket}" if pane else tty and f"tty:{tty}"

    def _write_name(self, session: Session, place: str) -> None:
        name = one_line(naming.label(self._app, session), _NAME_CHARS)
        # An agent sets its terminal's title too, as its state changes.
        wanted = name, session.place.pane or session.state
        if self._written.get(session.id) == wanted:
            return
        self._written[session.id] = wanted
        if first := session.id not in self._places:
            self._places[session.id] = place
            self._app.choices.remember(_PLACE + session.id, place)
        # The terminal may have closed a moment ago.
        with contextlib.suppress(ThenqError, OSError):
            if session.place.pane:
                titles.name_window(session.place.pane, session.id, name)
            else:
                titles.name_terminal(place.partition(":")[2], name, first=first)

    def _restore(self, session_id: SessionId) -> None:
        kind, _, path = self._places.pop(session_id).partition(":")
        self._written.pop(session_id, None)
        with contextlib.suppress(ThenqError, OSError):
            if kind == "tmux":
                titles.restore_windows(path, session_id)
            else:
                titles.restore_terminal(path)
        self._app.choices.remember(_PLACE + session_id, None)
