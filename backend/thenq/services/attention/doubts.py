"""Noticing that a session has stayed unknown, so that it shows in Needs you."""

import time

from thenq.core.attention import needs
from thenq.core.notes.note import WAITING
from thenq.core.sessions.session import Doubt, LastingDoubt, Session
from thenq.services.app import App

# A start, a menu or a scroll leaves a session unknown for a moment.
PATIENCE_SECONDS = 10
# A look may show no sign of work while a slow model is at it.
REPORT_SECONDS = 120


class Doubts:
    """For a `Follower`."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._began: dict[str, tuple[Doubt, float]] = {}

    def look(self, session: Session) -> float | None:
        doubt, now = needs.doubt_about(session), time.monotonic()
        earlier = self._began.pop(session.id, None)
        if doubt is None:
            self._record(session, None)
            return None
        began = earlier[1] if earlier and earlier[0] == doubt else now
        self._began[session.id] = doubt, began
        known = session.queue.doubt if session.queue.doubt and session.queue.doubt.doubt == doubt else None
        wait = began + (REPORT_SECONDS if doubt == "no_report" else PATIENCE_SECONDS) - now
        if known is None and wait > 0:
            return wait
        keeps_note = bool(self._app.notes.with_status(session.id, *WAITING))
        self._record(session, LastingDoubt(doubt, known.at if known else time.time(), keeps_note))
        return None

    def _record(self, session: Session, stuck: LastingDoubt | None) -> None:
        if stuck != session.queue.doubt:
            with self._app.database.transaction(durable=False):
                self._app.sessions.save(self._app.sessions.get(session.id).with_queue(doubt=stuck))
