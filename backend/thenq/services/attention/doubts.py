"""Noticing that a session has stayed unknown, so that it shows in Needs you."""

import time
from functools import partial

from thenq.core.attention import needs
from thenq.core.notes.note import WAITING
from thenq.core.sessions.session import LastingDoubt, Session
from thenq.services.app import App
from thenq.services.delivery import facts
from thenq.services.jobs import ChangeListener

# A start, a menu or a scroll leaves a session unknown for a moment.
PATIENCE_SECONDS = 10
# The screen may show no sign of work while a slow model is answering.
REPORT_SECONDS = 120


def listen(app: App) -> None:
    ChangeListener(app, "doubts", partial(_on_change, app)).start()


def _on_change(app: App, session: Session) -> float | None:
    runtime, doubt, now = app.runtimes.of(session.id), needs.doubt_about(session), time.monotonic()
    earlier, runtime.doubt = runtime.doubt, None
    if doubt is None:
        _record(app, session, None)
        return None
    began = earlier[1] if earlier and earlier[0] == doubt else now
    runtime.doubt = doubt, began
    known = session.queue.doubt if session.queue.doubt and session.queue.doubt.doubt == doubt else None
    wait = began + (REPORT_SECONDS if doubt == "no_report" else PATIENCE_SECONDS) - now
    if known is None and wait > 0:
        return wait
    keeps_note = bool(app.notes.with_status(session.id, *WAITING) or facts.read(app, session).pool_notes)
    _record(app, session, LastingDoubt(doubt, known.at if known else time.time(), keeps_note))
    return None


def _record(app: App, session: Session, doubt: LastingDoubt | None) -> None:
    if doubt != session.queue.doubt:
        with app.database.transaction(durable=False):
            app.sessions.save(app.sessions.get(session.id).with_queue(doubt=doubt))
