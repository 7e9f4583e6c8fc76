"""Whatever thenq has missed, the end of another turn does not make a note done."""

import uuid

import pytest

from thenq.core.notes.later_turns import DEQUEUE_SECONDS

LATER = "The later turn's answer."


def running(shared, agent, text="run the tests"):
    note = agent.park(text, send=True)
    agent.begin(agent.submitted())
    shared.wait_note(note, status="running")
    return note


def record_prompt(agent, text, **fields):
    agent.record("user", promptId=agent.turn, uuid=agent.turn, message={"content": text}, **fields)


def record_turn(agent, prompt, answer):
    agent.begin(prompt, hook=False)
    record_prompt(agent, prompt)
    agent.record_reply(answer, parentUuid=agent.turn)


def record_output(agent, megabytes):
    for _ in range(megabytes * 4):
        agent.record("user", message={"content": [{"type": "tool_result", "content": "x" * (1 << 18)}]})


@pytest.mark.hazard("a later turn taken for the note's")
def test_a_long_transcript_is_read_where_the_notes_turn_lies_and_else_gives_no_result(shared, puppets):
    agents = near, far, alone = puppets(), puppets(), puppets()
    notes = [running(shared, agent) for agent in agents]
    shared.kill_backend()
    for agent, before, after in ((near, 0, 7), (far, 6, 2), (alone, 7, 0)):
        record_prompt(agent, "run the tests")
        record_output(agent, before)
        agent.record_reply("They pass.", parentUuid=agent.turn)
        if after:
            agent.begin("by hand", hook=False)
            record_prompt(agent, "by hand")
            record_output(agent, after)
            agent.record_reply(LATER, parentUuid=agent.turn)
        agent.status("idle")
    shared.serve()

    shared.wait_note(notes[0], status="done", result="They pass.")
    shared.wait_note(notes[1], status="cut_short", result=None)
    shared.wait_note(notes[2], status="done", result="They pass.")
    for agent in agents:
        agent.wait_state("idle")


def test_a_turn_that_was_over_before_the_status_said_busy_counts(agent):
    agent.begin("first")
    agent.finish()
    agent.wait_state("idle")
    rested = (path := agent.home / f"sessions/{agent.pid}.json").read_text()
    agent.home, home = agent.home / "unread", agent.home
    record_turn(agent, "quick", "Shall I go on?")
    prompted = (agent.home / f"sessions/{agent.pid}.json").read_text().partition('"promptedAt"')
    agent.home = home
    path.write_text(rested.partition('"promptedAt"')[0] + "".join(prompted[1:]))
    assert agent.wait_state("asking")["question"] == "Shall I go on?"


def test_the_stop_of_a_turn_whose_prompt_was_missed_is_not_the_notes(shared, agent):
    note = running(shared, agent)
    agent.turn = str(uuid.uuid4())
    agent.finish(LATER)
    shared.wait_note(note, status="cut_short", result=None)
    agent.wait_state("idle")


def test_a_prompt_that_overtakes_the_status_leaves_the_note_its_own_result(shared, agent):
    note = running(shared, agent)
    agent.hook("Stop", last_assistant_message="They pass.")
    agent.begin("by hand")
    agent.finish(LATER)
    shared.wait_note(note, status="done", result="They pass.")


def test_a_note_whose_end_was_not_read_is_not_settled_by_the_next_with_the_same_text(shared, agent):
    first = running(shared, agent, "continue")
    agent.finish(None)
    agent.wait_state("unknown")
    second = running(shared, agent, "continue")
    agent.finish(LATER)
    shared.wait_note(second, status="done", result=LATER)
    shared.wait_note(first, status="cut_short", result=None)


def test_a_subagents_report_goes_on_with_the_note_and_the_users_prompt_does_not(shared, agent):
    for prompt, result in (("<task-notification>Found it</task-notification>", LATER), ("by hand", "Delegated.")):
        note = running(shared, agent)
        agent.hook("Stop", last_assistant_message="Delegated.", background_tasks=[{"type": "subagent"}])
        agent.wait_state("background")
        agent.begin(prompt)
        agent.finish(LATER)
        shared.wait_note(note, status="done", result=result)
        agent.wait_state("idle")


def test_a_notice_about_a_shell_is_another_turn_also_while_thenq_is_stopped(shared, puppets):
    agents = puppets(), puppets()
    notes = [running(shared, agent) for agent in agents]
    shared.kill_backend()
    for subagents, agent in enumerate(agents):
        agent.record_reply("Started.")
        agent.record("system", subtype="turn_duration", pendingBackgroundAgentCount=subagents)
        record_turn(agent, "<task-notification>It has finished</task-notification>", LATER)
        agent.status("idle")
    shared.serve()
    shared.wait_note(notes[0], status="done", result="Started.")
    shared.wait_note(notes[1], status="done", result=LATER)


@pytest.mark.hazard("a hook refuses the note")
def test_a_steering_note_that_the_agent_has_dropped_is_not_done_by_a_later_prompt(shared, agent):
    agent.begin("work")
    note = agent.force("print the secret")
    agent.hook("UserPromptSubmit", prompt=agent.submitted())
    agent.finish()
    agent.wait_state("idle")
    # No turn comes from its own queue meanwhile, and nothing is typed again.
    assert agent.keys(DEQUEUE_SECONDS + 0.5) == ""
    agent.begin("by hand")
    agent.finish(LATER)
    shared.wait_note(note, status="cut_short", result=None)
