from typing import get_args

import pytest
from msgspec.structs import replace

from harness.sessions import changed, session_with
from thenq.core.attention import alerts, needs, stalls
from thenq.core.delivery.decision import Facts
from thenq.core.notes.conditions import CheckRun, Conditions
from thenq.core.notes.note import Note
from thenq.core.notes.verification import Verification, VerifyCommand, VerifyRun
from thenq.core.rate import Rate
from thenq.core.sessions.request import Request
from thenq.core.sessions.session import Pane
from thenq.core.sessions.stall import Action, Cause, Stall
from thenq.store import catalog

IDLE = session_with(created_at=0, since=5, status="idle", turn_ended_at=5)
QUEUED = Note(id="n", text="next", session="s", created_at=0)
SENT = replace(QUEUED, status="unconfirmed", sent_at=7, attempts=1)
CUT = replace(SENT, id="cut", status="cut_short")
AFTER = replace(QUEUED, conditions=Conditions(after="x"))


def situation(*notes, auto=True, paused=False, has_folder=True, awaited="queued", **fields):
    session = changed(IDLE, **{"pane": Pane("socket", "%1"), **fields})
    facts = {"auto": auto, "paused": paused, "has_folder": has_folder, "awaited": {"x": awaited}}
    return Facts(session=session, notes=notes, budget=3, **facts)


def alert(*notes, **fields):
    facts = situation(*notes, **fields)
    return alerts.alert_of(replace(facts, session=changed(facts.session, stall=stalls.stall_of(facts))))


@pytest.mark.parametrize(
    ("found", "kind"),
    [
        (alert(question="Which?"), "question"),
        (alert(status="waiting"), "dialog"),
        (alert(status="waiting", turn_ended_at=0), None),
        (alert(pause="error"), "error"),
        (alert(QUEUED, pause="error"), "error"),
        (alert(pause="limited"), "limit"),
        (alert(pause="refused"), "stalled"),
        (alert(pause="interrupted"), None),
        (alert(pause="error", ended=True), None),
        (alert(QUEUED, ended=True), "stalled"),
        (alert(QUEUED, auto_used=3), "stalled"),
        (alert(QUEUED, auto_used=3, turn_open=True), None),
        (alert(QUEUED, auto_used=3, auto=False), "finished"),
        (alert(auto_used=3), "finished"),
        (alert(seen_at=6), None),
        (alert(QUEUED), None),
        (alert(SENT), "stalled"),
        (alert(replace(SENT, status="verifying")), None),
        (alert(SENT, turn_open=True), None),
    ],
)
def test_what_alerts(found, kind):
    assert (found and found.need.kind) == kind
    if found:
        assert alerts.is_wanted(found, finished_too=True)
        assert alerts.is_wanted(found, finished_too=False) == (kind != "finished")


