"""Keeping each session's stall on record, so that every list and alert reads the same one."""

import time

from msgspec.structs import replace

from thenq.core.attention import stalls
from thenq.core.sessions.session import Session
from thenq.core.sessions.stall import SET_UP_FAULTS, Stall
from thenq.services.app import App
from thenq.services.delivery import facts as situation
from thenq.services.listener import Follower

# Nothing tells when a folder is back.
_FOLDER_SECONDS = 2


def current(app: App, session: Session) -> Stall | None:
    """Whether it has lasted or not."""
    facts = situation.of(app, session)
    if session.ended or session.outcome.pause in SET_UP_FAULTS:
        facts = replace(facts, notes=[*facts.notes, *app.notes.with_status(session.id, "cut_short")])
    return stalls.stall_of(facts)


def is_about_to_be_recorded(app: App, session: Session) -> bool:
    stall = current(app, session)
    return stall is not None and not stalls.patience(stall) and not _is_same(stall, session.queue.stall)


class Stalls:
    def __init__(self, app: App) -> None:
        self._app = app
        self._pending: dict[str, Stall] = {}

    def start(self) -> None:
        Follower(self._app, "stalls", self._look).start(each.id for each in self._app.sessions.shown())

    def _look(self, session: Session) -> float | None:
        stall, now = current(self._app, session), time.time()
        earlier = self._pending.pop(session.id, None) or session.queue.stall
        if stall is None:
            self._record(session, None)
            return None
        # A whole turn may have passed between two looks, and then the same cause is news again.
        goes_on = (
            earlier is not None and earlier.cause == stall.cause and not earlier.since < session.turn.ended_at <= now
        )
        stall = replace(stall, since=earlier.since if earlier and goes_on else now)
        is_known = goes_on and earlier is session.queue.stall
        if not is_known and (wait := min(stall.since, now) + stalls.patience(stall) - now) > 0:
            self._pending[session.id] = stall
            self._record(session, None)
            return wait
        self._record(session, stall)
        return _FOLDER_SECONDS if stall.cause == "no_folder" and not session.ended else None

    def _record(self, session: Session, stall: Stall | None) -> None:
        if stall != session.queue.stall:
            with self._app.database.transaction(durable=False):
                self._app.sessions.save(self._app.sessions.get(session.id).with_queue(stall=stall))


def _is_same(found: Stall, recorded: Stall | None) -> bool:
    return recorded is not None and replace(found, since=recorded.since) == recorded
