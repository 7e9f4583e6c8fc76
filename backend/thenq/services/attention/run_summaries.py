"""Summing up a run that has ended: one session's, or that of a pool's members together."""

from pathlib import PurePath

from msgspec import Struct

from thenq.core.attention import runs
from thenq.core.attention.runs import Summary
from thenq.core.ids import SessionId, pool_tab
from thenq.core.notes.note import WAITING
from thenq.core.sessions.session import Run, Session
from thenq.services.app import App
from thenq.services.delivery import pool_members
from thenq.services.sessions import naming

_MOST_NOTES = 10_000


class Ending(Struct, frozen=True):
    # The session's or the pool's.
    name: str
    summary: Summary | None
    # Another member of the pool is still at work, or ended later, and tells of it all.
    is_left_to_another: bool = False


def of(app: App, session: Session) -> Ending:
    name, run, root = naming.label(app, session), runs.just_ended(session), session.queue.pool
    if run is None:
        return Ending(name, None)
    shared = runs.sharing(run, pool_members.of(app, pool_tab(root))) if root and run.is_shared else {}
    if root is None or not shared:
        return Ending(name, _summary(app, {session.id: run}))
    ends = [(each.ended_at or float("inf"), member) for member, each in shared.items()]
    if max(ends)[1] != session.id:
        return Ending(name, None, is_left_to_another=True)
    return Ending(PurePath(root).name or root, _summary(app, shared, pool_tab(root)))


def _summary(app: App, by_session: dict[SessionId, Run], *other_tabs: SessionId) -> Summary | None:
    began_at = min(run.began_at for run in by_session.values())
    found = (note for tab in by_session for note in app.notes.results(_MOST_NOTES, tab))
    results = [note for note in found if (note.ended_at or 0) >= began_at and note.plan is None]
    statuses = (*WAITING, "unconfirmed", "running")
    return runs.summary_of(
        results, sum(len(app.notes.with_status(tab, *statuses)) for tab in (*by_session, *other_tabs))
    )
