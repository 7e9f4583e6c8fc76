"""An agent outside tmux whose turn is ending: the note is the answer to its Stop hook."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from thenq.core.delivery.decision import Facts
from thenq.core.holds import Hold
from thenq.core.ids import SessionId
from thenq.core.notes.note import Note
from thenq.core.sessions import turns
from thenq.core.sessions.events import Stopped
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import facts
from thenq.services.delivery.routes.route import CallerRoute
from thenq.services.sessions import poll, transitions

# The transcript is written a little after the hook is called, and the hook waits for only a second.
LAG_SECONDS = 0.5
# From the hook's call, the time in which a checkpoint has to be complete.
CHECKPOINT_SECONDS = 0.4


class StopReply(CallerRoute):
    name = "stop_reply"

    def __init__(self, hook_has_left: Callable[[], bool], called_at: float) -> None:
        self._hook_has_left = hook_has_left
        self.patience = max(called_at + CHECKPOINT_SECONDS - time.monotonic(), 0)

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


def read_receipt(app: App, session: Session, stop: Stopped) -> Stopped:
    """At the next Stop: takes the receipt from the transcript, if the agent keeps one, and marks the stop as no proof.

    A Stop says only that some hook continued the turn. That may have been the user's own, if our reply was late.
    """
    if not stop.continued or not app.agents.of(session).records_stop_reply:
        return stop
    deadline = time.monotonic() + LAG_SECONDS
    while _awaits_receipt(app, session):
        session = poll.refresh(app, app.sessions.get(session.id))
        if time.monotonic() > deadline:
            return replace(stop, proves_nothing=session.conversation.offset > 0)
        if _awaits_receipt(app, session):
            time.sleep(0.02)
    return replace(stop, proves_nothing=True)


def _awaits_receipt(app: App, session: Session) -> bool:
    notes = app.notes.with_status(session.id, "unconfirmed", "armed")
    return any(note.route == "stop_reply" and note.wire is not None for note in notes)
