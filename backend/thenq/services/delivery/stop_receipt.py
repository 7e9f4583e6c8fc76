"""Whether a note in a Stop hook's reply has arrived.

The next Stop says only that some hook continued the turn. The user's own may have, after our reply came too late.
"""

import time

from msgspec.structs import replace

from thenq.core.sessions.events import Stopped
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.sessions import poll

# The transcript lags the hook, which waits for a second in all.
LAG_SECONDS = 0.5


def weighed(app: App, session: Session, stop: Stopped) -> Stopped:
    """Takes the receipt from the transcript, if the agent keeps one, and then returns a stop that is none."""
    if not stop.continued or not app.agents.of(session).records_stop_reply:
        return stop
    deadline = time.monotonic() + LAG_SECONDS
    while _is_owed(app, session):
        session = poll.refresh(app, app.sessions.get(session.id))
        if time.monotonic() > deadline:
            return replace(stop, proves_nothing=session.conversation.offset > 0)
        if _is_owed(app, session):
            time.sleep(0.02)
    return replace(stop, proves_nothing=True)


def _is_owed(app: App, session: Session) -> bool:
    notes = app.notes.with_status(session.id, "unconfirmed", "armed")
    return any(note.route == "stop_reply" and note.wire is not None for note in notes)
