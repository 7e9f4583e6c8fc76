"""Whether thenq will ask an agent to go on, after a passing error or a usage limit."""

from thenq.core.ids import pool_tab
from thenq.core.notes.note import WAITING, Note
from thenq.core.sessions import limits, recovery
from thenq.core.sessions.session import Session
from thenq.services.app import App


def due_at(app: App, session: Session, *, auto: bool) -> float | None:
    """When it is asked after a passing error. An error in the user's own turn counts only if it holds notes up."""
    at = recovery.goes_on_at(session, app.settings.error_retries)
    is_in_reach = session.place.can_be_typed_into or (session.place.inbox is not None and app.settings.use_inbox)
    if at is None or not is_in_reach:
        return None
    cut_at = session.outcome.cut_at
    if any(note.ended_at == cut_at for note in app.notes.with_status(session.id, "cut_short")):
        return at
    waiting = app.notes.with_status(session.id, *WAITING) if auto else []
    waiting += app.notes.queue_head(pool_tab(session.queue.pool)) if session.queue.pool else []
    return at if any(note.created_at < cut_at and not note.conditions.parked for note in waiting) else None


def is_pending_after_error(app: App, session: Session, *, auto: bool) -> bool:
    is_asked = session.outcome.error_resumes > 0 and _is_being_asked(app, session)
    return is_asked or due_at(app, session, auto=auto) is not None


def is_pending_for(app: App, note: Note) -> bool:
    """The note is cut short, and thenq will ask its agent to go on."""
    session = app.sessions.find(note.session) if note.status == "cut_short" and note.session else None
    if session is None or session.ended or note.ended_at != session.outcome.cut_at:
        return False
    after_limit = app.settings.resume_after_limit and limits.will_resume(session)
    return after_limit or _is_being_asked(app, session) or due_at(app, session, auto=False) is not None


def _is_being_asked(app: App, session: Session) -> bool:
    outcome = session.outcome
    if outcome.pause not in ("error", "limited") or outcome.resumed_cut != outcome.cut_at:
        return False
    return any(note.resumes == outcome.cut_at for note in app.notes.with_status(session.id, "armed", "unconfirmed"))
