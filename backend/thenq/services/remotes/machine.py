"""One remote: staying connected to it, and calling it."""

import random
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from thenq.core.errors import NotFoundError, StaleError, ThenqError, UnreachableError, words_of
from thenq.core.ids import SessionId
from thenq.core.malformed import MALFORMED
from thenq.core.remotes.allowance import Allowance
from thenq.core.remotes.messages import Answer, Follow, Goodbye, Logged
from thenq.core.remotes.remote import Remote
from thenq.core.time_format import iso
from thenq.core.wording import Words
from thenq.services.app import App, Changes
from thenq.services.jobs import survived
from thenq.services.remotes import events, mirror
from thenq.services.remotes.adoption import Adoption, UnfitError
from thenq.services.remotes.connection import Connection
from thenq.services.remotes.feed_reader import FeedReader
from thenq.services.remotes.mirror import Mirror, OverLimitError
from thenq.services.remotes.owners import Owners
from thenq.services.views.session_views import SessionView
from thenq.system.link import MAX_MESSAGE_BYTES, Channel, LinkClosedError, TooLargeError

CALL_SECONDS = 15
FIRST_PAUSE, LAST_PAUSE = 0.25, 30.0
# Whoever stops thenq there, to restore or remove it, needs it to stay stopped for a moment.
_AFTER_GOODBYE_SECONDS = 10.0
# A link that ends sooner than this does not bring the pauses back to the first.
_STEADY_SECONDS = 1.0
_SAVE_SECONDS, _IDLE_SAVE_SECONDS = 2, 60
_MAX_ERROR_CHARS = 2000
_REFUSALS: dict[int, type[ThenqError]] = {400: ThenqError, 404: NotFoundError, 409: StaleError, 413: ThenqError}


class _Failure(Struct):
    error: str


