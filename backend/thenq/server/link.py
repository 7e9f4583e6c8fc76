"""The far end of a link: it runs the other machine's requests on this one's routes, and sends its feed and its log."""

import contextlib
import re
import socket
import threading
import time

import msgspec
from flask import Flask
from werkzeug.test import EnvironBuilder, run_wsgi_app

from thenq import __version__
from thenq.core.errors import ThenqError
from thenq.core.ids import SessionId
from thenq.core.machines import machine_of
from thenq.core.malformed import MALFORMED
from thenq.core.remotes import messages
from thenq.core.remotes.messages import Answer, Close, Data, Follow, Goodbye, Hello, Logged, Open, Pushed
from thenq.core.wording import Words
from thenq.server.feed import Feed
from thenq.server.site import CHANNEL
from thenq.services.app import App
from thenq.services.remotes import events
from thenq.services.remotes.sources import ThisMachine
from thenq.system.link import BEAT_SECONDS, Channel, Link, LinkClosedError, TooLargeError

_FLUSH_SECONDS = 5
# Not every entry of the log comes with a change, but most follow one closely.
_LATE_ENTRY_SECONDS = 0.3
_UPGRADE = (("Connection", "Upgrade"), ("Upgrade", "websocket"))


class FarEnd:
    def __init__(self, app: App, site: Flask, wire: socket.socket) -> None:
        self._app, self._site, self._wire, self._link = app, site, wire, Link(wire)
        self._changed, self._logging = threading.Event(), threading.Lock()
        self._last_event = 0

    def serve(self, run: str) -> None:
        """Until the link ends."""
        with contextlib.suppress(OSError, TooLargeError, *MALFORMED), contextlib.ExitStack() as ending:
            ending.callback(self._link.release)
            self._wire.sendall(messages.greeting(__version__))
            self._link.send(Hello(run, time.monotonic()))
            self._link.start_beating()
            incoming = self._link.messages(messages.FromNear)
            if isinstance(follow := next(incoming, None), Follow):
                feed = self._follow(follow, ending)
                for message in incoming:
                    if isinstance(message, Open):
                        channel = self._link.channel(message.channel) if message.is_socket else None
                        threading.Thread(target=self._run, args=(message, channel, feed), daemon=True).start()
                    elif isinstance(message, Data | Close):
                        self._link.pass_on(message)

    def say_goodbye(self) -> None:
        with contextlib.suppress(OSError):
            self._link.send(Goodbye(), 1)

    def send(self, data: str) -> None:
        try:
            self._link.send(Pushed(data.encode()))
        except TooLargeError:
            self._link.send(Goodbye(too_large=True))

    def close(self) -> None:
        self._link.close()

    def _follow(self, follow: Follow, ending: contextlib.ExitStack) -> Feed:
        feed, newest = Feed(ThisMachine(self._app, _language(follow.language)), self), self._app.log.span()[1]

        def mark(tab: SessionId | None) -> None:
            if not machine_of(tab):
                feed.mark(tab)
                self._changed.set()

        ending.callback(feed.close)
        ending.enter_context(self._app.changes.subscribed(mark))
        self._last_event = newest if follow.since is None else min(follow.since, newest)
        self._link.send(Logged(self._last_event, []))
        mark(None)
        threading.Thread(target=self._follow_log, name="log of a link", daemon=True).start()
        return feed

    def _follow_log(self) -> None:
        seconds: float = BEAT_SECONDS
        with contextlib.suppress(LinkClosedError, ThenqError):
            while not self._link.closed.is_set():
                seconds = _LATE_ENTRY_SECONDS if self._changed.wait(seconds) else BEAT_SECONDS
                self._changed.clear()
                self._send_log()
        self.close()

    def _send_log(self) -> None:
        with self._logging:
            for logged in events.after(self._app, self._last_event):
                self._link.send(logged)
                self._last_event = logged.last

    def _run(self, asked: Open, channel: Channel | None, feed: Feed) -> None:
        self._app.speak(_language(asked.language))
        with contextlib.suppress(LinkClosedError), contextlib.ExitStack() as ending:
            if channel is not None:
                ending.callback(channel.close)
            if asked.begin_by is not None and time.monotonic() > asked.begin_by:
                return self._refuse(asked, Words("That took too long to arrive, so it was not done. Try again."))
            request = EnvironBuilder(
                asked.path, method=asked.method, data=asked.body, headers=_UPGRADE if channel else ()
            )
            parts, status, _ = run_wsgi_app(self._site, request.get_environ() | {CHANNEL: channel}, buffered=True)
            if asked.method != "GET":
                feed.flush(_FLUSH_SECONDS)
                with contextlib.suppress(ThenqError):
                    self._send_log()
            try:
                self._link.send(Answer(asked.channel, int(status.split()[0]), b"".join(parts)))
            except TooLargeError:
                self._refuse(asked, Words("The answer is too large to send. Ask for less, or look on that machine."))

    def _refuse(self, asked: Open, why: Words) -> None:
        self._link.send(Answer(asked.channel, 503, msgspec.json.encode({"error": self._app.text(why)})))


def _language(code: str) -> str:
    """It becomes a file's name."""
    return code if re.fullmatch(r"[\w-]{1,20}", code) else "en"
