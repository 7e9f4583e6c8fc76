"""The background threads: one for each job that repeats, and one per session while it has a note to try."""

import contextlib
import threading
import time
from collections.abc import Callable
from functools import partial

from thenq.core.errors import ThenqError
from thenq.core.ids import IDEABOX, SessionId
from thenq.core.sessions import turns
from thenq.core.sessions.session import Session
from thenq.services import outside_writes
from thenq.services.app import App
from thenq.services.attention import answers
from thenq.services.attention.auto_approval import AutoApproval
from thenq.services.attention.doubts import Doubts
from thenq.services.attention.stalls import Stalls
from thenq.services.attention.status_hooks import StatusHooks
from thenq.services.attention.terminal_titles import TerminalTitles
from thenq.services.delivery import checks, deliver, schedule, screen_check
from thenq.services.faults import survived
from thenq.services.listener import Follower
from thenq.services.notes import exports, queue_command, results
from thenq.services.notes.exporter import Exporter
from thenq.services.sessions import checkout_info, discovery, exits, poll, screen_watch
from thenq.services.sessions.poll_filter import Resting, Roster
from thenq.services.setup.backups.rolling import RollingBackups
from thenq.services.workspace import shells
from thenq.services.workspace.todo.watch import TodoWatch
from thenq.system.threads.lanes import Ticket

POLL_SECONDS = 0.5
# While every session rests. A note that waits for its time is still looked at within a second.
RESTING_POLL_SECONDS = 0.9
SURROUNDINGS_SECONDS = 1.5
RESTING_SURROUNDINGS_SECONDS = 6


