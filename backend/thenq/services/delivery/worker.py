"""Running `deliver_next` for a session whenever it has changed, on one thread of its own at a time."""

import contextlib
import threading
import time
from functools import partial

from thenq.core.delivery.decision import Held, decide
from thenq.core.errors import ThenqError
from thenq.core.holds import POLLED
from thenq.core.ids import SessionId, is_pool_tab, is_session_tab
from thenq.core.sessions.turns import GRACE_SECONDS
from thenq.services.app import App
from thenq.services.delivery import facts, pool_members
from thenq.services.delivery.deliver import deliver_next, take_up_after_kill
from thenq.services.jobs import survived
from thenq.services.sessions import poll
from thenq.system import threads

# No change is published when a draft is gone or a failure has passed, so the worker tries again after this long.
RETRY_SECONDS = 0.5
# The status and the screen follow a Stop by milliseconds.
_TURN_END_SECONDS = 0.01


class DeliveryWorker:
    def __init__(self, app: App) -> None:
        self._app = app
        self._lock = threading.Lock()
        # For each session that has a thread: set if it has changed since that thread's last try began.
        self._changed: dict[SessionId, threading.Event] = {}
        # The sessions that have not been looked at since the start.
        self._unseen: set[SessionId] = set()

    def start(self) -> None:
        self._unseen = {session.id for session in self._app.sessions.live()}
        self._app.changes.subscribe(self._wake)

    def stop(self) -> None:
        """Lets a paste in progress get its Enter."""
        for changed in self._changed.copy().values():
            changed.set()
        threads.until(lambda: not self._changed, 5)

    def _wake(self, tab: SessionId | None) -> None:
        if tab is None:
            threading.Thread(target=self._wake_all, daemon=True).start()
        elif is_pool_tab(tab):
            self._app.scheduler.run(("pool", tab), partial(self._wake_members, tab))
        elif is_session_tab(tab):
            with self._lock:
                if tab not in self._changed:
                    self._changed[tab] = threading.Event()
                    threading.Thread(target=self._serve, args=(tab,), daemon=True).start()
                self._changed[tab].set()

    def _wake_all(self) -> None:
        with contextlib.suppress(ThenqError):
            for session in self._app.sessions.live():
                self._wake(session.id)

    def _wake_members(self, tab: SessionId) -> None:
        """All that follow a session hear of it, since a pool's note may also have stalled a member."""
        with contextlib.suppress(ThenqError):
            for member in pool_members.of(self._app, tab):
                self._app.changes.publish(member.id)

    def _serve(self, session_id: SessionId) -> None:
        changed, retry = self._changed[session_id], 0.0
        while True:
            changed.wait(retry)
            with self._lock:
                if self._app.stopping.is_set() or not (retry or changed.is_set()):
                    del self._changed[session_id]
                    return
                changed.clear()
            retry = self._try_delivery(session_id)

    def _try_delivery(self, session_id: SessionId) -> float:
        """Returns the seconds after which to try again though nothing has changed, or 0."""
        app = self._app
        with survived(app, f"delivery to {session_id}"):
            if session_id in self._unseen:
                self._unseen.discard(session_id)
                take_up_after_kill(app, session_id)
            self._await_turn_end(session_id)
            deliver_next(app, session_id)
            session = app.sessions.get(session_id)
            if session.queue.obstacle in ("busy", "unknown_screen") and time.time() - session.since < GRACE_SECONDS:
                return _TURN_END_SECONDS
            # A note that nothing holds now may have had a polled hold a moment ago.
            decision = decide(facts.read(app, session))
            is_polled = decision.hold in POLLED if isinstance(decision, Held) else decision is not None
            return RETRY_SECONDS if session.queue.obstacle or is_polled else 0
        with contextlib.suppress(ThenqError):
            if (failed := app.sessions.find(session_id)) is None or failed.ended:
                app.report_fault(f"delivery to {session_id}", None)
                return 0
        return RETRY_SECONDS

    def _await_turn_end(self, session_id: SessionId) -> None:
        session, pause = self._app.sessions.get(session_id), 0.001
        while session.turn.phase == "stopping" and time.time() - session.turn.heard_at < GRACE_SECONDS:
            time.sleep(pause := min(pause * 1.3, _TURN_END_SECONDS))
            session = poll.refresh(self._app, self._app.sessions.get(session_id))
