"""Polling the live sessions, and skipping the quiet ones. A delivery does not rely on this: it polls for itself."""

import time
from collections.abc import Callable
from functools import partial

from thenq.core.sessions import turns
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.jobs import survived
from thenq.services.runtime import LastPoll
from thenq.services.sessions import checkout_info, poll, screen_watch
from thenq.system import files
from thenq.system.process import processes
from thenq.system.threads import Ticket

# Longer than the grace that a poll gives an event, and than the span in which two writes may get the same file time.
SETTLE_SECONDS = 2 * turns.GRACE_SECONDS
POLL_SECONDS = 0.5
CHECKOUT_SECONDS = 1.5
# While every session is quiet. A note that waits for its time is still looked at within a second.
QUIET_POLL_SECONDS = 0.9
QUIET_CHECKOUT_SECONDS = 6


class Poller:
    """A session is quiet once it and its files have stayed the same for a while. It then costs a `stat` of each."""

    def __init__(self, app: App) -> None:
        self._app, self._all_quiet, self._checkouts_read_at = app, False, 0.0
        self._changes = 0
        self._read: tuple[int, list[Session]] = (-1, [])
        app.changes.subscribe(self._count)

    def interval(self) -> float:
        return QUIET_POLL_SECONDS if self._all_quiet else POLL_SECONDS

    def poll(self, then: Callable[[Session], None]) -> list[Ticket]:
        """A poll that waits for a tmux server runs in that server's lane. `then` gets each polled session."""
        app, live, tickets = self._app, self._live(), []
        for gone in app.runtimes.all().keys() - {each.id for each in live}:
            if (session := app.sessions.find(gone)) is None or session.ended:
                app.runtimes.drop(gone)
                app.report_fault(f"poll of {gone}", None)
        due = [each for each in live if not _is_quiet(app.runtimes.of(each.id).last_poll, each)]
        self._all_quiet = not due
        for session in due:
            job = partial(self._poll_session, session, then)
            if (server := poll.tmux_server_needed(app, session)) is None:
                job()
            else:
                tickets.append(app.lanes.run(f"poll of {server}", session.id, job))
        return tickets

    def read_checkouts(self) -> None:
        if not self._all_quiet or time.monotonic() - self._checkouts_read_at >= QUIET_CHECKOUT_SECONDS:
            self._checkouts_read_at = time.monotonic()
            with survived(self._app, "checkouts"):
                for session in self._live():
                    checkout_info.refresh(self._app, session)

    def _poll_session(self, session: Session, then: Callable[[Session], None]) -> None:
        with survived(self._app, f"poll of {session.id}"):
            runtime, sources, now = (
                self._app.runtimes.of(session.id),
                _files_to_watch(self._app, session),
                time.monotonic(),
            )
            last, runtime.last_poll = runtime.last_poll, None
            # Before the poll reads them, so that a write in between is not missed.
            stamps = list(map(files.stamp, sources or ()))
            found = poll.refresh(self._app, session, lazily=True)
            if sources is not None and found == session:
                since = last.since if last and (last.session, last.stamps) == (session, stamps) else now
                runtime.last_poll = LastPoll(session, stamps, since, sources if now - since > SETTLE_SECONDS else None)
            then(found)

    def _live(self) -> list[Session]:
        """Read again only after a change."""
        changes, read = self._changes, self._read
        if read[0] != changes:
            read = self._read = changes, self._app.sessions.live()
        return read[1]

    def _count(self, _tab: object) -> None:
        self._changes += 1


def _is_quiet(last: LastPoll | None, session: Session) -> bool:
    if last is None or last.waking is None or session.place.process is None or last.session != session:
        return False
    running = processes.current(session.place.process)
    is_as_it_was = running is not None and running.stopped == session.suspended
    return is_as_it_was and list(map(files.stamp, last.waking)) == last.stamps


def _files_to_watch(app: App, session: Session) -> list[str] | None:
    """All files that the poll depends on. None if it depends on more, such as the clock."""
    if session.starting or session.turn.is_open or session.turn.requests or session.place.unplaced_in is not None:
        return None
    if session.queue.obstacle is not None or session.outcome.pause == "limited" or session.queue.recovers:
        return None
    sources = app.agents.of(session).report_files(session)
    is_watched = app.agents.is_watched(session) and session.place.pane is not None
    if sources is None or (is_watched and not screen_watch.is_unchanged(app, session)):
        return None
    return [*sources, *filter(None, [session.conversation.transcript, session.place.tty if is_watched else None])]