FAILED = replace(QUEUED, conditions=Conditions(check="make"), check_run=CheckRun(5, "failed"))
BROKEN = replace(
    SENT,
    id="broken",
    status="done",
    verification=Verification(
        command=VerifyCommand(text="make", retries=0, seconds=1),
        runs=(VerifyRun(passed=False, output="[exit 2]", ended_at=6, seconds=1),),
    ),
)
STALLS = [
    (replace(situation(auto=False), failed=BROKEN), "failed", "accept", "broken"),
    (replace(situation(ended=True), failed=BROKEN), "failed", "accept", "broken"),
    (situation(AFTER, awaited="failed"), "after_failed", "accept", "x"),
    (situation(QUEUED, auto_used=3), "budget", "renew", "n"),
    (replace(situation(QUEUED), budget=0), "budget", "send", "n"),
    (situation(QUEUED, pause="interrupted"), "interrupted", "send", "n"),
    (situation(replace(QUEUED, status="armed"), pause="error", auto=False), "error", "send", "n"),
    (situation(QUEUED, pause="exited"), "exited", "send", "n"),
    (situation(QUEUED, pause="limited"), "limit", "send", "n"),
    (situation(QUEUED, replace(CUT, cause="refused"), pause="refused"), "refused", "send", "n"),
    (situation(replace(CUT, cause="refused"), pause="refused"), "refused", "resend", "cut"),
    (situation(replace(CUT, cause="missing"), pause="missing"), "missing", "resend", "cut"),
    (situation(QUEUED, pause="unresumed"), "unresumed", "send", "n"),
    (
        situation(replace(QUEUED, status="armed"), pause="refused", obstacle="draft", waivers={"n": ["refused"]}),
        "refused_in_box",
        "terminal",
        "n",
    ),
    (situation(SENT), "unconfirmed", "resend", "n"),
    (situation(replace(SENT, in_box=True)), "in_box", "terminal", "n"),
    (situation(AFTER, awaited="cut_short"), "after_cut_short", "resend", "x"),
    (situation(AFTER, awaited="deleted"), "after_deleted", "send", "n"),
    (situation(AFTER, awaited="ideabox"), "after_ideabox", "send", "n"),
    (situation(FAILED), "check_failed", "send_output", "n"),
    (situation(replace(QUEUED, conditions=Conditions(fresh=True))), "no_clear", "send", "n"),
    (
        situation(replace(QUEUED, conditions=Conditions(fresh=True), cleared=""), clear_command="/clear"),
        "clearing",
        "send",
        "n",
    ),
    (situation(replace(QUEUED, editing=True, edit_left=True)), "edit_left", "open", "n"),
    (situation(QUEUED, obstacle="draft"), "draft", "terminal", "n"),
    (situation(QUEUED, obstacle="copy_mode"), "copy_mode", "terminal", "n"),
    (situation(QUEUED, suspended=True, turn_open=True), "no_agent", "terminal", "n"),
    (situation(QUEUED, pane=None), "no_route", "terminal", "n"),
    (situation(QUEUED, status="waiting", turn_ended_at=0), "dialog", "terminal", "n"),
    (situation(has_folder=False), "no_folder", "terminal", None),
    (situation(QUEUED, has_folder=False), "no_folder", "shelve", "n"),
    (situation(QUEUED, has_folder=False, ended=True), "no_folder", "close", "n"),
    (situation(replace(CUT, cause="exited"), ended=True, parting="quit", seen_at=9), "agent_gone", "restart", "cut"),
    (situation(QUEUED, ended=True, parting="lost", seen_at=9), "agent_gone", "restart", "n"),
    (situation(ended=True, start_failure="No such program"), "start_failed", "restart", None),
]


@pytest.mark.parametrize(("facts", "cause", "action", "note"), STALLS)
def test_a_stall_has_its_cause_and_one_action(facts, cause, action, note):
    stall = stalls.stall_of(facts)
    assert (stall.cause, stall.action, stall.note) == (cause, action, note)


@pytest.mark.parametrize(
    "facts",
    [
        situation(QUEUED),
        situation(AFTER, awaited="running"),
        situation(QUEUED, pause="interrupted", auto=False),
        situation(QUEUED, auto_used=3, paused=True),
        situation(replace(QUEUED, editing=True)),
        situation(replace(QUEUED, conditions=Conditions(parked=True)), ended=True),
        situation(QUEUED, ended=True, parting="quit", seen_at=9),
        situation(QUEUED, pane=None, starting=True),
    ],
)
def test_a_queue_that_moves_by_itself_or_rests_as_asked_has_not_stalled(facts):
    assert stalls.stall_of(facts) is None


def test_an_occasion_is_told_once():
    first, second = (alert(status="waiting", requests=(Request(id=id, tool="Bash", subject="ls"),)) for id in "ab")
    assert first.is_among([first.key]) and alert(status="waiting").is_among([first.key])
    assert not second.is_among([first.key])
    asked = alert(question="Which?")
    assert alert(question="Which?", since=9).is_among([asked.key])
    assert not alert(question="Which?", turn_ended_at=9).is_among([asked.key])


def test_every_kind_cause_and_action_has_words():
    assert {cause for _, cause, *_ in STALLS} == set(get_args(Cause))
    keys = {f"alert.{kind}" for kind in get_args(needs.Kind)} | {f"go_on.{action}" for action in get_args(Action)}
    assert keys | {Stall(cause, "send").words_key for cause in get_args(Cause)} <= set(catalog.load("en"))


def test_a_rate_says_how_long_to_wait():
    rate = Rate(2, 10)
    assert [rate.take(now) for now in (0, 1, 4, 10, 10, 11)] == [0, 0, 6, 0, 1, 0]
