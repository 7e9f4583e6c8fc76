"""`thenq next` and `thenq peek`: who is calling, and which tabs to take a note from."""

import os

from thenq.core.delivery.decision import Send, decide
from thenq.core.ids import IDEABOX, SessionId
from thenq.core.notes.note import Note
from thenq.services.app import App
from thenq.services.delivery.deliver import deliver_next
from thenq.services.delivery.routes.printed import Printed
from thenq.system.process import processes


def calling_tab(app: App) -> SessionId:
    """The session that this process runs under, or else the ideabox."""
    found = (app.sessions.of_process(process) for process in processes.lineage(os.getppid()))
    return next((session.id for session in found if session is not None and not session.ended), IDEABOX)


def peek(app: App, caller: SessionId, *, anywhere: bool) -> Note | None:
    decisions = (decide(route.read_facts(app, caller)) for route in _routes(app, caller, anywhere))
    return next((each.note for each in decisions if isinstance(each, Send)), None)


def take(app: App, caller: SessionId, *, anywhere: bool) -> Note | None:
    note = next(filter(None, (deliver_next(app, caller, route) for route in _routes(app, caller, anywhere))), None)
    return note and app.notes.get(note.id)


def _routes(app: App, caller: SessionId, anywhere: bool) -> list[Printed]:
    others = [*(session.id for session in app.sessions.shown()), IDEABOX] if anywhere else []
    return [Printed(tab) for tab in (caller, *others)]
