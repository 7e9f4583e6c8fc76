"""A retry and a diff, with every real agent CLI but Claude Code, which has tests of its own.

They run without hooks, where a retry's receipt and its end are the hardest to see.
"""

import pytest

from harness import clis
from harness.review import changed_lines, make_checkout, recorded
from harness.waiting import wait_for

FAILS_ONCE = "test -e ../ran || { touch ../ran; seq 60; echo '@a.txt: !expected 2'; exit 1; }"


@pytest.mark.parametrize("agent", clis.AGENTS)
def test_a_failure_goes_back_once_and_the_next_note_waits_for_the_verdict(world, agent):
    world.serve()
    pane, model = clis.driver(agent, world).start(), world.models
    pane.wait_state("idle")
    checkout = make_checkout(world, pane.cwd)
    first, second = pane.add("note-one [[until edited]]", "--verify", FAILS_ONCE), pane.add("note-two")
    world.thenq("auto", pane.session_id, "on")
    wait_for(lambda: model.received("note-one"), pane.screen)
    (checkout / "new.txt").write_text("new\n")
    model.release("edited")

    assert recorded(world, second)["change"]["lines_added"] == 0
    assert (world.note(first)["verdict"], changed_lines(world, first)) == ("passed", ["+new"])
    rounds = [model.received(text) for text in ("note-one", "!expected 2\n[exit 1]", "note-two")]
    assert list(map(len, rounds)) == [1, 1, 1] and rounds == sorted(rounds)
    assert not model.received("line 29")
