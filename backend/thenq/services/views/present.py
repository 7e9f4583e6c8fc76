"""Stored objects as scripts and the page see them."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import msgspec

from thenq.core.attention import needs
from thenq.core.delivery import decision
from thenq.core.holds import Hold
from thenq.core.ids import IDEABOX, SessionId
from thenq.core.notes import lifecycle
from thenq.core.notes.note import Note
from thenq.core.sessions import colors, limits
from thenq.core.sessions.gauges import Gauges
from thenq.core.sessions.request import Request
from thenq.core.sessions.session import Session
from thenq.core.sessions.stall import Stall
from thenq.core.time_format import iso
from thenq.services.app import App
from thenq.services.delivery import facts as situation
from thenq.services.sessions import naming
from thenq.services.views import markdown
from thenq.services.views import objects as views
from thenq.store.log import Entry


def state(app: App) -> views.State:
    # Not at the top: it loads every agent's module, which commands that list notes do not need.
    from thenq.services.sessions import restorable

    settings = msgspec.to_builtins(app.settings)
    last_used, paused = app.choices.recall("last_used"), app.choices.is_paused()
    return views.State(
        sessions(app),
        open_notes(app),
        settings,
        app.problems,
        last_used,
        paused,
        restorable=len(restorable.offered(app)),
    )


def sessions(app: App) -> list[views.Session]:
    return [session(app, each) for each in app.sessions.shown()]


def session(app: App, source: Session) -> views.Session:
    facts = situation.of(app, source, [])
    need, activity = needs.need_of(source), source.turn.activity if source.state == "busy" else None
    counts, reset = app.notes.result_counts(source.id), limits.resets_at(source)
    color, color_source = naming.color(app, source)
    return views.Session(
        id=source.id,
        agent=source.agent if source.report is None else source.agent_name,
        agent_name=source.agent_name,
        label=naming.label(app, source),
        color=color,
        state=source.state,
        since=iso(source.since),
        cwd=source.cwd,
        pid=source.place.process.pid if source.place.process and not source.ended else None,
        pane=source.place.pane.id if source.place.pane and not source.ended else None,
        conversation=source.conversation.id,
        auto=facts.auto,
        question=source.outcome.question,
        auto_used=source.queue.auto_used,
        route=decision.route_for(facts),
        hooked=source.place.hooked,
        failure=source.outcome.failure,
        color_source=color_source,
        color_names=colors.CHOICES,
        chips=_chips(source) if app.settings.statusline_chips else None,
        need=_need(app, need) if need else None,
        request=request(source.request) if source.request else None,
        activity=(activity.phase if activity else "thinking") if source.state == "busy" else None,
        tool=activity.tool if activity else None,
        project=naming.folder(source),
        tty=source.place.tty and source.place.tty.removeprefix("/dev/"),
        moved=source.has_had_a_turn and source.since > source.seen_at,
        question_html=markdown.as_html(source.turn.closing)
        if source.state == "asking" and source.turn.closing
        else None,
        report=source.report,
        resets_at=iso(reset) if reset else None,
        can_clear=source.can_clear,
        verified=not source.support.unverified,
        unread=counts[0],
        results_version=str(counts),
        starting=source.starting,
        start_failure=source.exit.start_failure,
        preset=source.place.launch.preset if source.place.launch else None,
        disabled=source.disabled,
    )


def waiting(app: App) -> list[views.Session]:
    """Most urgent first."""
    ranked = [(need.rank, each.id, each) for each in app.sessions.shown() if (need := needs.need_of(each))]
    return [session(app, each) for *_, each in sorted(ranked)]


def _need(app: App, need: needs.Need) -> views.Need:
    words, stall = needs.words_of(need, app.text)[:2000], _stall(app, need.stall) if need.stall else None
    return views.Need(need.kind, need.rank[0], iso(need.since), words, need.doubt, stall)


def _stall(app: App, stall: Stall) -> views.Stall:
    reason = app.text(stall.words_key)
    return views.Stall(stall.cause, reason, stall.action, stall.note, stall.words[:2000], iso(stall.since))


def request(source: Request) -> views.Request:
    html = markdown.as_html(source.detail) if source.format == "markdown" else None
    return msgspec.convert(msgspec.to_builtins(source) | {"html": html}, views.Request)


def _chips(source: Session) -> views.Chips | None:
    if source.gauges is None and source.appearance.branch is None:
        return None
    gauges = source.gauges or Gauges()
    allowances = [
        views.Limit(each.name, each.percent, iso(each.resets_at) if each.resets_at else None) for each in gauges.limits
    ]
    fields: dict[str, Any] = {**msgspec.structs.asdict(gauges), "limits": allowances}
    return views.Chips(**fields, branch=source.appearance.branch, worktree=source.appearance.worktree)


def open_notes(app: App, tab: SessionId | None = None) -> list[views.Note]:
    """In queue order. All tabs: the sessions' first, then the ideabox."""
    if tab is None:
        return [
            view for each in [*(shown.id for shown in app.sessions.shown()), IDEABOX] for view in open_notes(app, each)
        ]
    notes = app.notes.open(tab)
    holds = _holds(app, tab, notes) if notes else {}
    return [_note(app, each, *holds.get(each.id, (None, None))) for each in notes]


