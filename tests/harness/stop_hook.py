"""Checks for a real agent that takes notes from its stop hook, and has a command that clears."""

import json
import re
import time

from harness import clis
from harness.waiting import wait_for


def check_hand_over_outside_tmux(world, agent):
    cli, model = clis.driver(agent, world), world.models
    (cwd := world.home / "project").mkdir()
    cli.configure(cwd)
    world.thenq("install-hooks", "--agent", agent)
    world.serve()
    world.thenq("config", "set", "max_auto_advance", "99")
    # tmux is only its terminal here, on a socket where thenq does not look.
    pane = world.open_pane(f"exec env -u TMUX -u TMUX_PANE {cli.command()}", server="../hidden")
    cli.wait_ready(pane)

    def prompt(text):
        pane.type(text)
        # Gemini takes an Enter within some 40 ms of a paste as a new line, and shows no sign of when that is over.
        time.sleep(0.5)
        pane.keys("Enter")
        wait_for(lambda: model.received(text), lambda: f"the prompt to leave the box:\n{pane.screen()}")

    def park(text):
        return world.api("/api/notes", {"text": text, "session": pane.session_id})["id"]

    prompt("by hand [[until free]]")
    session = pane.wait_state("busy")
    assert (session["agent"], session["pane"]) == (agent, None)
    world.thenq("auto", session["id"], "on")
    notes = [park(f"!note-{number}\nsecond line [[say Part {number} is done.]]") for number in range(5)]
    failing, last = park("note-failing [[http 400]]"), park("note-last")
    model.release("free")

    world.wait_note(failing, status="cut_short")
    pane.wait_state("error")
    assert world.note(last)["status"] == "queued" and "Mock failure" in pane.session()["failure"]
    assert [world.note(note)["result"] for note in notes] == [f"Part {number} is done." for number in range(5)]
    assert [len(model.received(f"!note-{number}\nsecond line")) for number in range(5)] == [1] * 5
    assert not model.received("note-last") and len(world.state()["sessions"]) == 1

    # A refused approval fires no hook.
    prompt("[[bash touch refused]]")
    assert pane.wait_state("waiting")["request"]["subject"] == "touch refused"
    pane.wait_screen("1\\. (Yes|Allow once)")
    cli.refuse(pane)
    pane.wait_state("interrupted")

    world.kill_backend()
    prompt("alone [[say Still here.]]")
    pane.wait_screen("[✦●] Still here")
    assert not re.search("hook.*(fail|error)", pane.screen(), re.IGNORECASE)


def check_fresh_and_long_notes(world, agent, *, hooks):
    model = world.models
    world.serve()
    world.thenq("config", "set", "max_auto_advance", "99")
    pane = clis.driver(agent, world).start(hooks=hooks)
    pane.wait_state("idle")
    before = wait_for(lambda: pane.session()["conversation"], pane.session)
    texts = ["\n".join(f"old line {number}" for number in range(150)), " ".join(f"w{n:05}" for n in range(1128))]
    notes = [*map(pane.add, texts), pane.add("fresh-one", "--fresh")]
    world.thenq("auto", pane.session_id, "on")

    for note in notes:
        world.wait_note(note, status="done")
    assert [len(model.received(text)) for text in [*texts, "fresh-one"]] == [1, 1, 1]
    sent = [json.dumps(body) for body in model.bodies if "fresh-one" in json.dumps(body)]
    assert not any("old line" in body for body in sent)
    assert pane.session()["conversation"] != before and len(world.state()["sessions"]) == 1