class Machine:
    """`vet` may refuse a connection, by raising. `changes` is told of each tab that has changed, or None for all."""

    def __init__(
        self, app: App, remote: Remote, owners: Owners, changes: Changes, vet: Callable[["Machine", str], None]
    ) -> None:
        self._app, self._owners, self._changes, self._vet = app, owners, changes, vet
        self.remote, self.name = remote, remote.name
        saved = mirror.load(remote.name)
        self._feed = FeedReader(app, remote.name, owners, saved.mirror)
        self.version, self._heard_at, self._followed_in = saved.version, saved.heard_at, ""
        # Its backend's mark, while it is connected.
        self.run: str | None = None
        self.is_online, self.problem = False, Words("The app is not running. Start it with `thenq`.")
        # Set once the first try has ended. One that is not started has none.
        self.tried = threading.Event()
        self.tried.set()
        self._connection: Connection | None = None
        # Held while it is told of Pause all, so that an older wish cannot overtake a newer.
        self.pausing = threading.Lock()
        self._wake, self._stopped, self._saving = threading.Event(), threading.Event(), threading.Lock()

    def start(self) -> None:
        self.tried.clear()
        threading.Thread(target=self._stay_connected, name=f"link to {self.name}", daemon=True).start()

    def stop(self) -> None:
        self._save()
        with self._saving:
            self._stopped.set()
        self.reconnect()

    def reconnect(self) -> None:
        if (connection := self._connection) is not None:
            connection.link.close()
        self._wake.set()

    def try_now(self) -> None:
        """Cuts the pause before the next try short."""
        if not self.is_online:
            self._wake.set()

    def follow_language(self) -> None:
        """Its feed is worded in the language that was asked for at the start."""
        if self.is_online and self._followed_in != self._language():
            self.reconnect()

    @property
    def mirror(self) -> Mirror:
        return self._feed.mirror

    @property
    def stale_since(self) -> str | None:
        return None if self.is_online or self._heard_at is None else iso(self._heard_at)

    def dated(self, session: SessionView) -> SessionView:
        return session if self.is_online else replace(session, stale_since=self.stale_since)

    def call(
        self, method: str, path: str, body: object = None, answer: Any = None, seconds: float = CALL_SECONDS
    ) -> Any:
        """`answer` is the type of the result, or `bytes` for a file. `UnreachableError` leaves the outcome open."""
        data = body if isinstance(body, bytes) else b"" if body is None else msgspec.json.encode(body)
        if method != "GET":
            self.try_now()
        given = self._online().call(method, path, data, self._language(), seconds)
        try:
            if given.status != 200:
                raise self._refusal(given)
            if answer in (None, bytes):
                return answer and given.body
            return self.adopt(msgspec.json.decode(given.body, type=answer), answer)
        except MALFORMED:
            raise self._unreadable() from None

    def open(self, path: str) -> Channel:
        """One of its websockets."""
        return self._online().open(path, self._language())

    def adopt(self, value: Any, kind: Any) -> Any:
        try:
            return Adoption(self.name, self._owners).of(value, kind)
        except UnfitError:
            raise self._unreadable() from None

    def _online(self) -> Connection:
        if (connection := self._connection) is None or not self.is_online:
            raise UnreachableError("{name} is out of reach, so nothing was done. Try again later.", name=self.name)
        return connection

    def _language(self) -> str:
        return self._app.text("language.code")

    def _refusal(self, given: Answer) -> ThenqError:
        said = msgspec.json.decode(given.body, type=_Failure).error[:_MAX_ERROR_CHARS]
        return _REFUSALS.get(given.status, UnreachableError)(
            Words("On the machine {name}: {said}", name=self.name, said=said)
        )

    def _unreadable(self) -> ThenqError:
        return UnreachableError(
            "{name} sent what this thenq cannot read. Update thenq on both machines.", name=self.name
        )

    def _stay_connected(self) -> None:
        pause, allowance = FIRST_PAUSE, Allowance(time.monotonic(), time.thread_time())
        while not self._stopped.is_set():
            self._wake.clear()
            with survived(self._app, f"link to {self.name}"):
                pause = self._connect_once(allowance) or pause
            self._stopped.wait(allowance.take(time.monotonic(), time.thread_time()))
            # The first part is not cut short, so that nothing makes it try again and again at once.
            if not self._stopped.wait(least := min(pause, _STEADY_SECONDS)):
                self._wake.wait((pause - least) * random.uniform(0.9, 1.1))
            pause = min(pause * 2, LAST_PAUSE)

    def _connect_once(self, allowance: Allowance) -> float | None:
        """Returns the pause to begin anew with, after a link that worked."""
        problem, pause = Words("The link to {name} broke. thenq tries again by itself.", name=self.name), None
        try:
            self._connection = Connection(self.remote)
            pause = None if self._stopped.is_set() else self._follow(self._connection, allowance)
        except ThenqError as error:
            problem = words_of(error)
        except (*MALFORMED, UnfitError):
            problem = self._unreadable().words
        except (TooLargeError, OverLimitError):
            problem = Words(
                "{name} has more than thenq shows of one machine: {sessions:,} sessions, {notes:,} open notes and "
                "{size} MB. Close some there.",
                name=self.name,
                sessions=mirror.MAX_SESSIONS,
                notes=mirror.MAX_NOTES,
                size=MAX_MESSAGE_BYTES >> 20,
            )
        except LinkClosedError:
            pass
        finally:
            self._go_offline(problem)
        return pause

    def _follow(self, connection: Connection, allowance: Allowance) -> float | None:
        connection.greet()
        self._vet(self, connection.run)
        self.run, self.version, began = connection.run, connection.version, time.monotonic()
        self._followed_in = self._language()
        connection.link.send(Follow(self._followed_in, self._app.remotes.last_event(self.name)))
        for news in connection.news(allowance):
            if isinstance(news, Goodbye) and news.too_large:
                raise OverLimitError
            if isinstance(news, Goodbye):
                return _AFTER_GOODBYE_SECONDS
            if isinstance(news, Logged):
                events.copy(self._app, self.name, Adoption(self.name, self._owners), news)
            else:
                self._on_fed(self._feed.take(news.json))
        return FIRST_PAUSE if self.is_online and time.monotonic() - began > _STEADY_SECONDS else None

    def _on_fed(self, tab: SessionId | None) -> None:
        # The first whole state puts it in reach.
        if tab is None:
            self.is_online = True
            # A wish to try now is fulfilled, and must not cut the pause after this link short.
            self._wake.clear()
            self.tried.set()
        self._changes.publish(tab)
        self._save_in(_SAVE_SECONDS)

    def _go_offline(self, problem: Words) -> None:
        connection, was_online = self._connection, self.is_online
        is_news = was_online or not self.tried.is_set() or str(problem) != str(self.problem)
        if connection is not None and was_online:
            self._heard_at = connection.heard_at
        self._connection, self.run, self.is_online, self.problem = None, None, False, problem
        if connection is not None:
            connection.end()
        self.tried.set()
        if is_news:
            self._changes.publish(None)
        if was_online:
            self._save()

    def _save_in(self, seconds: float) -> None:
        job = survived(self._app, f"copy of {self.name}")(self._save)
        self._app.scheduler.run(("mirror", self.name), partial(self._app.lanes.run, "mirrors", self.name, job), seconds)

    def _save(self) -> None:
        connection = self._connection
        heard_at = connection.heard_at if connection and self.is_online else self._heard_at
        with self._saving:
            if heard_at is not None and not self._stopped.is_set():
                mirror.save(self.name, mirror.Saved(self.mirror, self.version, heard_at))
        # So that its age is right after a crash too.
        if self.is_online:
            self._save_in(_IDLE_SAVE_SECONDS)
