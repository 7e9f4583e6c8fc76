"""Which process, pane and conversation a tab stands for."""

import shlex
from pathlib import Path

import psutil
import pytest

from harness.puppet import SLEEP, Puppet, call
from harness.waiting import wait_for
from thenq.system import tmux


@pytest.mark.hazard("pane id reuse")
def test_notes_wait_when_a_new_server_gives_their_pane_id_to_another_agent(shared, puppets):
    old = puppets(server="restarted")
    old.begin("work")
    note = old.park("for the old one", send=True)
    old.auto()
    socket = old.pane.tmux("display", "-p", "#{socket_path}").strip()
    old.pane.tmux("kill-server")
    wait_for(lambda: not tmux.is_listening(socket))
    new = puppets(server="restarted")
    assert new.pane.id == old.pane.id and new.id != old.id

    shared.api(f"/api/notes/{note}/send", {"force": True, "now": True})
    shared.wait_note(note, hold="no_agent", session=old.id)
    new.takes(new.park("for the new one", send=True))
    assert new.keys() == ""


@pytest.mark.hazard("/clear orphans the session")
@pytest.mark.parametrize("end_first", [True, False], ids=["end, start", "start, end"])
def test_one_tab_follows_a_clear_while_the_status_file_lags(shared, agent, end_first):
    agent.record("custom-title", customTitle="billing")
    agent.begin("work")
    agent.finish("Should I commit to main?")
    agent.wait_state("asking")
    notes = [agent.park("run the tests"), agent.park("update the docs")]
    agent.auto()
    agent.draw("a draft that holds them")
    agent.pane.wait_screen("a draft")
    assert agent.session()["label"] == "billing"

    calls = [
        ("SessionEnd", {"reason": "clear", "session_id": agent.conversation}),
        ("SessionStart", {"source": "clear"}),
    ]
    agent.new_conversation()
    for event, fields in calls if end_first else calls[::-1]:
        agent.hook(event, **fields)
        assert agent.session()["state"] != "ended"
        assert [each["id"] for each in shared.state()["sessions"] if each["cwd"] == agent.cwd] == [agent.id]
    expected = {"conversation": agent.conversation, "label": "billing", "auto": True}
    assert agent.session().items() >= expected.items()
    agent.status("idle")
    agent.draw()
    for note in notes:
        agent.takes(note)


@pytest.mark.hazard("tmux error read as session gone")
def test_a_tmux_that_fails_for_a_while_costs_no_session_and_no_note(shared, puppets):
    agent = puppets(server="failing")
    socket = Path(agent.pane.tmux("display", "-p", "#{socket_path}").strip())
    away = socket.rename(shared.home / "socket")
    try:
        note = agent.force("run the tests")
        shared.wait_note(note, status="armed", hold="no_route", session=agent.id)
        during = agent.session()
        assert (during["id"], during["pane"]) == (agent.id, agent.pane.id) and during["state"] != "ended"
        assert agent.keys() == ""
    finally:
        away.rename(socket)
    agent.takes(note)


@pytest.mark.hazard("hook runs without TMUX")
def test_an_agent_that_names_no_tmux_is_found_by_its_terminal(shared, puppets):
    agent = puppets(f"unset TMUX TMUX_PANE; {SLEEP}")
    wait_for(lambda: agent.session()["pane"] == agent.pane.id, "its pane")
    agent.takes(agent.force("run the tests"))


@pytest.mark.hazard("hook runs without TMUX")
def test_an_agent_on_no_known_server_is_listed_and_says_why_its_notes_wait(shared, puppets):
    agent = puppets(f"unset TMUX TMUX_PANE; {SLEEP}", server="../hidden")
    assert agent.session()["pane"] is None
    shared.wait_note(agent.force("run the tests"), status="armed", hold="no_route")
    assert agent.keys() == ""


@pytest.mark.hazard("CLAUDE_CONFIG_DIR ignored")
def test_a_second_accounts_session_is_followed_in_its_own_folder(shared, puppets):
    home = shared.home / "second account"
    usual, second = puppets(), puppets(f"export CLAUDE_CONFIG_DIR={shlex.quote(str(home))}; {SLEEP}", home=home)
    second.status("waiting")
    assert (usual.session()["state"], second.session()["state"]) == ("idle", "waiting")
    second.transcript = shared.home / "named by the event.jsonl"
    second.begin("work")
    second.record("custom-title", customTitle="other account")
    assert second.session()["label"] == "other account"


def test_a_launched_agent_that_draws_its_box_before_it_speaks_is_not_taken_for_a_wrapper(shared):
    (folder := shared.home / "launched").mkdir()
    started = shared.api("/api/sessions", {"path": str(folder)})
    leader = psutil.Process(int(shared.tmux("display", "-p", "-t", "=claude-launched:", "#{pane_pid}")))
    agent = Puppet(shared, wait_for(leader.children)[0].pid)

    def row():
        return next(each for each in shared.state()["sessions"] if each["id"] == started["session"])

    # Its screen alone looks like a turn whose end cannot be read.
    wait_for(lambda: row()["pid"] == leader.pid, row)
    call(shared, "/control/refresh")
    agent.record("custom-title", customTitle="launched")
    assert agent.announce().id == started["session"]
    agent.takes(agent.park("run the tests", send=True))
    assert agent.session()["can_clear"]
    agent.close()
    wait_for(lambda: agent.id in [each["session"] for each in shared.api("/api/restorable")], row)
