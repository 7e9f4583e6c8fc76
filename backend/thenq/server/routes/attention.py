"""Routes for the sessions that need the user, and for answering them."""

from typing import Annotated

from flask import Blueprint, Response
from msgspec import Meta, Struct

from thenq.core.ids import SessionId
from thenq.core.sessions.request import Answer
from thenq.server.site import answer, body, the_app
from thenq.services.attention import answers
from thenq.services.delivery import send
from thenq.services.sessions import transitions
from thenq.services.views import note_views, session_views

routes = Blueprint("answers", __name__, url_prefix="/api")
Words = Annotated[str, Meta(max_length=20_000)]


class Reply(Struct):
    text: str
    question: str | None = None
    wait: bool = False


class Decision(Struct):
    allow: bool
    message: Words = ""
    picks: tuple[Words, ...] = ()


@routes.get("/waiting")
def waiting() -> Response:
    return answer(session_views.waiting(the_app()))


@routes.post("/sessions/<session_id>/seen")
def seen(session_id: SessionId) -> Response:
    transitions.mark_seen(the_app(), session_id)
    return answer()


@routes.post("/sessions/<session_id>/reply")
def reply(session_id: SessionId) -> Response:
    app, given = the_app(), body(Reply)
    note = answers.reply(app, session_id, given.text, given.question)
    return answer(send.outcome(app, note.id, note_views.of) if given.wait else note_views.of(app, note))


@routes.post("/sessions/<session_id>/requests/<request_id>")
def decide(session_id: SessionId, request_id: str) -> Response:
    given = body(Decision)
    decision = Answer(allow=given.allow, message=given.message, picks=given.picks)
    return answer(session_views.request(answers.decide(the_app(), session_id, request_id, decision)))
