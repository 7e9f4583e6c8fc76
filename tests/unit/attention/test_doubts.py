"""Unknown is never idle, and a screen never ends a turn that the agent has reported."""

import pytest
from msgspec.structs import replace

from harness.sessions import changed, session_with
from thenq.core.attention import alerts, needs
from thenq.core.delivery.decision import Facts
from thenq.core.sessions import turns
from thenq.core.sessions.events import CutShort, Prompted, Stopped
from thenq.core.sessions.screen import Evidence, Screen, Watch, events_of, is_fully_read
from thenq.core.sessions.session import LastingDoubt, Pane

FREE = session_with(
    id="s",
    agent="a",
    agent_name="A",
    cwd="/p",
    created_at=0,
    since=0,
    palette_color="",
    status="idle",
    hooked=True,
    pane=Pane("", "%1"),
)


def after_looking_at(session, screen, at=20, **evidence):
    watch = Watch().after(screen, at)
    for now in (at, at + 5, at + 3600):
        for event in events_of(session, watch.after(screen, now), Evidence(**evidence), now):
            session = turns.apply(session, event, now)
    return session


@pytest.mark.parametrize("reports_cuts", [True, False])
@pytest.mark.parametrize("screen", [Screen("input"), Screen("input", reply="Done."), Screen("unknown")])
def test_only_the_agent_ends_a_turn_that_it_has_reported(screen, reports_cuts):
    session = after_looking_at(turns.apply(FREE, Prompted("go", at=10), 10), screen, reports_cuts=reports_cuts)
    assert session.state == "busy"
    stopped = turns.apply(session, Stopped("Done.", at=4000), 4000)
    assert after_looking_at(stopped, Screen("input"), 4000).state == "idle"


def test_a_screen_ends_a_turn_that_only_a_screen_has_shown_unless_it_hides_it():
    session = turns.apply(FREE, Prompted("go", reported=False, at=10), 10)
    assert after_looking_at(session, Screen("input", reply="Done.")).state == "idle"
    assert after_looking_at(session, Screen("input", reply="Done.", hides_turn=True)).state == "busy"


def test_a_screen_that_winds_down_after_esc_begins_no_turn():
    busy = Screen("input", busy=True)
    cut = turns.apply(turns.apply(FREE, Prompted("go", at=10), 10), CutShort("interrupted", at=21), 21)
    lagging = after_looking_at(cut, busy, at=20)
    assert (lagging.turn.is_open, lagging.outcome.pause) == (False, "interrupted")
    anew = after_looking_at(cut, busy, at=22)
    assert (anew.turn.is_open, anew.outcome.pause) == (True, None)


@pytest.mark.parametrize("busy", [True, False])
def test_no_screen_shows_a_prompt_while_the_note_is_in_the_box(busy):
    session = FREE.with_place(hooked=False).with_screen(mark="before||earlier")
    watch = Watch().after(Screen("input", "the note", busy, prompt="the note", reply="Done."), 20)
    for in_box in (True, False):
        events = events_of(session, watch, Evidence(entered=True, in_box=in_box), 20)
        assert any(isinstance(event, Prompted) for event in events) != in_box


def test_a_still_screen_is_looked_at_until_all_that_it_shows_has_counted():
    watch = Watch().after(Screen("input", reply=""), 20)
    assert is_fully_read(FREE, watch, drawn_until=18)
    assert not is_fully_read(FREE, watch, drawn_until=19.5)
    assert not is_fully_read(FREE.with_turn(heard_at=19.5), watch, drawn_until=18)
    assert not is_fully_read(FREE.with_turn(phase="open"), watch, drawn_until=18)
    assert not is_fully_read(FREE, replace(watch, awaits_clear=True), drawn_until=18)


@pytest.mark.parametrize(
    ("facts", "doubt"),
    [
        ({}, None),
        ({"status": "unknown"}, "unknown_screen"),
        ({"status": "unknown", "hides_turn": True}, "hidden_turn"),
        ({"status": "unknown", "pane": None}, "out_of_sight"),
        ({"status": "unknown", "turn_open": True}, "unknown_screen"),
        ({"status": "unknown", "report": "a script's row"}, None),
        ({"obstacle": "unknown_screen"}, "unknown_screen"),
        ({"obstacle": "draft"}, None),
        ({"pause": "unread"}, "unread_turn"),
        ({"turn_open": True}, None),
        ({"turn_open": True, "looks_idle": True}, "no_report"),
    ],
)
def test_what_is_in_doubt(facts, doubt):
    assert needs.doubt_about(changed(FREE, **facts)) == doubt


@pytest.mark.parametrize("keeps_note", [True, False])
def test_it_alerts_and_outlasts_a_look_only_while_it_keeps_a_note(keeps_note):
    session = FREE.with_turn(status="unknown").with_queue(doubt=LastingDoubt("unknown_screen", 30, keeps_note))
    assert needs.need_of(session).kind == "unknown" and needs.need_of(session.with_turn(status="idle")) is None
    assert bool(needs.need_of(replace(session, seen_at=40))) == keeps_note
    assert bool(alerts.alert_of(Facts(session=session, notes=[], auto=True, budget=3))) == keeps_note
