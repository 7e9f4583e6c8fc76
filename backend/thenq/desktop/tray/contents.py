"""The sessions, notes and plans of every machine, in one form for the tray's menu."""

from dataclasses import dataclass
from datetime import datetime

from thenq.core.attention import needs
from thenq.core.attention.needs import Need
from thenq.core.delivery.decision import waits_for
from thenq.core.ids import IDEABOX, NoteId, SessionId, is_shared_tab, plan_tab
from thenq.core.machines import on_machine
from thenq.core.notes.note import WAITING, Note, Status
from thenq.core.sessions.session import Session, State
from thenq.core.sessions.stall import Stall
from thenq.services.app import App
from thenq.services.delivery import facts
from thenq.services.plans import alerts as plan_alerts
from thenq.services.remotes import alerts as remote_alerts
from thenq.services.remotes.machine import Machine
from thenq.services.remotes.machines import Machines
from thenq.services.sessions import naming
from thenq.services.views.note_views import NoteView
from thenq.services.views.session_views import NeedView, SessionView
from thenq.store import shared_tabs

_WORDS_CHARS = 2000


@dataclass(frozen=True)
class NoteRow:
    id: NoteId
    text: str
    status: Status
    # False while its owner is out of reach, or it is between two owners.
    is_changeable: bool = True


@dataclass(frozen=True)
class SessionRow:
    id: SessionId
    label: str
    state: State
    need: Need | None
    holds_up_notes: bool
    notes: list[NoteRow]
    # What Send next would send.
    next: NoteRow | None
    has_terminal: bool
    # Its machine is out of reach, and this is how it stood then.
    stale_since: float | None = None


@dataclass(frozen=True)
class PlanRow:
    tab: SessionId
    label: str
    stale_since: float | None = None


@dataclass
class Contents:
    sessions: list[SessionRow]
    ideas: list[NoteRow]
    stuck_plans: list[PlanRow]
    # The notes that wait in pools and plans.
    shared_waiting: int
    # The machines' names.
    out_of_reach: list[str]


def read(app: App, machines: Machines) -> Contents:
    found = Contents(
        sessions=[_local_session(app, each) for each in app.sessions.shown()],
        ideas=[_local_note(each) for each in app.notes.open(IDEABOX)],
        stuck_plans=[PlanRow(plan_tab(plan.id), plan.title) for plan in plan_alerts.stuck(app)],
        shared_waiting=shared_tabs.count_waiting(app.database),
        out_of_reach=[],
    )
    for machine in machines.all():
        _add_machine(found, app, machines, machine)
    return found


def _add_machine(found: Contents, app: App, machines: Machines, machine: Machine) -> None:
    mirror, shared = machine.mirror, remote_alerts.last_shared(app, machine.name)
    stale_since = _moment(written) if (written := machine.stale_since) else None
    found.sessions += [_remote_session(each, machines.notes(each.id), stale_since) for each in mirror.sessions.values()]
    found.ideas += [_remote_note(each, stale_since) for each in mirror.notes.get(IDEABOX, ())]
    found.shared_waiting += sum(is_shared_tab(each.tab) for each in app.notes.kept(machine.name))
    if shared is not None:
        stuck = (each for each in shared.plans if each.state == "needs_you")
        found.stuck_plans += [
            PlanRow(plan_tab(it.plan), on_machine(machine.name, it.title), stale_since) for it in stuck
        ]
        found.shared_waiting += shared.waiting
    if machine.tried.is_set() and not machine.is_online:
        found.out_of_reach.append(machine.name)


def _local_session(app: App, session: Session) -> SessionRow:
    notes, need, first = app.notes.open(session.id), needs.need_of(session), None
    if not session.ended:
        known = facts.read(app, session, notes)
        first = next((note for note in known.notes if note.status == "queued" and not waits_for(known, note)), None)
    return SessionRow(
        id=session.id,
        label=naming.label(app, session),
        state=session.state,
        need=need,
        holds_up_notes=need is not None and needs.holds_up_notes(session, need),
        notes=[_local_note(each) for each in notes],
        next=_local_note(first) if first else None,
        has_terminal=not session.ended,
    )


def _local_note(note: Note) -> NoteRow:
    return NoteRow(note.id, note.text, note.shown_status)


def _remote_session(view: SessionView, notes: list[NoteView], stale_since: float | None) -> SessionRow:
    need, live = _need(view.need) if view.need else None, view.state != "ended"
    first = next((note for note in notes if note.status == "queued" and not (note.waits_for or note.parked)), None)
    has_waiting = any(note.status in WAITING for note in notes)
    return SessionRow(
        id=view.id,
        label=on_machine(view.machine or "", view.label),
        state=view.state,
        need=need,
        holds_up_notes=need is not None and (need.stall is not None or (need.doubt is not None and has_waiting)),
        notes=[_remote_note(each, stale_since) for each in notes],
        next=_remote_note(first, stale_since) if first and live else None,
        has_terminal=live and view.pane is not None and stale_since is None,
        stale_since=stale_since,
    )


def _remote_note(view: NoteView, stale_since: float | None) -> NoteRow:
    is_changeable = not view.in_transfer if view.machine is None else stale_since is None
    return NoteRow(view.id, view.text, view.status, is_changeable)


def _need(view: NeedView) -> Need:
    """Back from its view, so that it is put into words like any other."""
    shown, words = view.stall, view.words
    stall = None if shown is None else Stall(shown.cause, shown.action, shown.note, since=_moment(shown.since))
    if shown is not None and view.kind == "stalled":
        words = shown.words
    return Need(view.kind, _moment(view.since), words[:_WORDS_CHARS], view.doubt, stall)


def _moment(written: str) -> float:
    return datetime.fromisoformat(written).timestamp()
