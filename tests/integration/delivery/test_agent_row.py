"""No agent can feed itself for ever."""

from harness.waiting import wait_for


def send_as(world, agent, note, action="send"):
    return world.api(f"/api/notes/{note}/{action}", {"caller": agent.id})


def test_an_agent_that_resends_the_users_note_is_held_until_the_user_goes_on(shared, agent):
    agent.takes(note := agent.park("again", send=True))
    for _ in range(3):
        send_as(shared, agent, note, "resend")
        agent.takes(note)
    assert send_as(shared, agent, note, "resend")["hold"] == "budget"
    wait_for(lambda: (need := agent.session()["need"]) and need["stall"], agent.session)
    assert shared.json("go-on", agent.id)["action"] == "renew"
    agent.takes(note)


def test_an_agents_replies_count_and_the_users_takes_the_place_of_one_that_is_held(shared, agent):
    def asks(prompt):
        agent.begin(prompt)
        agent.finish("Shall I go on?")
        agent.wait_state("asking")
        return shared.api(f"/api/sessions/{agent.id}/reply", {"text": "yes", "caller": agent.id})

    asks("begin")
    assert [asks(agent.submitted())["hold"] == "budget" for _ in range(3)] == [False, False, True]
    shared.api(f"/api/sessions/{agent.id}/reply", {"text": "no"})
    assert agent.submitted() == "no"
