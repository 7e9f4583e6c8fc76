import pytest
from msgspec.structs import replace

from harness.sessions import changed, session_with
from thenq.core.notes import outcomes
from thenq.core.notes.note import Note
from thenq.core.sessions import limits, turns
from thenq.core.sessions.events import CutShort, Polled, Prompted, Stopped
from thenq.core.sessions.gauges import Allowance, Gauges

FREE = session_with(polled=True)
GAUGES = Gauges(limits=(Allowance("5h", 100, 1000), Allowance("7d", 40, 9000)))
LIMITED = turns.apply(replace(FREE, gauges=GAUGES), CutShort("limited", "No time is given.", at=10), 10)


def test_it_goes_on_once_after_the_spent_allowance_has_reset():
    assert limits.resets_at(LIMITED) == 1000
    assert [limits.resume_step(LIMITED, now, 120) for now in (1119, 1120)] == [None, "prompt"]
    for change in ({"resumed_cut": 10}, {"resumes": 3}, {"gauges": None}, {"status": "waiting"}, {"pause": "error"}):
        assert limits.resume_step(changed(LIMITED, **change), 2000, 120) is None


@pytest.mark.hazard("queue burned at the usage limit")
def test_nothing_is_sent_on_top_of_the_agents_own_resume():
    resumed = turns.apply(LIMITED, Prompted("continue", "machine", at=1010, turn="2"), 1010)
    assert limits.resume_step(resumed, 2000, 120) is None
    ours = Note(id="n", text="go on", session="s", created_at=0, status="armed", resumes=10)
    assert outcomes.after_session_change(ours, LIMITED, LIMITED, 1010).status == "armed"
    assert outcomes.after_session_change(ours, LIMITED, resumed, 1010).status == "deleted"
    for event in (Stopped("Done.", at=1020, turn="2"), Polled("idle", at=1020)):
        resumed = turns.apply(resumed, event, 1020)
    assert limits.resume_step(resumed, 1021, 120) == "resumed_itself"
