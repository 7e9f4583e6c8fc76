"""One scenario for every real agent CLI but Claude Code, which has tests of its own."""

import json

import pytest

from harness import clis
from harness.round_trip import lost_call, missed_ending
from harness.waiting import wait_for


@pytest.mark.parametrize("hooks", [False, True], ids=["no-hooks", "hooks"])
@pytest.mark.parametrize("agent", clis.AGENTS)
@pytest.mark.hazard("Codex paste burst")
def test_the_scenario(world, agent, hooks):
    cli, model = clis.driver(agent, world), world.models
    world.serve()
    world.thenq("config", "set", "max_auto_advance", "99")
    pane = cli.start(hooks=hooks)
    session = pane.wait_state("idle")
    assert (session["agent"], session["pane"]) == (agent, pane.id)
    world.thenq("auto", session["id"], "on")

    def send(text):
        return world.api("/api/notes", {"text": text, "session": session["id"], "send": True})["id"]

    def park(text):
        return world.api("/api/notes", {"text": text, "session": session["id"]})["id"]

    # Held while busy. A multi-line note arrives once, and a leading ! stays text.
    first = park("note-one\nsecond line ünï [[until free]] [[say The first is done.]]")
    bang = park("!touch ran-in-a-shell")
    world.wait_note(first, status="running")
    world.wait_note(bang, hold="busy")
    wait_for(lambda: model.received("note-one\nsecond line ünï"), lambda: model.prompts)
    model.release("free")
    assert "The first is done." in world.wait_note(first, status="done")["result"]
    world.wait_note(bang, status="done")
    assert pane.session()["hooked"] == hooks

    if hooks:
        missed_ending(world, pane, model)
    if hooks and agent != "opencode":
        lost_call(world, pane, model)

    if session["can_clear"]:
        fresh = pane.add("note-fresh", "--fresh")
        world.wait_note(fresh, status="done", result="ok")
        sent = [json.dumps(body) for body in model.bodies if "note-fresh" in json.dumps(body)]
        assert sent and not any("note-one" in body for body in sent)

    # Held on a draft, and on a question.
    cli.type(pane, "halftyped")
    asking = park("note-two [[say Which database should I use?]]")
    world.wait_note(asking, hold="draft")
    cli.erase(pane, "halftyped")
    approval = park("note-three [[bash touch approved]]")
    world.wait_note(approval, hold="question")
    assert pane.session()["question"] == "Which database should I use?"
    world.thenq("reply", session["id"], "note-reply")

    # Held on an approval dialog.
    pane.wait_state("waiting")
    stopped = send("note-four [[until never]]")
    world.wait_note(stopped, hold="dialog")
    assert [row["need"]["group"] for row in world.api("/api/waiting")] == [0]
    cli.refuse(pane)
    # Some agents go on after a refusal, and some stop, which Send overrides.
    wait_for(lambda: (note := world.note(stopped))["status"] == "running" or note["hold"] == "interrupted", pane.screen)
    if world.note(stopped)["status"] != "running":
        world.api(f"/api/notes/{stopped}/send", {})
    world.wait_note(stopped, status="running")

    # Esc and an API error each cut their note short, and hold the next.
    failing = park("note-five [[http 400]]")
    wait_for(lambda: model.received("note-four"), lambda: model.prompts)
    cli.interrupt(pane)
    pane.wait_state("interrupted")
    world.wait_note(stopped, status="cut_short")
    world.wait_note(failing, status="queued", hold="interrupted")
    cli.after_interrupt(pane)
    last = park("note-six")
    world.api(f"/api/notes/{failing}/send", {})
    pane.wait_state("error")
    world.wait_note(failing, status="cut_short")
    world.wait_note(last, status="queued", hold="error")

    words = ["note-one", "!touch ran-in-a-shell", "note-two", "note-reply", "note-three", "note-four", "note-five"]
    assert [model.received(each)[0] for each in words] == sorted(model.received(each)[0] for each in words)
    assert [len(model.received(each)) for each in words[:5]] == [1] * 5 and not model.received("note-six")
    assert not (pane.cwd / "ran-in-a-shell").exists() and not (pane.cwd / "approved").exists()
    assert len(world.state()["sessions"]) == 1
