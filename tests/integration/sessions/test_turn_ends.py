"""Hooks, the status file and the transcript that disagree, lag or stay silent about a turn's end."""

import re
from pathlib import Path

import psutil
import pytest

QUESTION = "Should I commit to main?"


@pytest.mark.hazard("stuck on busy after Esc")
def test_esc_with_no_hook_is_read_from_the_transcript(shared, agent):
    agent.begin("work")
    note = agent.park("run the tests")
    agent.auto()
    agent.record("user", promptId=agent.turn, message={"content": "[Request interrupted by user]"})
    agent.wait_state("interrupted")
    agent.status("idle")
    assert agent.session()["state"] == "interrupted"
    assert shared.note(note)["hold"] == "interrupted" and agent.keys() == ""


@pytest.mark.hazard("transcript lags Stop")
def test_the_payload_is_judged_and_with_no_text_the_queue_holds(shared, puppets):
    for message, hold in ((QUESTION, "question"), (None, "unread_turn")):
        agent = puppets()
        agent.begin("first")
        agent.record_reply("All done.")
        agent.finish("All done.")
        agent.wait_state("idle")
        agent.begin("second")
        note = agent.park("run the tests")
        agent.auto()
        agent.finish(message)
        shared.wait_note(note, status="queued", hold=hold)
        agent.record_reply(QUESTION)
        assert agent.wait_state("asking")["question"] == QUESTION and agent.keys() == ""


def test_a_prompt_hook_that_comes_after_its_turn_does_not_hide_the_turns_end(shared, agent):
    note = agent.park("run the tests", send=True)
    agent.begin(text := agent.submitted(), hook=False)
    transcript, agent.transcript = agent.transcript, agent.transcript.with_suffix(".unread")
    agent.record("user", promptId=agent.turn, message={"content": text})
    agent.record_reply("They pass.")
    written, agent.transcript = agent.transcript, transcript
    # On a busy machine this call is served before the transcript is read, and the Stop call misses its deadline.
    agent.hook("UserPromptSubmit", prompt=text)
    written.rename(transcript)
    agent.status("idle")
    shared.wait_note(note, status="done", result="They pass.")


@pytest.mark.hazard("nested claude takes over the pane")
def test_a_subagents_words_do_not_end_the_turn(shared, agent):
    agent.begin("work")
    note = agent.park("run the tests", send=True)
    for event in ("SubagentStop", "Stop", "StopFailure", "SessionEnd"):
        agent.hook(event, agent_id="helper", last_assistant_message="The helper is done.")
    agent.record_reply("The helper is done.", isSidechain=True)
    assert agent.session()["state"] == "busy" and shared.note(note)["hold"] == "busy" and agent.keys() == ""
    agent.finish()
    agent.takes(note)


@pytest.mark.hazard("subagent count never reaches zero")
@pytest.mark.hazard("Stop while background agents run")
def test_the_stop_payload_alone_says_whether_subagents_run(shared, agent):
    agent.begin("delegate")
    agent.hook("SubagentStart", agent_id="killed")
    note = agent.park("run the tests", send=True)
    agent.finish(background_tasks=[])
    agent.takes(note)

    agent.begin("delegate again")
    note = agent.park("update the docs", send=True)
    agent.hook("Stop", last_assistant_message="ok", background_tasks=[{"type": "subagent", "status": "running"}])
    shared.wait_note(note, status="armed", hold="background")
    assert agent.keys() == ""
    shared.api(f"/api/notes/{note}/send", {"force": True, "only": "background"})
    assert agent.submitted() == "update the docs"


@pytest.mark.hazard("memory grows with the transcript")
def test_only_the_end_of_a_huge_transcript_is_read(shared, agent):
    backend = psutil.Process(shared.backend.pid)

    def read_and_peak():
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{backend.pid}/status").read_text())
        return backend.io_counters().read_chars, int(peak[1]) << 10

    agent.begin("work")
    read, peak = read_and_peak()
    transcript, agent.transcript = agent.transcript, agent.transcript.with_suffix(".unread")
    agent.record("user", message={"content": "work"})
    with agent.transcript.open("r+") as file:
        file.truncate(200 << 20)
    agent.record("user", message={"content": [{"type": "tool_result", "content": "x" * (5 << 20)}]})
    agent.record_reply(QUESTION)
    written, agent.transcript = agent.transcript, transcript
    written.rename(transcript)
    agent.finish(None)
    assert agent.wait_state("asking")["question"] == QUESTION
    read_now, peak_now = read_and_peak()
    assert read_now - read < 20 << 20 and peak_now - peak < 20 << 20
