"""`/next`: the agent fetches its note itself, and printing it is the receipt."""

import os
import time

from msgspec.structs import replace

from thenq.core.delivery.decision import Send
from thenq.core.ids import IDEABOX
from thenq.core.notes import lifecycle
from thenq.core.notes.note import WAITING, Note
from thenq.core.sessions.events import Prompted
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import deliver, facts
from thenq.services.sessions import transitions
from thenq.system.process import processes


def calling_session(app: App) -> Session | None:
    found = (app.sessions.of_process(process) for process in processes.lineage(os.getppid()))
    return next((session for session in found if session is not None and not session.ended), None)


def peek(app: App, caller: Session | None, *, anywhere: bool) -> Note | None:
    """The caller's next note, or the ideabox's if there is no caller."""
    own = [caller.id if caller else IDEABOX]
    others = [*(session.id for session in app.sessions.shown()), IDEABOX] if anywhere else []
    for tab in own + others:
        waiting = [note for note in app.notes.with_status(tab, *WAITING) if _can_be_printed(app, note)]
        first = min(waiting, key=lambda note: note.status != "armed", default=None)
        # One that is being edited keeps its place.
        if first is not None and not first.editing:
            return first
    return None


def take(app: App, caller: Session | None, *, anywhere: bool) -> Note | None:
    with app.database.transaction():
        note, now = peek(app, caller, anywhere=anywhere), time.time()
        if note is None:
            return None
        if caller is None:
            # No turn will end for it, so whoever takes it here marks it done.
            app.log.add(now, note, "sent", "next")
            printed_note = lifecycle.moved(replace(lifecycle.moved(note, "claim", now), route="next"), "receive", now)
            return app.notes.save(lifecycle.moved(printed_note, "mark_done", now))
        note = deliver.claim(app, app.sessions.get(caller.id), Send(replace(note, session=caller.id), "next"))
        printed = Prompted(note.wire or "", reported=False, at=time.time())
        transitions.record(app, app.sessions.get(caller.id), [printed])
        return app.notes.get(note.id)


def _can_be_printed(app: App, note: Note) -> bool:
    """`/next` is a turn already, which is too late for a clear or a check."""
    wanted, awaited = note.conditions, facts.awaited(app, note)
    waits = wanted.at is not None or (awaited is not None and awaited.status != "done")
    parked = wanted.parked and note.status == "queued"
    return not (note.command or waits or parked or wanted.fresh or wanted.check)
