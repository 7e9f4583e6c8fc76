"""Routes that send notes, switch Auto and the pause, and show what was decided."""

from msgspec import Struct

from thenq.core.holds import Hold
from thenq.core.ids import NoteId, SessionId
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Sender
from thenq.server.routes.notes import Listing
from thenq.server.site import Routes
from thenq.services.app import App
from thenq.services.delivery import checks, pool_members, send
from thenq.services.notes import queue
from thenq.services.views import log_views, note_views, session_views
from thenq.services.views.note_views import NoteView
from thenq.services.views.session_views import SessionView

routes = Routes("delivery")


class Called(Struct, kw_only=True):
    # The session whose agent is calling. None for the user.
    caller: SessionId | None = None

    @property
    def sender(self) -> Sender:
        return "user" if self.caller is None else "agent"


class Sending(Called, forbid_unknown_fields=True):
    force: bool = False
    only: Hold | None = None
    now: bool = False
    wait: bool = False
    overrides: bool = True


class Switch(Struct):
    on: bool


@routes.post("/notes/<note_id>/<any(send, resend):action>")
def arm(app: App, note_id: NoteId, action: str, body: Sending) -> NoteView:
    again = action == "resend"
    note = send.arm(
        app,
        note_id,
        force=body.force,
        now=body.now,
        only=body.only,
        again=again,
        overrides=body.overrides,
        by=body.sender,
    )
    return armed_view(app, note, wait=body.wait)


@routes.post("/notes/<note_id>/disarm")
def disarm(app: App, note_id: NoteId) -> NoteView:
    return note_views.of(app, queue.disarm(app, note_id))


@routes.post("/notes/<note_id>/check")
def check_again(app: App, note_id: NoteId) -> NoteView:
    return note_views.of(app, checks.run_again(app, note_id))


@routes.post("/notes/<note_id>/send-output")
def send_output(app: App, note_id: NoteId, body: Called) -> NoteView:
    return note_views.of(app, send.arm(app, checks.report_failure(app, note_id, body.caller).id, by=body.sender))


@routes.post("/sessions/<session_id>/auto")
def auto(app: App, session_id: SessionId, body: Switch) -> None:
    app.choices.set_auto(app.sessions.get(session_id).first_cwd, body.on)


@routes.post("/sessions/<session_id>/pool")
def join_pool(app: App, session_id: SessionId) -> SessionView:
    return session_views.of(app, pool_members.join(app, session_id))


@routes.delete("/sessions/<session_id>/pool")
def leave_pool(app: App, session_id: SessionId) -> SessionView:
    return session_views.of(app, pool_members.leave(app, session_id))


@routes.post("/pause")
def pause(app: App, body: Switch) -> None:
    app.choices.set_paused(body.on)


@routes.get("/log")
def log(app: App, query: Listing) -> object:
    return log_views.latest(app, query.limit, query.session)


def armed_view(app: App, note: Note, *, wait: bool) -> note_views.NoteView:
    """With `wait`, the note as it is once it has gone or is held."""
    return send.await_outcome(app, note.id, note_views.of) if wait else note_views.of(app, note)
