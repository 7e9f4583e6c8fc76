import pytest

from harness.sessions import session_with
from thenq.core.sessions.events import CutShort
from thenq.core.sessions.screen import Evidence, Screen, Watch, events_of

IN_TURN = session_with(status="busy", turn_open=True, turn_reported=True, heard_at=1)


@pytest.mark.parametrize(
    ("draft", "last_prompt", "is_cut"),
    [("the note", "an earlier one", True), ("the note", "the note", False), ("other words", "an earlier one", False)],
)
def test_a_note_back_in_the_box_was_interrupted_though_no_read_saw_it_at_work(draft, last_prompt, is_cut):
    watch = Watch(Screen("input", draft, prompt=last_prompt), changed_at=2, has_caught_up=True)
    events = events_of(IN_TURN, watch, Evidence(reports_cuts=False, running=("the note",)), 5)
    assert any(isinstance(event, CutShort) for event in events) == is_cut
