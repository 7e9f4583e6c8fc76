"""With the real Claude Code: a passing error, a fresh note from a pool, and an agent that feeds itself."""

from harness.waiting import wait_for


def test_after_an_overload_the_agent_is_asked_to_go_on_and_the_note_takes_the_result(served):
    claude = served.claude()
    cut = claude.add("note-cut [[http 529 Overloaded]]")
    later = [claude.add(f"note-{number}", "--after", cut) for number in range(4)]
    served.thenq("send", cut)
    served.wait_note(cut, status="cut_short")
    wait_for(lambda: claude.session()["need"] is None, claude.session)

    # Auto is still off.
    served.wait_note(cut, status="done", result="ok")
    served.thenq("auto", claude.session_id, "on")
    served.wait_note(later[-1], status="done")
    prompts = claude.wait_prompts(6)
    assert "Continue where you left off" in prompts[1] and sum("note-cut" in each for each in prompts) == 1


def test_a_fresh_note_from_a_pool_goes_after_its_check_and_a_clear(served):
    claude = served.claude()
    served.thenq("pool", "join", claude.session_id)
    served.thenq("add", "--pool", claude.cwd, "first")
    before = claude.session()["conversation"]
    note = served.thenq("add", "--pool", claude.cwd, "--fresh", "--check", "true", "second").stdout.strip()
    wait_for(lambda: served.json("get", note)["status"] == "done", lambda: served.thenq("log").stdout)
    assert claude.session()["conversation"] != before


def test_an_agent_that_sends_notes_to_itself_gets_three(served):
    claude = served.claude("--allowedTools", "Bash")
    feed = f'for n in 1 2 3 4 5; do thenq send $(thenq add --target {claude.session_id} "own-$n"); done; true'
    claude.prompt(f"[[bash {feed}]]")
    stall = wait_for(lambda: (need := claude.session()["need"]) and need["stall"], claude.screen)
    held = served.note(stall["note"])
    assert (held["text"], held["hold"], held["author"]) == ("own-4", "budget", claude.session_id)

    served.thenq("send", held["id"])
    served.wait_note(held["id"], status="done")
    served.thenq("auto", claude.session_id, "on")
    claude.add("the user's")
    assert claude.wait_prompts(7)[1:] == ["own-1", "own-2", "own-3", "own-4", "the user's", "own-5"]
