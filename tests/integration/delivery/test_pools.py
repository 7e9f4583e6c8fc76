"""A project's shared queue."""

import os
import signal

from harness.puppet import SLEEP, Puppet
from harness.sessions import session_with
from harness.waiting import wait_for
from thenq.core.delivery.decision import decide
from thenq.core.sessions.session import Pane
from thenq.services.delivery import claims, facts
from thenq.services.delivery.routes.tmux import Tmux
from thenq.services.notes import queue
from thenq.services.review import hand_overs


def pooled(world, folder, text, **conditions):
    return world.api("/api/notes", {"text": text, "pool": str(folder), "conditions": conditions})["id"]


def join(world, agent):
    assert world.api(f"/api/sessions/{agent.id}/pool", {})["pool"] == agent.cwd


def neighbour(world, agent):
    pane = world.open_pane(SLEEP, agent.cwd)
    return Puppet(world, int(pane.tmux("display", "-p", "-t", pane.id, "#{pane_pid}"))).announce()


def test_members_race_for_few_notes_and_each_goes_once(served):
    folder = (panes := [served.stand_in(f"agent-{number}", project="shop") for number in range(4)])[0].cwd
    wait_for(lambda: [each["state"] for each in served.state()["sessions"]] == ["idle"] * 4, served.state)
    members = [each["id"] for each in served.state()["sessions"]]
    served.api("/api/pause", {"on": True})
    for member in members:
        served.api(f"/api/sessions/{member}/pool", {})
    notes = [pooled(served, folder, text) for text in ("one", "two")]
    assert [(each["members"], len(each["notes"])) for each in served.api("/api/pools")] == [(members, 2)]
    assert served.state()["notes"] == [] and served.thenq("list").stdout.count("pool shop") == 2

    served.kill_backend()
    served.serve()
    served.api("/api/pause", {"on": False})
    notes.append(served.thenq("add", "--pool", folder, "three").stdout.strip())
    wait_for(lambda: len(served.api("/api/history")) == 3, lambda: served.thenq("log").stdout)
    assert all(len(served.note(note)["attempts"]) == 1 and served.note(note)["session"] in members for note in notes)
    assert sorted(panes[0].prompts()) == ["one", "three", "two"]


def test_conditions_hold_and_own_notes_come_first(shared, agent):
    own = agent.park("own", conditions={"parked": True})
    waiting = pooled(shared, agent.cwd, "waiting", after=own)
    checked = pooled(shared, agent.cwd, "checked", check="test -e ready")
    plain = pooled(shared, agent.cwd, "plain")
    assert shared.json("pool", "join", agent.id)["auto"] is False
    agent.begin(agent.submitted())
    assert shared.wait_note(plain, status="running")["session"] == agent.id
    holds = [shared.json("get", note)["hold_detail"] for note in (waiting, checked)]
    assert holds == ["after", "check_failed"]

    shared.api(f"/api/notes/{own}/send", {})
    (agent.pane.cwd / "ready").touch()
    agent.finish()
    for note in (own, waiting, checked):
        agent.takes(note)
    assert shared.api(f"/api/sessions/{agent.id}/pool", method="DELETE")["pool"] is None


def test_a_pools_note_goes_when_its_time_has_come(shared, agent):
    join(shared, agent)
    agent.takes(pooled(shared, agent.cwd, "timed", at="+1s"))


def test_a_note_that_was_handed_over_never_returns(shared, agent):
    join(shared, agent)
    note = pooled(shared, agent.cwd, "once")
    assert agent.submitted() == "once"
    join(shared, other := neighbour(shared, agent))
    os.kill(agent.pid, signal.SIGKILL)
    wait_for(lambda: agent.session() is None)
    shared.wait_note(note, status="unconfirmed", session=agent.id)
    shared.api(f"/api/sessions/{agent.id}/close", {})
    shared.wait_note(note, status="unconfirmed", session=None, pool=None)
    assert other.keys() == ""
    other.close()


def test_a_claim_that_is_taken_back_returns_the_note_to_its_place(app):
    free = session_with(agent="claude", cwd="/", status="idle", pool="/shop")
    member = app.sessions.save(free.with_place(pane=Pane("/socket", "%0")))
    notes = [queue.add(app, text, None, pool="/shop") for text in ("one", "two")]
    known = facts.stored(app, member.id)
    claim = claims.claim(app, known, decide(known), Tmux(), hand_overs.baseline(app, member))
    assert (claim.note.session, app.notes.open(notes[0].tab)) == (member.id, notes[1:])
    claims.take_back(app, claim)
    assert [(each.id, each.status) for each in app.notes.open(notes[0].tab)] == [(each.id, "queued") for each in notes]


def test_a_member_that_has_stalled_goes_on_with_the_pools_note(shared, agent):
    join(shared, agent)
    agent.begin("mine")
    note = pooled(shared, agent.cwd, "next")
    agent.hook("StopFailure", error="invalid_request", last_assistant_message="API Error: 400")
    agent.status("idle")
    wait_for(lambda: (need := agent.session()["need"]) and need["stall"], agent.session)
    assert shared.json("go-on", agent.id) == {"cause": "error", "action": "send", "note": note}
    agent.takes(note)
