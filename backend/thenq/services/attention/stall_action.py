"""The one action that moves a stalled queue."""

from thenq.core.errors import StaleError, ThenqError
from thenq.core.holds import Hold
from thenq.core.ids import NoteId, SessionId
from thenq.core.sessions.stall import Cause, Stall
from thenq.services.app import App
from thenq.services.attention import stalls, terminal
from thenq.services.delivery import checks, send
from thenq.services.notes import queue
from thenq.services.projects.launch import session_restore
from thenq.services.sessions import poll

_FORCED: dict[Cause, Hold] = {
    "after_deleted": "after",
    "after_ideabox": "after",
    "no_clear": "no_clear",
    "clearing": "clearing",
}


def go_on(app: App, session_id: SessionId, since: float | None = None) -> Stall:
    """With `since`, only for the stall that began then: the one that the user was shown."""
    session = poll.refresh(app, app.sessions.get(session_id))
    stall, shown = stalls.current(app, session), session.queue.stall
    is_shown = shown and stall and shown.cause == stall.cause and (since is None or abs(shown.since - since) < 0.002)
    if stall is None or not is_shown:
        raise StaleError("This session's queue has not stalled." if since is None else "That has changed meanwhile.")
    note = stall.note or NoteId("")
    match stall.action:
        case "renew":
            with app.database.transaction():
                app.sessions.save(app.sessions.get(session_id).with_queue(auto_used=0))
        case "send":
            send.arm(app, note, force=stall.cause in _FORCED, only=_FORCED.get(stall.cause))
        case "resend":
            send.arm(app, note, again=True)
        case "send_output":
            send.arm(app, checks.report_failure(app, note).id)
        case "accept":
            queue.close(app, note)
        case "restart":
            if failures := [each.failure for each in session_restore.restore(app, [session_id]) if each.failure]:
                raise ThenqError(failures[0])
        case "shelve":
            queue.move_all(app, session_id, None)
        case "close":
            queue.close_tab(app, session_id)
        case "terminal":
            terminal.open_terminal(app, session_id)
        case "open" if app.window is not None:
            app.window.show(session_id)
        case "open":
            raise ThenqError(f"Save or drop the edit in the page, or replace the text: thenq edit {note} TEXT")
    return stall
