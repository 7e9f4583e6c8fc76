"""`/next`: the agent runs `thenq next`, and printing the note is the receipt."""

import time

from msgspec.structs import replace

from thenq.core.delivery.decision import Facts
from thenq.core.ids import IDEABOX, SessionId
from thenq.core.notes import lifecycle
from thenq.core.notes.note import WAITING, Note
from thenq.core.sessions.events import Prompted
from thenq.core.sessions.session import Appearance, Session
from thenq.services.app import App
from thenq.services.delivery import facts
from thenq.services.delivery.routes.route import CallerRoute
from thenq.services.sessions import transitions

# Stands for a caller that is no session, such as the user's shell.
_NOBODY = Session(id=IDEABOX, agent="", agent_name="", cwd="/", created_at=0, since=0, appearance=Appearance(""))


class Printed(CallerRoute):
    name = "next"

    def __init__(self, source: SessionId) -> None:
        """`source` is the tab to take a note from, which need not be the caller's."""
        self._source = source

    def read_facts(self, app: App, session_id: SessionId) -> Facts:
        # A retry means nothing to another agent.
        is_own = self._source == session_id
        notes = [note for note in app.notes.with_status(self._source, *WAITING) if is_own or note.retry is None]
        return replace(facts.read(app, app.sessions.find(session_id) or _NOBODY, notes), via=self.name)

    def prepare(self, app: App, session: Session, unclaimed: Note, claimed: Note) -> Note:
        if session.id == IDEABOX:
            return claimed
        return replace(super().prepare(app, session, unclaimed, claimed), session=session.id)

    def await_receipt(self, app: App, session: Session, note: Note) -> None:
        now = time.time()
        if session.id == IDEABOX:
            # No turn will end for it, so it is done at once.
            app.notes.save(lifecycle.moved(lifecycle.moved(note, "receive", now), "mark_done", now))
        else:
            transitions.record(app, app.sessions.get(session.id), [Prompted(note.wire or "", reported=False, at=now)])
