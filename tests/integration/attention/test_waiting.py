from harness.waiting import wait_for


def test_a_script_gets_a_row_and_a_light(world):
    world.thenq("report", "ci/nightly", "running", "tests")
    world.serve()
    (row,) = world.state()["sessions"]
    assert (row["agent"], row["label"], row["state"], row["tool"]) == ("ci", "ci/nightly", "busy", "tests")
    for status, state in {"error in Edit": "error", "idle (permission)": "waiting", "idle": "idle"}.items():
        world.thenq("report", "ci/nightly", status)
        assert [(each["id"], each["state"]) for each in world.api("/api/waiting")] == [(row["id"], state)]
    assert "takes no notes" in world.thenq("add", "x", "--target", "ci", check=False).stderr
    assert "AGENT/ID" in world.thenq("report", "nightly", "idle", check=False).stderr
    world.thenq("report", "ci/nightly", "ended")
    assert world.state()["sessions"] == [] == world.state()["problems"]


def test_an_offer_shows_on_the_result_and_holds_only_if_asked_to(served):
    agent = served.stand_in("api", "[[say Fixed. Let me know if you want more tests.]]")
    note = agent.add("one")
    served.thenq("send", note)
    assert served.wait_note(note, status="done")["offer"] == "Let me know if you want more tests."
    served.thenq("config", "set", "hold_on_offers", "on")
    note = agent.add("two")
    served.thenq("send", note)
    agent.wait_state("asking")
    served.api(f"/api/sessions/{agent.session_id}/not-a-question", {})
    served.wait_note(note, status="done")
    wait_for(lambda: not served.api("/api/waiting"))
