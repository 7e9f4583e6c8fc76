"""An agent outside tmux whose turn is ending: the note is the answer to its Stop hook."""

from collections.abc import Callable

from msgspec.structs import replace

from thenq.core.delivery.decision import Facts
from thenq.core.holds import Hold
from thenq.core.ids import SessionId
from thenq.core.notes.note import Note
from thenq.core.sessions import turns
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import facts
from thenq.services.delivery.routes.route import CallerRoute
from thenq.services.sessions import transitions


class StopReply(CallerRoute):
    name = "stop_reply"

    def __init__(self, hook_has_left: Callable[[], bool]) -> None:
        self._hook_has_left = hook_has_left

    def read_facts(self, app: App, session_id: SessionId) -> Facts:
        """As they will be once the turn has ended."""
        session = app.sessions.get(session_id)
        ended = turns.finish_turn(session, session.turn.heard_at).with_turn(status="idle").with_queue(obstacle=None)
        return replace(facts.read(app, ended), via=self.name)

    def obstacle(self, app: App, session: Session, note: Note) -> Hold | None:
        """A turn whose closing message is not known may have ended on a question."""
        return "no_route" if session.turn.closing is None or self._hook_has_left() else None

    def prepare(self, app: App, session: Session, unclaimed: Note, claimed: Note) -> Note:
        # The answer keeps the turn going, so the note before this one gets no end of its own.
        transitions.settle_notes(app, app.sessions.get(session.id), session)
        return super().prepare(app, session, unclaimed, claimed)
