"""`thenq next` and `thenq peek`: who is calling, and which tabs to take a note from."""

from thenq.core.delivery.decision import Send, decide
from thenq.core.ids import IDEABOX, SessionId, pool_tab
from thenq.core.notes.note import Note
from thenq.services.app import App
from thenq.services.delivery.deliver import deliver_next
from thenq.services.delivery.routes.printed import Printed
from thenq.services.notes import authors


def calling_tab(app: App) -> SessionId:
    """The session that this process runs under, or else the ideabox."""
    return authors.calling_session(app) or IDEABOX


def peek(app: App, caller: SessionId, *, anywhere: bool) -> Note | None:
    decisions = (decide(route.read_facts(app, caller)) for route in _routes(app, caller, anywhere))
    return next((each.note for each in decisions if isinstance(each, Send)), None)


def take(app: App, caller: SessionId, *, anywhere: bool) -> Note | None:
    note = next(filter(None, (deliver_next(app, caller, route) for route in _routes(app, caller, anywhere))), None)
    return note and app.notes.get(note.id)


def _routes(app: App, caller: SessionId, anywhere: bool) -> list[Printed]:
    others = [*(session.id for session in app.sessions.shown()), IDEABOX] if anywhere else []
    session = app.sessions.find(caller)
    pool = [pool_tab(session.queue.pool)] if session and session.queue.pool else []
    return [Printed(tab) for tab in (caller, *pool, *others)]
