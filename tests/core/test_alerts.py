from typing import get_args

import pytest
from msgspec.structs import replace

from thenq.core import alerts, needs
from thenq.core.conditions import CheckRun, Conditions
from thenq.core.decision import Situation
from thenq.core.note import Note
from thenq.core.rate import Rate
from thenq.core.request import Request
from thenq.core.session import Pane, Session
from thenq.services import catalog

IDLE = Session(
    id="s", agent="a", agent_name="A", cwd="/p", created_at=0, since=5, palette_color="", status="idle", turn_ended_at=5
)
QUEUED = Note(id="n", text="next", session="s", created_at=0)
SENT = replace(QUEUED, status="unconfirmed", sent_at=7, attempts=1)


def alert(*notes, auto=True, **fields):
    session = replace(IDLE, pane=Pane("socket", "%1"), **fields)
    return alerts.alert_of(Situation(session=session, notes=notes, auto=auto, budget=3))


@pytest.mark.parametrize(
    ("found", "kind"),
    [
        (alert(question="Which?"), "question"),
        (alert(status="waiting"), "dialog"),
        (alert(status="waiting", turn_ended_at=0), None),
        (alert(pause="error"), "error"),
        (alert(pause="limited"), "limit"),
        (alert(pause="interrupted"), None),
        (alert(pause="error", ended=True), None),
        (alert(QUEUED, auto_used=3), "stopped"),
        (alert(QUEUED, auto_used=3, turn_open=True), None),
        (alert(QUEUED, auto_used=3, auto=False), "finished"),
        (alert(auto_used=3), "finished"),
        (alert(seen_at=6), None),
        (alert(QUEUED), None),
        (alert(SENT), "unconfirmed"),
        (alert(SENT, turn_open=True), None),
    ],
)
def test_what_alerts(found, kind):
    assert (found and found.kind) == kind
    if found:
        assert alerts.is_wanted(found, finished_too=True)
        assert alerts.is_wanted(found, finished_too=False) == (kind != "finished")


def test_an_occasion_is_told_once():
    first, second = (alert(status="waiting", requests=(Request(id=id, tool="Bash", subject="ls"),)) for id in "ab")
    assert first.is_among([first.key]) and alert(status="waiting").is_among([first.key])
    assert not second.is_among([first.key])
    asked = alert(question="Which?")
    assert alert(question="Which?", since=9).is_among([asked.key])
    assert not alert(question="Which?", turn_ended_at=9).is_among([asked.key])
    assert not alert(replace(SENT, attempts=2)).is_among([alert(SENT).key])
    assert alert(SENT).due == 7 + alerts.RECEIPT_SECONDS


def test_every_kind_has_words():
    assert {f"alert.{kind}" for kind in (*get_args(needs.Kind), "unconfirmed", "stopped")} <= set(catalog.load("en"))


def test_a_rate_says_how_long_to_wait():
    rate = Rate(2, 10)
    assert [rate.take(now) for now in (0, 1, 4, 10, 10, 11)] == [0, 0, 6, 0, 1, 0]


def test_a_failed_check_and_a_broken_wait_alert():
    failed = replace(QUEUED, conditions=Conditions(check="make"), check_run=CheckRun(5, "failed"))
    assert alert(failed).hold == "check_failed"
    waiting = Situation(session=IDLE, notes=[replace(QUEUED, conditions=Conditions(after="x"))], auto=True, budget=3)
    assert alerts.alert_of(replace(waiting, awaited={"x": "deleted"})).hold == "after_deleted"
    assert alerts.alert_of(replace(waiting, awaited={"x": "queued"})).kind == "finished"
