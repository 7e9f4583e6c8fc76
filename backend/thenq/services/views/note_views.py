"""A note as scripts and the page see it. Fields may be added, never renamed or dropped."""

import time
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from thenq.core.delivery import decision
from thenq.core.holds import Hold
from thenq.core.ids import IDEABOX, NoteId, PlanId, SessionId, plan_tab, pool_tab
from thenq.core.machines import Place
from thenq.core.notes import lifecycle
from thenq.core.notes.attempt import RECEIPT_SECONDS, Cause, Outcome, RouteName
from thenq.core.notes.conditions import CheckState
from thenq.core.notes.note import Note, Status, summary_of
from thenq.core.notes.titles import title_of
from thenq.core.notes.verification import Verdict
from thenq.core.time_format import iso
from thenq.services.app import App
from thenq.services.delivery import facts
from thenq.services.review import remarks
from thenq.services.sessions import naming
from thenq.services.views import change_views, markdown
from thenq.services.views.change_views import ChangeView, VerificationView
from thenq.store import shared_tabs


class AwaitedView(Struct):
    summary: str
    status: Status
    session: SessionId | None


class ChangedFileView(Struct):
    path: str
    deleted: bool


class AttemptView(Struct):
    number: int
    # `running` and `unconfirmed` may still change, if this is the latest.
    outcome: Outcome | Literal["running"]
    cause: Cause | None
    session: SessionId | None
    route: RouteName | None
    sent_at: str | None
    ended_at: str | None
    # The closing message, or the words of the error or of the hook that refused it.
    result: str | None
    # What was sent, if the note has been edited since.
    text: str | None
    # It gave the agent the output of a verify command that failed, which `text` then has.
    retry: bool


class NoteView(Struct):
    id: NoteId
    text: str
    session: SessionId | None
    status: Status
    # Why it is not going now.
    hold: Hold | None
    starred: bool
    created_at: str
    sent_at: str | None
    # The agent's closing message.
    result: str | None
    closed_at: str | None
    # Its status before it was closed.
    closed_from: Status | None
    project: str | None
    # The session that added it. None for the user.
    author: SessionId | None
    # The project whose pool it was added to, as the path of its main checkout.
    pool: Place | None
    # The plan whose item it is.
    plan: PlanId | None
    command: bool
    # It has an edit that is neither saved nor dropped.
    editing: bool
    # No page has that edit open.
    edit_left: bool
    route: RouteName | None
    # The text was pasted and still waits in the agent's input box.
    in_box: bool
    # The lines, or the images' paths, that did not reach the agent.
    missing: str | None
    # The sentence of the result that offers more work.
    offer: str | None
    reply: bool
    # The hold, or a more exact word for it, such as `check_failed`. The catalog has `hold.` and this as a key.
    hold_detail: str | None
    # The condition for which it lets later notes pass, in the words of `hold_detail`.
    waits_for: str | None
    parked: bool
    at: str | None
    after: NoteId | None
    awaited: AwaitedView | None
    fresh: bool
    check: str | None
    # Of its last run.
    check_state: CheckState | None
    check_output: str | None
    # When its turn ended.
    ended_at: str | None
    # Seconds from its sending to that end.
    duration: float | None
    unread: bool
    # Changed during its turn. A long list is cut off, and `file_count` is not.
    files: list[ChangedFileView]
    file_count: int
    # Oldest first.
    attempts: list[AttemptView]
    # It is `done` on the user's word, and not by the end of its own turn.
    marked_done: bool
    # Its own verify command, in place of the project's.
    verify: str | None
    # What its verify command said of its work. None until it is done, and with no such command.
    verdict: Verdict | None
    verification: VerificationView | None
    # None outside a git checkout.
    change: ChangeView | None
    # What a reviewer should know, in words: why there is no diff, or that other work may be in it.
    warnings: list[str]
    # The remote that owns it. None for one that is kept here for a remote's session.
    machine: str | None = None
    # It is kept here, and its remote may have it already. It cannot be changed until that has answered.
    in_transfer: bool = False
    # Only in searches and lists of results.
    session_label: str | None = None
    result_html: str | None = None


def of(app: App, source: Note) -> NoteView:
    return _view(app, source, *facts.holds_of(app, source))


def open_notes(app: App, tab: SessionId | None = None) -> list[NoteView]:
    """In queue order. With no tab: the sessions' first, then the ideabox."""
    if tab is None:
        tabs = [*(session.id for session in app.sessions.shown()), IDEABOX]
        return [view for each in tabs for view in open_notes(app, each)]
    notes = app.notes.open(tab)
    holds = facts.holds_in(app, tab, notes) if notes else {}
    return [_view(app, each, *holds.get(each.id, (None, None))) for each in notes]