class Courier:
    """Runs `deliver` for a session whenever it changes, never twice at once."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._lock = threading.Lock()
        # The sessions that have a thread, and whether each has changed again since that last looked.
        self._again: dict[str, bool] = {}
        self.failed: set[str] = set()

    def wake(self, tab: SessionId | None) -> None:
        if tab is None:
            threading.Thread(target=self._wake_all, daemon=True).start()
        elif tab != IDEABOX:
            with self._lock:
                if tab not in self._again:
                    threading.Thread(target=self._serve, args=(tab,), daemon=True).start()
                self._again[tab] = True

    def wait_until_idle(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._again and time.monotonic() < deadline:
            time.sleep(0.02)

    def _wake_all(self) -> None:
        with contextlib.suppress(ThenqError):
            for session in self._app.sessions.live():
                self.wake(session.id)

    def _serve(self, session_id: SessionId) -> None:
        while self._has_changed(session_id):
            self.failed.add(session_id)
            with survived(self._app, f"delivery to {session_id}"):
                self._await_turn_end(session_id)
                deliver.next_note(self._app, session_id)
                self.failed.discard(session_id)
            with contextlib.suppress(ThenqError):
                if (session := self._app.sessions.find(session_id)) and session.ended:
                    self._forget(session)

    def _forget(self, session: Session) -> None:
        """Here, where no delivery to it is under way."""
        self.failed.discard(session.id)
        for job in (f"delivery to {session.id}", f"poll of {session.id}"):
            self._app.report_fault(job, None)
        for service in (deliver, screen_check, checkout_info):
            service.forget(session)
        screen_watch.forget(self._app, session)

    def _has_changed(self, session_id: SessionId) -> bool:
        with self._lock:
            if self._again[session_id] and not self._app.stopping.is_set():
                self._again[session_id] = False
                return True
            del self._again[session_id]
            return False

    def _await_turn_end(self, session_id: SessionId) -> None:
        """The status and the screen follow a Stop by milliseconds, which is too soon to leave to the next poll."""
        session, pause = self._app.sessions.get(session_id), 0.001
        while _is_ending(session) and time.time() - session.turn.heard_at < turns.GRACE_SECONDS:
            time.sleep(pause := min(pause * 1.3, 0.01))
            session = poll.refresh(self._app, self._app.sessions.get(session_id))
        if session.queue.obstacle in ("busy", "unknown_screen") and time.time() - session.since < turns.GRACE_SECONDS:
            time.sleep(0.01)
            self.wake(session_id)


def _is_ending(session: Session) -> bool:
    return session.turn.phase == "stopping"


class Workers:
    def __init__(self, app: App, on_poll: Callable[[], None]) -> None:
        self._app, self._on_poll = app, on_poll
        self._courier = Courier(app)
        self._titles = TerminalTitles(app)
        self._roster, self._resting = Roster(app), Resting(app)

    def start(self) -> None:
        """Catches up with what happened while thenq was stopped before it returns."""
        outside_writes.follow(self._app)
        RollingBackups(self._app).start()
        with survived(self._app, "requests"):
            answers.close_all(self._app)
        with survived(self._app, "partings"):
            exits.read_missed(self._app)
        self._app.lanes.wait(self._poll())
        self._app.lanes.wait(self._search())
        with survived(self._app, "followers"):
            StatusHooks(self._app).start()
            Stalls(self._app).start()
            AutoApproval(self._app).start()
            self._titles.start()
            exits.follow(self._app)
            Follower(self._app, "doubts", Doubts(self._app).look).start()
            TodoWatch(self._app).start()
            with_files_due = (note.tab for note in self._app.notes.with_files_due())
            Follower(self._app, "results", partial(results.list_files, self._app)).start(with_files_due)
        self._app.changes.subscribe(self._courier.wake)
        Exporter(self._app).start()
        self._app.changes.publish(None)
        for loop in (self._poll_loop, self._search_loop, self._surroundings_loop):
            threading.Thread(target=loop, daemon=True).start()

    def stop(self) -> None:
        """Lets a paste in progress get its Enter."""
        self._courier.wait_until_idle(5)
        checks.wait_for_all()
        with survived(self._app, "terminal titles"):
            self._titles.stop()
        with survived(self._app, "export"):
            exports.write(self._app)

    def _poll_loop(self) -> None:
        while not self._app.stopping.wait(RESTING_POLL_SECONDS if self._resting.everyone else POLL_SECONDS):
            self._poll()

    def _poll(self) -> list[Ticket]:
        """A session whose poll takes its tmux server's answer is left to that server's lane."""
        tickets = []
        with survived(self._app, "poll"):
            self._on_poll()
            self._app.reload_settings()
            for session in self._resting.awake(self._roster.live()):
                if (server := poll.server_asked(self._app, session)) is None:
                    self._poll_session(session)
                else:
                    job = partial(self._poll_session, session)
                    tickets.append(self._app.lanes.run(f"poll of {server}", session.id, job))
            for session in self._roster.live():
                if session.id in self._courier.failed:
                    self._courier.wake(session.id)
            schedule.arm_due(self._app, time.time())
        return tickets

    def _poll_session(self, session: Session) -> None:
        with survived(self._app, f"poll of {session.id}"):
            session = self._resting.refresh(session)
            schedule.go_on_after_limit(self._app, session, time.time())
            if session.queue.obstacle is not None:
                self._courier.wake(session.id)

    def _surroundings_loop(self) -> None:
        looked_at = 0.0
        while not self._app.stopping.wait(SURROUNDINGS_SECONDS):
            if self._resting.everyone and time.monotonic() - looked_at < RESTING_SURROUNDINGS_SECONDS:
                continue
            looked_at = time.monotonic()
            with survived(self._app, "surroundings"):
                for session in self._roster.live():
                    checkout_info.refresh(self._app, session)

    def _search_loop(self) -> None:
        while not self._app.stopping.wait(self._app.settings.discover_interval):
            self._search()

    def _search(self) -> list[Ticket]:
        app, tickets = self._app, []
        with survived(app, "search"):
            tickets = discovery.begin_search(app)
            queue_command.drain(app)
        return [*tickets, app.lanes.run("shells", "orphans", survived(app, "shells")(partial(shells.end_orphans, app)))]
