"""The short form of the campaign. Each run goes on until what it must show has happened, so no timing decides it."""

from bench.faults import stage
from bench.faults.seats import PLAIN

IN_TMUX = [("one", "auto"), ("one", "auto"), ("one", "send")]


def test_no_note_goes_wrong_through_every_fault():
    plan = stage.Plan(seed=1, notes=40, kill_every=0, fault_every=6, places=[*IN_TMUX, (PLAIN, "auto")])
    score = stage.run(plan)
    assert stage.is_as_expected(plan, score), score.report()


def test_a_blind_sender_fails_on_every_count():
    plan = stage.Plan(seed=1, notes=0, kill_every=0, fault_every=10, places=IN_TMUX, blind=True)
    score = stage.run(plan)
    assert stage.is_as_expected(plan, score), score.report()
