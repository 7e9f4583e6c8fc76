from itertools import combinations

import pytest
from msgspec.structs import replace

from harness.sessions import changed, session_with
from thenq.core import holds
from thenq.core.delivery.decision import Facts, Held, Send, decide
from thenq.core.notes.conditions import Conditions
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Pane

FREE = session_with(palette_color="#000000", status="idle")
IN_TMUX = FREE.with_place(pane=Pane("/socket", "%0"))
NOTE = Note(id="n", text="go", session="s", created_at=0)
# In the order in which they are reported.
CAUSES = {
    "no_agent": {"suspended": True},
    "no_route": {"pane": None},
    "dialog": {"status": "waiting"},
    "busy": {"turn_open": True},
    "question": {"question": "Sure?"},
    "limit": {"pause": "limited"},
    "background": {"subagents": 1},
    "draft": {"obstacle": "draft"},
    "budget": {"auto_used": 3},
}


def decided(session, *notes, **options):
    return decide(Facts(session=session, notes=notes or [NOTE], **{"auto": True, "budget": 3, **options}))


@pytest.mark.parametrize(("first", "second"), list(combinations(CAUSES, 2)))
def test_the_first_hold_that_applies_is_reported(first, second):
    assert decided(changed(IN_TMUX, **CAUSES[first], **CAUSES[second])) == Held(NOTE, first)


def test_with_auto_off_only_an_armed_note_goes():
    armed = replace(NOTE, id="later", status="armed")
    assert decided(IN_TMUX, auto=False) == Held(NOTE, "auto_off")
    assert decided(IN_TMUX.with_queue(auto_used=3), NOTE, armed, auto=False) == Send(armed, "tmux")


def test_nothing_passes_an_unconfirmed_note_or_one_being_edited():
    assert decided(IN_TMUX, replace(NOTE, id="first", status="unconfirmed"), NOTE).hold == "unconfirmed"
    assert decided(IN_TMUX, replace(NOTE, id="first", editing=True), NOTE).hold == "editing"


def test_no_override_reaches_a_hold_that_protects_the_screen():
    never = {"no_agent", "no_route", "dialog", "unconfirmed", "editing", "draft", "copy_mode", "unknown_screen"}
    never.add("small_pane")
    assert not holds.overridable(force=True, now=True) & never
    assert not holds.overridable(force=False, now=False) & {"busy", "question", "background"}
    assert holds.overridable(force=True, now=False, only="check") & {"check", "question", "paused"} == {"check"}


def test_routes_outside_tmux():
    plain = changed(FREE, hooked=True, inbox="/inbox", max_continuations=7)
    assert decided(plain).route == "inbox"
    assert decided(plain, use_inbox=False).hold == "no_route"
    assert decided(plain, via="stop_reply").route == "stop_reply"
    assert decided(plain.with_turn(continuations=7), via="stop_reply").hold == "no_route"
    assert decided(plain, replace(NOTE, command=True)).hold == "no_route"


def test_an_armed_note_keeps_its_place_while_it_is_edited():
    edited, second = replace(NOTE, id="first", status="armed", editing=True), replace(NOTE, status="armed")
    assert decided(IN_TMUX, edited, second) == Held(edited, "editing")


@pytest.mark.parametrize("cause", CAUSES)
def test_no_hold_of_the_session_keeps_a_note_from_the_next_command(cause):
    assert decided(changed(IN_TMUX, **CAUSES[cause]), via="next", auto=False, paused=True) == Send(NOTE, "next")


@pytest.mark.parametrize("wanted", [{"parked": True}, {"at": 5}, {"after": "other"}, {"fresh": True}, {"check": "x"}])
def test_the_next_command_passes_over_a_note_with_a_condition(wanted):
    first = replace(NOTE, id="first", conditions=Conditions(**wanted))
    assert decided(IN_TMUX, first, NOTE, via="next", awaited={"other": "running"}) == Send(NOTE, "next")


def test_the_next_command_waits_for_an_edit():
    assert decided(IN_TMUX, replace(NOTE, id="first", editing=True), NOTE, via="next").hold == "editing"


def test_a_stop_hook_gets_no_note_that_can_be_typed():
    assert decided(changed(IN_TMUX, hooked=True, max_continuations=7), via="stop_reply").hold == "no_route"