def note(app: App, source: Note) -> views.Note:
    if source.status not in ("queued", "armed") or source.session is None:
        return _note(app, source, None)
    facts = situation.of(app, app.sessions.get(source.session))
    notes = [*(each for each in facts.notes if each.id != source.id), source]
    return _note(app, source, *_holds(app, source.tab, sorted(notes, key=lambda each: each.position))[source.id])


def history(app: App, limit: int, tab: SessionId | None = None) -> list[views.Note]:
    return [_note(app, each, None) for each in app.notes.closed(limit, tab)]


def every_note(app: App) -> Iterator[views.Note]:
    holds = cache(lambda tab: _holds(app, tab, app.notes.open(tab)))
    label = cache(lambda session_id: naming.labels_of(app, {session_id})[session_id])
    for each in app.notes.every():
        view = _note(app, each, *holds(each.tab).get(each.id, (None, None)))
        view.session_label = label(each.session)
        yield view


def search(app: App, words: str, limit: int) -> list[views.Note]:
    return labelled(app, app.notes.matching(words.casefold().split(), limit))


def results(app: App, notes: Sequence[Note]) -> list[views.Note]:
    return [
        msgspec.structs.replace(view, result_html=view.result and markdown.as_html(view.result))
        for view in labelled(app, notes)
    ]


def labelled(app: App, found: Sequence[Note]) -> list[views.Note]:
    labels = naming.labels_of(app, {each.session for each in found})
    return [msgspec.structs.replace(_note(app, each, None), session_label=labels[each.session]) for each in found]


def log(app: App, limit: int, session_id: SessionId | None = None) -> list[views.LogEntry]:
    entries = app.log.latest(limit, session_id)
    labels = naming.labels_of(app, {entry.session for entry in entries})
    return [
        views.LogEntry(iso(entry.at), entry.session, labels.get(entry.session), *entry[2:], _message(app, entry))
        for entry in entries
    ]


def _holds(app: App, tab: SessionId, notes: Sequence[Note]) -> dict[str, tuple[Hold | None, Hold | None]]:
    """Each waiting note's hold, and the condition for which it lets others pass."""
    if tab == IDEABOX:
        return {}
    facts = situation.of(app, app.sessions.get(tab), notes)
    holds = decision.holds_by_note(facts)
    return {each.id: (holds[each.id], decision.waits_for(facts, each)) for each in notes if each.id in holds}


def _note(app: App, source: Note, hold: Hold | None, waits_for: Hold | None = None) -> views.Note:
    wanted, run, awaited = source.conditions, source.check_run, situation.awaited(app, source)
    standing = decision.as_awaited(awaited) if awaited else None
    return views.Note(
        id=source.id,
        text=source.text,
        session=source.session,
        status=source.status,
        hold=hold,
        starred=source.starred,
        created_at=iso(source.created_at),
        sent_at=iso(source.sent_at) if source.sent_at else None,
        result=source.result,
        closed_at=iso(source.closed_at) if source.closed_at else None,
        closed_from=source.closed_from,
        project=source.project,
        command=source.command,
        editing=source.editing,
        edit_left=source.edit_left,
        route=source.route,
        in_box=source.in_box and source.status == "unconfirmed",
        missing=source.missing,
        offer=source.offer,
        reply=source.answers is not None,
        hold_detail=decision.hold_detail(source, hold, standing),
        waits_for=decision.hold_detail(source, waits_for, standing),
        parked=wanted.parked,
        at=iso(wanted.at) if wanted.at else None,
        after=wanted.after,
        awaited=views.Awaited(awaited.summary, awaited.status, awaited.session) if awaited else None,
        fresh=wanted.fresh,
        check=wanted.check,
        check_state=run.state if run else None,
        check_output=run.output if run else None,
        ended_at=iso(source.ended_at) if source.ended_at else None,
        duration=round(max(source.ended_at - source.sent_at, 0), 1) if source.ended_at and source.sent_at else None,
        unread=source.unread,
        files=[views.ChangedFile(each.path, each.deleted) for each in source.files],
        file_count=source.file_count,
        attempts=_attempts(source),
        marked_done=source.status == "done" and not lifecycle.has_finished(source),
    )


def _attempts(source: Note) -> list[views.Attempt]:
    return [
        views.Attempt(
            number=each.number,
            outcome="running" if source.status == "running" and each.number == source.attempts else each.outcome,
            cause=each.cause,
            session=each.session,
            route=each.route,
            sent_at=iso(each.sent_at) if each.sent_at else None,
            ended_at=iso(each.ended_at) if each.ended_at else None,
            result=each.result,
            text=None if each.text == source.text else each.text,
        )
        for each in lifecycle.attempts_of(source)
    ]


def _message(app: App, entry: Entry) -> str:
    if entry.note is None:
        # A verifier's decision, whose reason is in its own words.
        return app.text(f"log.{entry.kind}", reason=entry.reason or "").strip()
    table = "hold" if entry.kind == "held" else "route"
    return app.text(f"log.{entry.kind}", reason=entry.reason and app.text(f"{table}.{entry.reason}"))
