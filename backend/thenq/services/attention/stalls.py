"""Keeping each session's stall and the end of its run on record, so that every list and alert reads the same."""

import time
from functools import partial

from msgspec.structs import replace

from thenq.core.attention import runs, stalls
from thenq.core.sessions.session import Session
from thenq.core.sessions.stall import SET_UP_FAULTS, Stall
from thenq.services.app import App
from thenq.services.delivery import facts
from thenq.services.jobs import ChangeListener

# No change is published when a missing folder is back, so it is checked this often.
_FOLDER_SECONDS = 2


def current(app: App, session: Session) -> Stall | None:
    """The stall that applies now, even if it has not lasted long enough to be recorded."""
    known = facts.read(app, session)
    if session.ended or session.outcome.pause in SET_UP_FAULTS:
        known = replace(known, notes=[*known.notes, *app.notes.with_status(session.id, "cut_short")])
    return stalls.stall_of(known)


def is_about_to_be_recorded(app: App, session: Session) -> bool:
    stall, recorded = current(app, session), session.queue.stall
    is_recorded = stall is not None and recorded is not None and replace(stall, since=recorded.since) == recorded
    return stall is not None and not stalls.delay_before_report(stall) and not is_recorded


def listen(app: App) -> None:
    ChangeListener(app, "stalls", partial(_on_change, app)).start(each.id for each in app.sessions.shown())


def _on_change(app: App, session: Session) -> float | None:
    stall, now = current(app, session), time.time()
    runtime = app.runtimes.of(session.id)
    earlier, runtime.stall = runtime.stall or session.queue.stall, None
    if stall is None:
        _record(app, session, None)
        return None
    # A whole turn may have passed since the last call, and then the same cause is a new stall.
    goes_on = earlier is not None and earlier.cause == stall.cause and not earlier.since < session.turn.ended_at <= now
    stall = replace(stall, since=earlier.since if earlier and goes_on else now)
    is_known = goes_on and earlier is session.queue.stall
    if not is_known and (wait := min(stall.since, now) + stalls.delay_before_report(stall) - now) > 0:
        runtime.stall = stall
        _record(app, session, None)
        return wait
    _record(app, session, stall)
    return _FOLDER_SECONDS if stall.cause == "no_folder" and not session.ended else None


def _record(app: App, session: Session, stall: Stall | None) -> None:
    if _with_record(app, session, stall) != session:
        with app.database.transaction(durable=False):
            app.sessions.save(_with_record(app, app.sessions.get(session.id), stall))


def _with_record(app: App, session: Session, stall: Stall | None) -> Session:
    known = facts.read(app, session)
    return session.with_queue(
        stall=stall,
        awaits_verdict=any(note.awaits_verdict for note in known.notes if note.status in ("armed", "verifying")),
        recovers=known.recovers,
        run=runs.as_of_now(known, time.time()),
    )
