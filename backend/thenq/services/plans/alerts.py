"""One notification when a plan has ended, or can go no further without the user."""

from collections import Counter
from functools import partial
from typing import Literal

from msgspec import Struct

from thenq.core.ids import PlanId, SessionId, plan_of_tab, plan_tab
from thenq.core.plans.plan import Plan
from thenq.core.text import one_line
from thenq.services.app import App
from thenq.services.attention.alerts import BODY_CHARS, NAME_CHARS, Notices, name_on
from thenq.services.jobs import survived
from thenq.services.plans import overview, records
from thenq.store.catalog import Text
from thenq.system.desktop import sounds

_TOLD = "alerted:plan-"
# Also keeps a long plan from being read at each of its many changes.
SETTLE_SECONDS = 1.0


class News(Struct, frozen=True):
    plan: PlanId
    state: Literal["done", "needs_you", "stopped"]
    # The same for as long as it is the same occasion, in any language.
    key: str
    title: str
    summary: str
    # What stops it, or else its branch.
    detail: str


def listen(app: App, notices: Notices) -> None:
    def mark(tab: SessionId | None) -> None:
        if tab is not None and (plan_id := plan_of_tab(tab)):
            job = survived(app, f"alert of {plan_id}")(partial(_look, app, notices, plan_id))
            app.scheduler.run(("plan alert", plan_id), job, SETTLE_SECONDS)

    app.changes.subscribe(mark)


def stuck(app: App) -> list[Plan]:
    """The plans that the user has been told cannot go on without them. Cheap enough for each change of the tray."""
    told = app.choices.recall_all(_TOLD).items()
    return [plan for plan_id, key in told if key.startswith("needs_you") and (plan := records.find(app, plan_id))]


def news_of(app: App, plan_id: PlanId, text: Text) -> News | None:
    view = overview.find(app, plan_id, text)
    # An agent's dialog or question has a notification of its own.
    if view is None or view.state == "running" or not (view.problem or overview.outcome(app, plan_id)):
        return None
    counts = sorted(Counter(item.state for item in view.items).items())
    key = " ".join([view.state, *(f"{state}={count}" for state, count in counts)])
    return cut(News(plan_id, view.state, key, view.title, view.summary, view.problem or view.branch))


def cut(news: News) -> News:
    key, summary, detail = (one_line(each, BODY_CHARS) for each in (news.key, news.summary, news.detail))
    return News(news.plan, news.state, key, one_line(news.title, NAME_CHARS), summary, detail)


def announce(app: App, notices: Notices, news: News, machine: str | None = None) -> None:
    if app.settings.notify and not app.settings.mute:
        title = app.text(f"plan.alert.{news.state}", title=name_on(machine, news.title))
        notices.show(plan_tab(news.plan), title, f"{news.summary}\n{news.detail}")
    if app.settings.sounds and not app.settings.mute:
        sounds.play("stopped")


def _look(app: App, notices: Notices, plan_id: PlanId) -> None:
    news = news_of(app, plan_id, app.text)
    key = news.key if news else None
    if key == app.choices.recall(_TOLD + plan_id):
        return
    with app.database.transaction(durable=False):
        app.choices.remember(_TOLD + plan_id, key)
        app.database.touch(plan_tab(plan_id))
    if news is None:
        notices.withdraw(plan_tab(plan_id))
    else:
        announce(app, notices, news)
