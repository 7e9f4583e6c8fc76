"""Hooks tell of a `/resume` before the status file does."""

import time

import pytest

from harness.puppet import SLEEP, Puppet, call


@pytest.mark.parametrize("was_polled", [True, False], ids=["polled before", "never polled"])
def test_a_status_from_before_a_resume_neither_undoes_it_nor_opens_a_turn(served, was_polled):
    pane = served.open_pane(SLEEP, "project")
    agent = Puppet(served, int(pane.tmux("display", "-p", "-t", pane.id, "#{pane_pid}")))
    if was_polled:
        agent.status("idle")
    agent.hook("SessionStart", source="startup")
    agent.id, left = agent.session()["id"], agent.conversation
    note, prompted_at = agent.park("for the conversation that is left"), time.time()
    agent.turn = "first"
    agent.hook("UserPromptSubmit", prompt="Hello")
    agent.hook("Stop", last_assistant_message="Hi.")

    agent.hook("SessionEnd", reason="resume")
    agent.new_conversation()
    agent.hook("SessionStart", source="resume")
    for named in ({"sessionId": left, "promptedAt": prompted_at * 1000}, {}):
        agent.status("idle", **named)
        call(served, "/control/refresh")
        live = [each for each in served.state()["sessions"] if each["state"] != "ended"]
        assert [(each["conversation"], each["state"]) for each in live] == [(agent.conversation, "idle")]
        assert served.note(note)["hold"] == "no_agent"
    agent.close()
