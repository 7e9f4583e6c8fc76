"""Which session a command runs under. Text that it gives is an agent's, and not the user's."""

import os
import sys

from msgspec.structs import replace

from thenq.core.ids import NoteId, SessionId
from thenq.core.machines import AGENT_ELSEWHERE
from thenq.services.app import App
from thenq.system.process import ancestry

# Set for a command that an agent on the user's machine has had run here.
CALLED_FROM_ELSEWHERE = "THENQ_AGENT_ELSEWHERE"


def calling_session(app: App) -> SessionId | None:
    """Only for a command's own process: the app's ancestors say nothing about a request."""
    found = (app.sessions.of_process(process) for process in ancestry.walk(os.getppid(), _status))
    otherwise = AGENT_ELSEWHERE if CALLED_FROM_ELSEWHERE in os.environ else None
    return next((session.id for session in found if session is not None and not session.ended), otherwise)


def sign(app: App, note_id: NoteId | None) -> None:
    """For a note that the app has added at this command's request."""
    if note_id is not None and (author := calling_session(app)) is not None:
        with app.database.transaction():
            app.notes.save(replace(app.notes.get(note_id), author=author))


def _status(pid: int) -> ancestry.Status | None:
    if sys.platform == "linux":
        return ancestry.linux_status(pid)
    from thenq.system.process import processes

    return processes.status(pid)
