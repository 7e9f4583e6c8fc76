"""What far works out for near's alerts and tray, from facts that a mirror does not have."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from thenq.core.attention.alerts import SETTLE_SECONDS, Alert, alert_of
from thenq.core.ids import PlanId, SessionId
from thenq.services.app import App
from thenq.services.attention import alerts, terminal
from thenq.services.attention.alerts import Occasion
from thenq.services.delivery import facts
from thenq.services.plans import alerts as plan_alerts
from thenq.services.plans import records
from thenq.services.plans.alerts import News
from thenq.store import shared_tabs

MAX_PLANS = 1000
_MAX_WORDS_CHARS = 2000
_MAX_KEY_CHARS = 200
_LAST_MOMENT = 2**34


class SessionReport(Struct, frozen=True):
    occasion: Occasion | None = None
    # By far's clock, since near's may differ.
    seconds_to_settle: Annotated[float, Meta(ge=0, le=SETTLE_SECONDS)] = 0
    # A terminal that is attached to its tmux shows it.
    is_on_screen: bool = False


class SharedReport(Struct, frozen=True):
    # The notes that wait in pools and plans.
    waiting: Annotated[int, Meta(ge=0, le=10**7)] = 0
    # Of the plans that have ended or are stuck, newest first.
    plans: Annotated[list[News], Meta(max_length=MAX_PLANS)] = []


def of_session(app: App, session_id: SessionId) -> SessionReport:
    session = app.sessions.find(session_id)
    if session is None or (alert := alert_of(facts.read(app, session))) is None:
        return SessionReport()
    is_on_screen = session.place.pane is not None and bool(terminal.watchers(session.place.pane))
    early = min(alerts.seconds_to_settle(alert), SETTLE_SECONDS)
    return SessionReport(alerts.occasion_of(app, session, cut(alert)), early, is_on_screen)


def of_shared(app: App, only: list[PlanId] | None) -> SharedReport:
    """With no `only`, of all plans."""
    plan_ids = [plan.id for plan in records.every(app)[:MAX_PLANS]] if only is None else only
    found = (plan_alerts.news_of(app, plan_id, app.text) for plan_id in plan_ids)
    return SharedReport(shared_tabs.count_waiting(app.database), list(filter(None, found)))


def cut(alert: Alert) -> Alert:
    """To what is shown and stored. Near does this again, since it does not rely on far."""
    need, stall = alert.need, alert.need.stall
    if stall is not None:
        stall = replace(stall, words="", since=min(max(stall.since, 0), _LAST_MOMENT))
    key = "_".join(alert.key[:_MAX_KEY_CHARS].split()) or need.kind
    return Alert(replace(need, words=need.words[:_MAX_WORDS_CHARS], stall=stall), key)
