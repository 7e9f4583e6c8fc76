"""A note counts as taken when the agent says so: no sooner, however late, and it is pasted once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from thenq.services.delivery.paste import MAX_ENTERS, RECEIPT_SECONDS


@pytest.mark.hazard("Codex paste burst")
def test_enter_comes_by_itself_and_only_once_the_text_shows(agent):
    agent.park("run the tests", send=True)
    text = agent.pasted()
    assert agent.keys(0.3) == ""
    agent.draw(text)
    assert agent.keys(30) == "\r"


@pytest.mark.hazard("pasted but not submitted")
def test_a_dropped_enter_is_repeated_alone_and_not_for_ever(shared, agent):
    note = agent.park("run the tests", send=True)
    agent.draw(text := agent.pasted())
    assert agent.keys(30) == "\r"
    assert shared.note(note)["status"] == "unconfirmed"
    assert agent.keys(30) == "\r"
    agent.draw()
    agent.begin(text)
    agent.finish()
    shared.wait_note(note, status="done")

    note = agent.park("update the docs", send=True)
    agent.draw(agent.pasted())
    shared.wait_note(note, status="unconfirmed", in_box=True)
    assert agent.keys() == "\r" * MAX_ENTERS


@pytest.mark.hazard("pasted but not submitted")
def test_enter_is_not_repeated_on_what_the_user_has_typed_since(agent):
    agent.park("run the tests", send=True)
    agent.draw(agent.pasted())
    assert agent.keys(30) == "\r"
    agent.draw("no, wait")
    assert agent.keys(RECEIPT_SECONDS + 0.5) == ""


@pytest.mark.hazard("false failure invites a double run")
def test_a_late_receipt_settles_a_note_also_after_a_restart(shared, agent):
    note = agent.park("run the tests", send=True)
    text = agent.submitted()
    follower = agent.park("update the docs", send=True)
    assert agent.keys(RECEIPT_SECONDS + 0.5) == ""
    shared.kill_backend()
    shared.serve()
    shared.wait_note(follower, hold="unconfirmed")
    assert shared.note(note)["status"] == "unconfirmed" and agent.keys() == ""
    agent.begin(text)
    agent.finish()
    shared.wait_note(note, status="done")
    agent.takes(follower)


@pytest.mark.hazard("queued /new drops the rest")
def test_a_command_is_taken_however_long_its_screen_takes_to_come_back(shared, agent):
    command, follower = agent.park("/reload", command=True, send=True), agent.park("run the tests", send=True)
    agent.draw(agent.pasted())
    assert agent.keys(30) == "\r"
    agent.draw_dialog("Loading")
    assert agent.keys(RECEIPT_SECONDS + 0.5) == ""
    agent.draw()
    shared.wait_note(command, status="done")
    agent.takes(follower)


@pytest.mark.hazard("machine message counted as the user")
def test_a_task_notice_answers_nothing_and_is_no_receipt(shared, agent):
    def notice(words):
        agent.begin(f"<task-notification>\n<summary>{words}</summary>\n</task-notification>")
        agent.finish("Noted.")

    agent.park("clean up")
    agent.auto()
    agent.begin(agent.submitted())
    agent.finish("Should I commit to main?")
    agent.wait_state("asking")
    held = agent.park("run the integration tests")
    notice("The build has finished")
    assert agent.wait_state("asking")["auto_used"] == 1
    shared.wait_note(held, status="queued", hold="question")

    shared.api(f"/api/notes/{held}/send", {"force": True})
    agent.submitted()
    notice('The command "run the integration tests" has finished')
    assert shared.note(held)["status"] == "unconfirmed"


@pytest.mark.hazard("notes swapped between sessions")
@pytest.mark.hazard("queue moves only when visible")
def test_eight_turns_that_end_together_each_get_their_own_note(shared, puppets):
    agents, rounds = [puppets() for _ in range(8)], 20
    shared.tmux("set-buffer", "the user's own")
    texts = {agent: [f"note {number} for {agent.pid}" for number in range(rounds)] for agent in agents}
    for agent in agents:
        agent.begin("work")
        agent.auto()
        for text in texts[agent]:
            agent.park(text)

    def next_turn(agent):
        agent.finish()
        agent.begin(text := agent.submitted())
        return text

    with ThreadPoolExecutor(len(agents)) as pool:
        for number in range(rounds):
            assert list(pool.map(next_turn, agents)) == [texts[agent][number] for agent in agents]
    assert [agent.keys() for agent in agents] == [""] * len(agents)
    assert shared.tmux("list-buffers", "-F", "#{buffer_sample}") == "the user's own\n"
