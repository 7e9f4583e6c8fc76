"""Commands for the sessions that need the user."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

import click

from thenq.cli import client
from thenq.cli.command import FreeText, Group, text_from
from thenq.cli.delivery.sending import as_called, report_outcome
from thenq.cli.output import emit, table
from thenq.cli.store import session_id_of
from thenq.core.attention.needs import need_of, words_of
from thenq.core.notes.note import summary_of
from thenq.core.sessions.session import Session
from thenq.core.text import one_line, printable
from thenq.core.time_format import span
from thenq.services.app import App
from thenq.services.attention import answers
from thenq.services.views import session_views
from thenq.store import catalog

commands = Group()
target_argument = click.argument("target", metavar="T")
request_option = click.option(
    "--request", "request_id", metavar="ID", help="Only this request, as `waiting --json` names it."
)


@commands.command()
def waiting(app: App, as_json: bool) -> None:
    """List the sessions that need you, most urgent first."""
    client.ensure_running()
    client.refresh()
    views = session_views.waiting(app)
    emit(views, as_json, lambda: table(_waiting_rows(app, views)))


@commands.command("go-on")
@target_argument
def go_on(app: App, target: str, as_json: bool) -> None:
    """Move a stalled queue, by the action that `waiting` names."""
    done = client.post(f"/api/sessions/{_session(app, target).id}/go-on", as_called(app))
    emit(done, as_json, lambda: [catalog.english(f"go_on.{done['action']}")])


@commands.command(cls=FreeText)
@target_argument
@click.argument("text", nargs=-1, required=True)
@request_option
def reply(app: App, target: str, text: tuple[str, ...], request_id: str | None, as_json: bool) -> None:
    """Answer a question. For a multiple-choice one, give a label, a number or other words: one argument a question."""
    session = _session(app, target)
    if request_id is not None or (session.request is not None and session.request.choices):
        request = answers.open_request(session, request_id)
        picks = answers.picks_from(request.choices, [text_from(text)] if text == ("-",) else text)
        return _decide(session, request.id, f"answered {', '.join(picks)}", as_json, allow=True, picks=picks)
    body = {"text": text_from(text), "question": session.outcome.question, "wait": True, **as_called(app)}
    note = client.post(f"/api/sessions/{session.id}/reply", body)
    if not as_json:
        click.echo(printable(f"In reply to: {session.outcome.question}"))
    return report_outcome(app, note | {"question": session.outcome.question}, as_json)


@commands.command()
@target_argument
@request_option
def approve(app: App, target: str, request_id: str | None, as_json: bool) -> None:
    """Allow what a session asks permission for, and print what that was."""
    _decide(_session(app, target), request_id, "approved", as_json, allow=True)


@commands.command(cls=FreeText)
@target_argument
@request_option
@click.option("--message", metavar="TEXT", default="", help="What to tell the agent instead.")
def deny(app: App, target: str, request_id: str | None, message: str, as_json: bool) -> None:
    """Refuse it. The agent's turn goes on."""
    _decide(_session(app, target), request_id, "denied", as_json, allow=False, message=message)


def _session(app: App, target: str) -> Session:
    """As it is now, since an answer is for what is on its screen."""
    client.ensure_running()
    client.refresh()
    return app.sessions.get(session_id_of(app, target))


def _waiting_rows(app: App, views: Iterable[session_views.SessionView]) -> Iterator[tuple[str, ...]]:
    for view in views:
        if need := need_of(app.sessions.get(view.id)):
            words = words_of(need, catalog.english)
            words = words if need.doubt else one_line(words, 300) if need.kind == "stalled" else summary_of(words)
            if need.stall is not None:
                words += f" [thenq go-on {view.id}: {catalog.english(f'go_on.{need.stall.action}')}]"
            if view.request and not view.request.answerable:
                words += " (answer in its terminal)"
            yield view.id, view.label, need.kind, span(time.time() - need.since), words


def _decide(session: Session, request_id: str | None, verb: str, as_json: bool, **answer: Any) -> None:
    request = answers.open_request(session, request_id)
    view = client.post(f"/api/sessions/{session.id}/requests/{request.id}", answer)
    emit(view, as_json, lambda: [f"{verb}: {request.tool}: {request.subject}"])
