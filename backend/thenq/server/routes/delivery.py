"""Routes for a queue that runs unattended: conditions, results and the pause."""

import time
from typing import Annotated

from flask import Blueprint, Response
from msgspec import Meta, Struct

from thenq.core import times
from thenq.core.ids import NoteId, SessionId
from thenq.core.time_format import iso
from thenq.server.site import answer, body, query, the_app
from thenq.services.delivery import checks, send
from thenq.services.notes import queue, results
from thenq.services.notes.conditions import Wanted
from thenq.services.views import note_views

routes = Blueprint("conditions", __name__, url_prefix="/api")


class When(Struct):
    at: str


class Listing(Struct):
    session: SessionId | None = None
    unread: bool = False
    limit: Annotated[int, Meta(ge=0, le=1000)] = 50


class Read(Struct):
    notes: Annotated[list[NoteId], Meta(max_length=10_000)] = []
    # All of this session's, or with "*" of every session's.
    session: SessionId | None = None


class Pause(Struct):
    on: bool


@routes.put("/notes/<note_id>/conditions")
def set_conditions(note_id: NoteId) -> Response:
    app = the_app()
    return answer(note_views.of(app, queue.set_conditions(app, note_id, body(Wanted).read())))


@routes.get("/when")
def when() -> Response:
    return answer({"at": iso(times.parse(query(When).at, time.time()))})


@routes.post("/notes/<note_id>/check")
def check_again(note_id: NoteId) -> Response:
    app = the_app()
    return answer(note_views.of(app, checks.run_again(app, note_id)))


@routes.post("/notes/<note_id>/send-output")
def send_output(note_id: NoteId) -> Response:
    app = the_app()
    return answer(note_views.of(app, send.arm(app, checks.report_failure(app, note_id).id)))


@routes.get("/results")
def list_results() -> Response:
    app, asked = the_app(), query(Listing)
    return answer(note_views.results(app, results.latest(app, asked.limit, asked.session, only_unread=asked.unread)))


@routes.post("/results/read")
def mark_read() -> Response:
    app, read = the_app(), body(Read)
    whole = app.notes.unread(None if read.session == "*" else read.session) if read.session else []
    results.mark_read(app, [*read.notes, *(note.id for note in whole)])
    return answer()


@routes.post("/pause")
def pause() -> Response:
    the_app().choices.set_paused(body(Pause).on)
    return answer()
