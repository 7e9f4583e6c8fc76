"""A session as scripts and the page see it. Fields may be added, never renamed or dropped."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from thenq.core.attention import needs
from thenq.core.attention.needs import Kind as NeedKind
from thenq.core.delivery import decision
from thenq.core.ids import NoteId, SessionId
from thenq.core.machines import Place
from thenq.core.notes.attempt import RouteName
from thenq.core.sessions import colors, limits
from thenq.core.sessions.colors import ColorSource
from thenq.core.sessions.gauges import Gauges
from thenq.core.sessions.session import Doubt, Session
from thenq.core.sessions.session import State as SessionState
from thenq.core.sessions.stall import Action, Stall
from thenq.core.sessions.stall import Cause as StallCause
from thenq.core.time_format import iso
from thenq.services.app import App
from thenq.services.delivery import facts
from thenq.services.sessions import naming
from thenq.services.views import markdown, request_views
from thenq.services.views.request_views import RequestView


class LimitView(Struct):
    name: str
    percent: float
    resets_at: str | None


class ChipsView(Struct):
    model: str | None
    effort: str | None
    context_percent: float | None
    context_tokens: int | None
    cost_usd: float | None
    limits: list[LimitView]
    lines_added: int | None
    lines_removed: int | None
    branch: str | None
    worktree: str | None


class StallView(Struct):
    cause: StallCause
    # The same in words.
    reason: str
    # What `go-on` does, and to which note.
    action: Action
    note: NoteId | None
    # That note's first line, or the words of what failed.
    words: str
    since: str


class NeedView(Struct):
    kind: NeedKind
    # Sort by this, then by `since`. 0: blocked. 1: stopped. 2: a finished turn that was not looked at.
    group: int
    since: str
    words: str
    # For `unknown`: why. `words` then say what to do.
    doubt: Doubt | None
    # The queue does not move until the user acts.
    stall: StallView | None


class SessionView(Struct):
    id: SessionId
    agent: str
    agent_name: str
    label: str
    color: str
    state: SessionState
    since: str
    cwd: str
    pid: int | None
    pane: str | None
    conversation: str | None
    auto: bool
    question: str | None
    # How many notes Auto has sent since the user last typed.
    auto_used: int
    # The way a note would go. `inbox` arrives as a peer's message; `stop_reply` works only as a turn ends.
    route: RouteName | None
    hooked: bool
    # The agent's own words for an error or a limit.
    failure: str | None
    color_source: ColorSource
    # The choices for recolouring.
    color_names: dict[str, str]
    chips: ChipsView | None
    need: NeedView | None
    request: RequestView | None
    # While it works: `thinking`, or the phase of its latest `tool`.
    activity: Literal["thinking", "running", "finished", "failed"] | None
    tool: str | None
    # The name of the folder that it was started in.
    project: str
    # The folder of its repository, which all worktrees share. Outside git, its own.
    project_path: Place
    branch: str | None
    in_worktree: bool
    created_at: str
    tty: str | None
    # Its state has changed since the user last looked.
    moved: bool
    # The message that ended on the `question`, as safe HTML.
    question_html: str | None
    # For a row from `thenq report`: the status as it was given. Such a row takes no notes.
    report: str | None
    # When its usage limit ends, if that is known.
    resets_at: str | None
    can_clear: bool
    # False: thenq's support for this agent has never been run against it.
    verified: bool
    # The number of unread results.
    unread: int
    # It changes whenever its results do.
    results_version: str
    # thenq has launched it, and its agent shows no input box yet.
    starting: bool
    # Why its agent did not start.
    start_failure: str | None
    # The same in the user's language.
    start_failure_words: str | None
    preset: str | None
    # It is never offered for a restore.
    disabled: bool
    # The project from whose pool it takes notes, as the path of its main checkout.
    pool: Place | None
    # The message that ended on the `question`, as the agent wrote it.
    question_message: str | None = None
    # The name of the remote that it runs on. Its `id` and its folders, but for `cwd`, then begin with `NAME:`.
    machine: str | None = None
    # Its machine is out of reach, and this is how it stood then.
    stale_since: str | None = None


def of(app: App, source: Session) -> SessionView:
    known = facts.read(app, source, [])
    # A recovery is put on record only a moment after its error.
    need = needs.need_of(source.with_queue(recovers=known.recovers))
    activity = source.turn.activity if source.state == "busy" else None
    counts, reset = app.notes.result_counts(source.id), limits.resets_at(source)
    (color, color_source), closing = naming.color(app, source), source.turn.closing
    return SessionView(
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
        auto=known.auto,
        question=source.outcome.question,
        auto_used=source.queue.auto_used,
        route=decision.route_for(known),
        hooked=source.place.hooked,
        failure=source.outcome.failure,
        color_source=color_source,
        color_names=colors.CHOICES,
        chips=_chips(source) if app.settings.statusline_chips else None,
        need=_need(app, need) if need else None,
        request=request_views.of(source.request) if source.request else None,
        activity=(activity.phase if activity else "thinking") if source.state == "busy" else None,
        tool=activity.tool if activity else None,
        project=naming.folder(source),
        project_path=source.project_folder,
        branch=source.appearance.branch,
        in_worktree=source.appearance.worktree is not None,
        created_at=iso(source.created_at),
        tty=source.place.tty and source.place.tty.removeprefix("/dev/"),
        moved=source.has_had_a_turn and source.since > source.seen_at,
        question_html=markdown.as_html(closing) if source.state == "asking" and closing else None,
        report=source.report,
        resets_at=iso(reset) if reset else None,
        can_clear=source.can_clear,
        verified=not source.support.unverified,
        unread=counts[0],
        results_version=str((*counts, source.queue.reviewed_at)),
        starting=source.starting,
        start_failure=source.exit.start_failure,
        start_failure_words=source.exit.start_failure and app.error_text(source.exit.start_failure),
        preset=source.place.launch.preset if source.place.launch else None,
        disabled=source.disabled,
        pool=source.queue.pool,
        question_message=closing if source.state == "asking" else None,
    )


def shown(app: App) -> list[SessionView]:
    return [of(app, each) for each in app.sessions.shown()]


def waiting(app: App) -> list[SessionView]:
    """Most urgent first."""
    ranked = [(need.rank, each.id, each) for each in app.sessions.shown() if (need := needs.need_of(each))]
    return [view for *_, each in sorted(ranked) if (view := of(app, each)).need]


def _need(app: App, need: needs.Need) -> NeedView:
    words = needs.words_of(need, app.text, app.error_text)[:2000]
    stall = _stall(app, need.stall) if need.stall else None
    return NeedView(need.kind, need.rank[0], iso(need.since), words, need.doubt, stall)


def _stall(app: App, stall: Stall) -> StallView:
    reason = app.text(stall.words_key)
    words = app.error_text(stall.words) if stall.cause == "start_failed" else stall.words
    return StallView(stall.cause, reason, stall.action, stall.note, words[:2000], iso(stall.since))


def _chips(source: Session) -> ChipsView | None:
    if source.gauges is None and source.appearance.branch is None:
        return None
    gauges = source.gauges or Gauges()
    allowances = [
        LimitView(each.name, each.percent, iso(each.resets_at) if each.resets_at else None) for each in gauges.limits
    ]
    fields: dict[str, Any] = {**msgspec.structs.asdict(gauges), "limits": allowances}
    return ChipsView(**fields, branch=source.appearance.branch, worktree=source.appearance.worktree)