def shared_notes(app: App) -> list[NoteView]:
    """Those that wait in pools and plans."""
    return [view for tab in shared_tabs.with_open_notes(app.database) for view in open_notes(app, tab)]


def tab_of(view: NoteView) -> SessionId:
    return view.session or (plan_tab(view.plan) if view.plan else pool_tab(view.pool) if view.pool else IDEABOX)


def history(app: App, limit: int, tab: SessionId | None = None) -> list[NoteView]:
    return [_view(app, each, None) for each in app.notes.closed(limit, tab)]


def every_note(app: App) -> Iterator[NoteView]:
    holds = cache(lambda tab: facts.holds_in(app, tab, app.notes.open(tab)))
    label = cache(lambda tab: naming.tab_label(app, tab))
    for each in app.notes.every():
        view = _view(app, each, *holds(each.tab).get(each.id, (None, None)))
        view.session_label = label(each.tab)
        yield view


def search(app: App, words: str, limit: int) -> list[NoteView]:
    return results(app, app.notes.matching(words.casefold().split(), limit))


def results(app: App, notes: Sequence[Note]) -> list[NoteView]:
    return [
        replace(view, result_html=view.result and markdown.as_html(view.result))
        for view in with_session_labels(app, notes)
    ]


def with_session_labels(app: App, found: Sequence[Note]) -> list[NoteView]:
    labels = {tab: naming.tab_label(app, tab) for tab in {each.tab for each in found}}
    return [replace(_view(app, each, None), session_label=labels[each.tab]) for each in found]


def _view(app: App, source: Note, hold: Hold | None, waits_for: Hold | None = None) -> NoteView:
    wanted, run, awaited = source.conditions, source.check_run, facts.awaited(app, source)
    awaited_status = facts.as_awaited(app, awaited) if awaited else None
    return NoteView(
        id=source.id,
        text=source.text,
        session=source.session,
        status=_status(source),
        hold=hold,
        starred=source.starred,
        created_at=iso(source.created_at),
        sent_at=iso(source.sent_at) if source.sent_at else None,
        result=source.result,
        closed_at=iso(source.closed_at) if source.closed_at else None,
        closed_from="running" if source.closed_from == "verifying" else source.closed_from,
        project=source.project,
        author=source.author,
        pool=source.pool,
        plan=source.plan,
        command=source.command,
        editing=source.editing,
        edit_left=source.edit_left,
        route=source.route,
        in_box=source.in_box and source.status == "unconfirmed",
        missing=source.missing,
        offer=source.offer,
        reply=source.answers is not None,
        hold_detail=decision.hold_detail(source, hold, awaited_status),
        waits_for=decision.hold_detail(source, waits_for, awaited_status),
        parked=wanted.parked,
        at=iso(wanted.at) if wanted.at else None,
        after=wanted.after,
        awaited=_awaited(app, awaited) if awaited else None,
        fresh=wanted.fresh,
        check=wanted.check,
        check_state=run.state if run else None,
        check_output=run.output if run else None,
        ended_at=iso(source.ended_at) if source.ended_at else None,
        duration=round(max(source.ended_at - source.began_at, 0), 1) if source.ended_at and source.began_at else None,
        unread=source.unread,
        files=[ChangedFileView(each.path, each.deleted) for each in source.files],
        file_count=source.file_count,
        attempts=_attempts(source),
        marked_done=source.status == "done" and not lifecycle.has_finished(source),
        verify=wanted.verify or None,
        verdict=source.verdict,
        verification=change_views.verification(source),
        change=change_views.change(source),
        warnings=remarks.warnings(source, app.text),
        in_transfer=source.in_transfer,
    )


def _awaited(app: App, note: Note) -> AwaitedView:
    return AwaitedView(summary_of(title_of(note.text, app.text("note.image"))), note.shown_status, note.session)


def _status(source: Note) -> Status:
    """A note stays `running` through its retries, unless one gets no receipt."""
    is_on_its_way = not source.in_box and time.time() - (source.sent_at or 0) < RECEIPT_SECONDS
    return "running" if source.status == "unconfirmed" and source.retry and is_on_its_way else source.shown_status


def _attempts(source: Note) -> list[AttemptView]:
    return [
        AttemptView(
            number=each.number,
            outcome="running" if source.status == "running" and each.number == source.attempts else each.outcome,
            cause=each.cause,
            session=each.session,
            route=each.route,
            sent_at=iso(each.sent_at) if each.sent_at else None,
            ended_at=iso(each.ended_at) if each.ended_at else None,
            result=each.result,
            text=None if each.text == source.text else each.text,
            retry=each.is_retry,
        )
        for each in lifecycle.attempts_of(source)
    ]
