"""Telling the user of a session that needs them: once, and not while they look at it."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import asdict

from thenq.core.attention import alerts, needs
from thenq.core.attention.alerts import Alert
from thenq.core.ids import SessionId
from thenq.core.machines import on_machine
from thenq.core.rate import Rate
from thenq.core.sessions.session import Session
from thenq.core.sessions.stall import Stall
from thenq.core.text import one_line
from thenq.services.app import App
from thenq.services.attention import run_summaries, terminal
from thenq.services.attention.run_summaries import Ending
from thenq.services.delivery import facts
from thenq.services.jobs import ChangeListener
from thenq.services.sessions import naming
from thenq.system.desktop import sounds

TOLD = "alerted:"
# One alert can cover another for a while, so more than the last is remembered.
_KEPT_KEYS = 8
NAME_CHARS = 60
BODY_CHARS = 300
_JUST_SEEN_SECONDS = 3


class Offer(NamedTuple):
    """A notification's button."""

    label: str
    action: Callable[[], object]


class Notices(Protocol):
    """The desktop's notifications, one at most for each tab. Both texts are plain."""

    def show(self, tab: str, title: str, body: str, offer: Offer | None = None) -> None: ...

    def withdraw(self, tab: str) -> None: ...


class Occasion(Struct, frozen=True):
    """What only a session's own machine knows of an alert. Which of them the user wants is up to the desktop."""

    alert: Alert
    label: str
    ending: Ending
    # Seconds since a page showed it, if that was after its state last changed.
    seen_ago: float | None
    # No other session of its machine has been seen since.
    is_seen_last: bool


def occasion_of(app: App, session: Session, alert: Alert) -> Occasion:
    seen_ago = time.time() - session.seen_at if session.seen_at >= session.since else None
    is_seen_last = all(each.seen_at <= session.seen_at for each in app.sessions.live())
    return Occasion(alert, naming.label(app, session), run_summaries.of(app, session), seen_ago, is_seen_last)


def seconds_to_settle(alert: Alert) -> float:
    return max(alert.need.since + alerts.SETTLE_SECONDS - time.time(), 0)


class Announcer:
    """Notifications and sounds for the sessions of one machine, at a rate of that machine's own."""

    def __init__(
        self, app: App, notices: Notices, go_on: Callable[[SessionId, Stall], object], machine: str | None = None
    ) -> None:
        self._app, self._notices, self._go_on, self._machine = app, notices, go_on, machine
        # The key of the alert that is on the screen, by session.
        self.shown: dict[SessionId, str] = {}
        self._alerts, self._sounds = Rate(10, 10), Rate(1, 1)

    def withdraw_unless(self, tab: SessionId, alert: Alert | None) -> None:
        if tab in self.shown and (alert is None or alert.key != self.shown[tab]):
            del self.shown[tab]
            self._notices.withdraw(tab)

    def is_news(self, tab: SessionId, alert: Alert) -> bool:
        return not alert.is_among(self._told(tab))

    def forget(self, tab: SessionId) -> None:
        if self._told(tab):
            self._remember(tab, [])

    def tell(self, tab: SessionId, occasion: Occasion, is_watched: Callable[[], bool]) -> float | None:
        """Past the rate it does nothing, and returns the seconds to wait."""
        if self._is_wanted(occasion) and not self._is_shown_by_page(occasion):
            # Before `is_watched`, which runs other programs.
            if wait := self.take_turn():
                return wait
            if not is_watched():
                self._announce(tab, occasion)
        # A skipped alert is remembered too, so that unmuting or looking away does not bring it up later.
        self._remember(tab, [*self._told(tab), occasion.alert.key])
        return None

    def take_turn(self) -> float:
        """0, or the seconds until the rate allows another."""
        return self._alerts.take(time.monotonic())

    def _is_wanted(self, occasion: Occasion) -> bool:
        settings, ending = self._app.settings, occasion.ending
        audible = (settings.notify or settings.sounds) and not settings.mute
        finished_too = ending.summary is not None or (settings.notify_finished and not ending.is_left_to_another)
        return audible and alerts.is_wanted(occasion.alert, finished_too=finished_too)

    def _is_shown_by_page(self, occasion: Occasion) -> bool:
        """A page that has the focus marks the tab that it shows as seen, whenever that has moved."""
        if occasion.seen_ago is None:
            return False
        # A page in a browser counts too, but its focus is not known, only when it last showed the tab.
        window = self._app.window
        return occasion.seen_ago < _JUST_SEEN_SECONDS or bool(occasion.is_seen_last and window and window.has_focus())

    def _announce(self, tab: SessionId, occasion: Occasion) -> None:
        app, need, ending = self._app, occasion.alert.need, occasion.ending
        if app.settings.notify:
            title = app.text(f"alert.{need.kind}", tab=name_on(self._machine, occasion.label))
            words = one_line(needs.words_of(need, app.text, app.error_text), BODY_CHARS + 1)
            body = words if len(words) <= BODY_CHARS else words[: BODY_CHARS - 1] + "…"
            if ending.summary is not None:
                summary = app.text("alert.run_summary", **asdict(ending.summary))[:BODY_CHARS]
                if need.kind == "finished":
                    title, body = app.text("alert.run", tab=name_on(self._machine, ending.name)), summary
                else:
                    body = f"{body}\n{summary}".lstrip()
            stall = need.stall
            offer = Offer(app.text(f"go_on.{stall.action}"), partial(self._go_on, tab, stall)) if stall else None
            self.shown[tab] = occasion.alert.key
            self._notices.show(tab, title, body, offer)
        if app.settings.sounds and not self._sounds.take(time.monotonic()):
            sounds.play("asking" if need.kind in needs.BLOCKING else "stopped")

    def _told(self, tab: SessionId) -> list[str]:
        return (self._app.choices.recall(TOLD + tab) or "").split()

    def _remember(self, tab: SessionId, keys: list[str]) -> None:
        with self._app.database.transaction(durable=False):
            self._app.choices.remember(TOLD + tab, " ".join(keys[-_KEPT_KEYS:]) or None)


def name_on(machine: str | None, name: str) -> str:
    line = one_line(name, NAME_CHARS)
    return on_machine(machine, line) if machine else line


def listen(app: App, notices: Notices, go_on: Callable[[SessionId, Stall], object]) -> None:
    """For this machine's sessions."""
    announcer = Announcer(app, notices, go_on)

    def has_work(session: Session) -> bool:
        return session.ended or session.id in announcer.shown or needs.need_of(session) is not None

    ChangeListener(app, "alerts", partial(_look, app, announcer), has_work).start(app.choices.by_session(TOLD))


def _look(app: App, announcer: Announcer, session: Session) -> float | None:
    alert = alerts.alert_of(facts.read(app, session))
    announcer.withdraw_unless(session.id, alert)
    if session.ended and alert is None:
        announcer.forget(session.id)
    if alert is None or not announcer.is_news(session.id, alert):
        return None
    return seconds_to_settle(alert) or announcer.tell(
        session.id, occasion_of(app, session, alert), partial(terminal.is_in_front, session)
    )
