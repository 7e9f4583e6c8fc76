"""Sparing the poll the sessions at which nothing happens."""

import time
from typing import NamedTuple

from thenq.core.ids import SessionId
from thenq.core.sessions import turns
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.sessions import poll, screen_watch
from thenq.system import files
from thenq.system.process import processes

# Longer than the grace that a poll gives an event, and than the span in which two writes may get the same file time.
SETTLE_SECONDS = 2 * turns.GRACE_SECONDS


class Roster:
    """The live sessions, read again only after a change. Any thread may ask."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._changes = 0
        self._read: tuple[int, list[Session]] = (-1, [])
        app.changes.subscribe(self._count)

    def live(self) -> list[Session]:
        changes, read = self._changes, self._read
        if read[0] != changes:
            read = self._read = changes, self._app.sessions.live()
        return read[1]

    def _count(self, _tab: SessionId | None) -> None:
        self._changes += 1


class _Seen(NamedTuple):
    session: Session
    stamps: list[files.Stamp | None]
    since: float
    # The files whose change ends its rest. None while it does not rest.
    waking: list[str] | None = None


class Resting:
    """A session rests once it and all its sources have stayed the same for a while. Deliveries never rely on this."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._seen: dict[str, _Seen] = {}
        self.everyone = False

    def awake(self, sessions: list[Session]) -> list[Session]:
        """Of all the live ones. One that rests costs a read of its process's state, and a `stat` of each source."""
        self._seen = {each.id: seen for each in sessions if (seen := self._seen.get(each.id))}
        awake = [each for each in sessions if not _rests_on(self._seen.get(each.id), each)]
        self.everyone = not awake
        return awake

    def refresh(self, session: Session) -> Session:
        seen = self._seen.pop(session.id, None)
        sources, now = _sources(self._app, session), time.monotonic()
        # Before the poll reads them, so that a write in between is not missed.
        stamps = list(map(files.stamp, sources or ()))
        found = poll.refresh(self._app, session, lazily=True)
        if sources is not None and found == session:
            since = seen.since if seen and (seen.session, seen.stamps) == (session, stamps) else now
            self._seen[session.id] = _Seen(session, stamps, since, sources if now - since > SETTLE_SECONDS else None)
        return found


def _rests_on(seen: _Seen | None, session: Session) -> bool:
    if seen is None or seen.waking is None or session.place.process is None or seen.session != session:
        return False
    running = processes.current(session.place.process)
    is_as_it_was = running is not None and running.stopped == session.suspended
    return is_as_it_was and list(map(files.stamp, seen.waking)) == seen.stamps


def _sources(app: App, session: Session) -> list[str] | None:
    """All files that the poll depends on. None if it depends on more, such as the clock."""
    if session.starting or session.turn.is_open or session.turn.requests or session.place.unplaced_in is not None:
        return None
    if session.queue.obstacle is not None or session.outcome.pause == "limited":
        return None
    sources = app.agents.of(session).report_files(session)
    is_watched = app.agents.is_watched(session) and session.place.pane is not None
    if sources is None or (is_watched and not screen_watch.is_still(session)):
        return None
    return [*sources, *filter(None, [session.conversation.transcript, session.place.tty if is_watched else None])]
