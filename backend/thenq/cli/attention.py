"""Commands for the sessions that need the user."""

import json
from collections.abc import Iterator
from typing import Any

import click

from thenq.cli import client, machines
from thenq.cli.command import FreeText, Group, text_from
from thenq.cli.delivery.sending import as_called, report_outcome
from thenq.cli.output import emit, table
from thenq.cli.store import session_id_of
from thenq.core.machines import machine_of
from thenq.core.notes.note import summary_of
from thenq.core.sessions.session import Session
from thenq.core.text import one_line, printable
from thenq.services.app import App
from thenq.services.attention import answers
from thenq.services.views import request_views, session_views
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
    mirror = machines.mirror(app)
    listed = [(view, view.need) for view in (*session_views.waiting(app), *mirror.sessions) if view.need]
    listed.sort(key=lambda each: (each[1].group, machines.moment_of(each[1].since)))
    emit([view for view, _ in listed], as_json, lambda: _waiting_lines(listed))
    mirror.tell_age()


@commands.command("go-on")
@target_argument
def go_on(app: App, target: str, as_json: bool) -> None:
    """Move a stalled queue, by the action that `waiting` names."""
    client.ensure_running()
    client.refresh()
    if machine := machine_of(session_id := session_id_of(app, target)):
        machines.connect(machine)
    done = client.post(f"/api/sessions/{session_id}/go-on", as_called(app))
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
        return _decide(app, session, request.id, f"answered {', '.join(picks)}", as_json, allow=True, picks=picks)
    body = {"text": text_from(text), "question": session.outcome.question, "wait": True, **as_called(app)}
    note = client.post(f"/api/sessions/{session.id}/reply", body)
    if not as_json:
        click.echo(printable(f"In reply to: {session.outcome.question}"))
    return report_outcome(app, note | {"question": session.outcome.question}, as_json)


@commands.command()
@target_argument
@request_option
@click.option(
    "--always", metavar="N", type=int, help="And take the agent's offer N not to ask again, as `waiting` lists it."
)
def approve(app: App, target: str, request_id: str | None, always: int | None, as_json: bool) -> None:
    """Allow what a session asks permission for, and print what that was."""
    _decide(app, _session(app, target), request_id, "approved", as_json, allow=True, always=always, **as_called(app))


@commands.command(cls=FreeText)
@target_argument
@request_option
@click.option("--message", metavar="TEXT", default="", help="What to tell the agent instead.")
def deny(app: App, target: str, request_id: str | None, message: str, as_json: bool) -> None:
    """Refuse it. The turn goes on, unless the agent ends it at a refusal."""
    _decide(app, _session(app, target), request_id, "denied", as_json, allow=False, message=message)


def _session(app: App, target: str) -> Session:
    """As it is now, since an answer is for what is on its screen."""
    client.ensure_running()
    client.refresh()
    return app.sessions.get(session_id_of(app, target))


def _waiting_lines(listed: list[tuple[session_views.SessionView, session_views.NeedView]]) -> Iterator[str]:
    for (view, _), line in zip(listed, table(_waiting_row(*each) for each in listed), strict=True):
        yield line
        if view.request and view.request.answerable:
            yield from (f"    {each}" for each in _offer_lines(view, view.request))


def _waiting_row(view: session_views.SessionView, need: session_views.NeedView) -> tuple[str, ...]:
    words = need.words
    words = words if need.doubt else one_line(words, 300) if need.kind == "stalled" else summary_of(words)
    if need.stall is not None:
        words += f" [thenq go-on {view.id}: {catalog.english(f'go_on.{need.stall.action}')}]"
    if view.request and not view.request.answerable:
        words += " (answer in its terminal)"
    title = catalog.english(f"alert.{need.kind}", tab=machines.label_of(view)) + machines.age_mark(view)
    return view.id, title, machines.age_of(need.since), words


def _offer_lines(view: session_views.SessionView, request: request_views.RequestView) -> Iterator[str]:
    for choice in request.choices:
        yield "  ".join(f"{number}. {one_line(each.label)}" for number, each in enumerate(choice.options, 1))
    for number, offer in enumerate(request.always, 1):
        yield f"approve --always {number}: {_offer_words(offer, view.agent_name)}"


def _offer_words(offer: request_views.AlwaysView, agent: str) -> str:
    # Quoted, so that a rule of several lines cannot pose as another offer.
    rules = ", ".join(json.dumps(rule, ensure_ascii=False) for rule in offer.rules)
    place = (
        catalog.english("always.saved", file=offer.file)
        if offer.file
        else catalog.english("always.unsaved", agent=agent)
    )
    return f"{catalog.english(f'always.{offer.kind}')} {rules}. {place}"


def _decide(app: App, session: Session, request_id: str | None, verb: str, as_json: bool, **answer: Any) -> None:
    request = answers.open_request(session, request_id)
    view = client.post(f"/api/sessions/{session.id}/requests/{request.id}", answer)
    lines = [f"{verb}: {request.tool}: {request.subject}"]
    if (number := answer.get("always")) is not None:
        lines.append(
            f"always: {_offer_words(request_views.of(request).always[number - 1], app.agents.of(session).name)}"
        )
    emit(view, as_json, lambda: lines)
