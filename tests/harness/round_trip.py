"""The least that must work for an agent, however it looks."""

from harness.waiting import wait_for


def round_trip(world, pane, model, refuse):
    """Busy, held, delivered once, dialog refused. `refuse` answers the agent's approval dialog with no."""
    session = pane.wait_state("idle")["id"]

    def send(text):
        return world.api("/api/notes", {"text": text, "session": session, "send": True})["id"]

    first = send("trip-one\nand a second line [[until free]] [[say The first is done.]]")
    wait_for(lambda: model.received("trip-one\nand a second line"), pane.screen)
    world.wait_note(first, status="running")
    second = send("trip-two [[bash touch approved]]")
    world.wait_note(second, status="armed", hold="busy")
    model.release("free")
    assert "The first is done." in world.wait_note(first, status="done")["result"]

    pane.wait_state("waiting")
    third = send("trip-three")
    world.wait_note(third, status="armed", hold="dialog")
    refuse(pane)
    # Some agents go on after a refusal, and some stop, which holds the queue until the user sends again.
    wait_for(lambda: (note := world.note(third))["status"] != "armed" or note["hold"] == "interrupted", pane.screen)
    world.api(f"/api/notes/{third}/send", {})
    world.wait_note(third, status="done")

    arrivals = [model.received(word) for word in ("trip-one", "trip-two", "trip-three")]
    assert [len(each) for each in arrivals] == [1, 1, 1] and arrivals == sorted(arrivals), arrivals
    assert not (pane.cwd / "approved").exists()


def missed_ending(world, pane, model):
    """A turn that the agent has reported ends while thenq is stopped, so its last hook call is lost."""

    def send(text):
        return world.api("/api/notes", {"text": text, "session": pane.session_id, "send": True})["id"]

    first = send("missed-one [[until missed]] [[say It ended unheard.]]")
    wait_for(lambda: model.received("missed-one") and pane.session()["hooked"], pane.screen)
    second = send("missed-two")
    world.wait_note(second, hold="busy")
    world.kill_backend()
    model.release("missed")
    pane.wait_screen(r"It ended unheard\.(?!]])")
    world.serve()
    assert "It ended unheard." in world.wait_note(first, status="done")["result"]
    world.wait_note(second, status="done")


def lost_call(world, pane, model):
    """The same while thenq runs, and reads the agent's files as they are written. For hooks that run the script."""
    text = "lost-one [[until lost]] [[say Its call was lost.]]"
    note = world.api("/api/notes", {"text": text, "session": pane.session_id, "send": True})["id"]
    wait_for(lambda: model.received("lost-one"), pane.screen)
    world.wait_note(note, status="running")
    script = world.data / "hooks/forward.sh"
    aside = script.rename(script.with_suffix(".aside"))
    script.write_text("#!/bin/sh\ncat >/dev/null\n")
    script.chmod(0o700)
    model.release("lost")
    assert "Its call was lost." in world.wait_note(note, status="done")["result"]
    aside.rename(script)
