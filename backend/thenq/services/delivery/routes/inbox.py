"""An idle agent outside tmux: the note goes to the agent's own inbox."""

from thenq.agents.base import NotDeliveredError
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery.routes.route import Result, Route


class Inbox(Route):
    name = "inbox"

    def hand_over(self, app: App, session: Session, note: Note) -> Result:
        try:
            app.agents.of(session).post(session, note.wire or "", steer=session.working)
        except NotDeliveredError:
            return self._rest_after_refusal(app, session)
        return "handed_over"
