"""What is particular to the real Copilot CLI."""

import json

from harness import clis
from harness.stop_hook import check_fresh_and_long_notes, check_hand_over_outside_tmux
from harness.waiting import wait_for


def test_notes_go_through_its_stop_hook_until_an_api_error(world):
    check_hand_over_outside_tmux(world, "copilot")


def test_long_notes_arrive_whole_and_a_fresh_one_starts_a_conversation(world):
    check_fresh_and_long_notes(world, "copilot", hooks=False)


def test_it_is_not_taken_for_claude_and_its_input_traps_are_avoided(world):
    world.install_hooks()
    settings = json.loads(world.claude_settings.read_text())
    for event in ("UserPromptSubmit", "Stop"):
        hook = settings["hooks"][event][0]["hooks"][0]
        hook["command"] = f"echo {event} >> {world.home}/ran; {hook['command']}"
    (world.home / "project/.claude").mkdir(parents=True)
    (world.home / "project/.claude/settings.json").write_text(json.dumps({"hooks": settings["hooks"]}))
    world.serve()
    cli = clis.driver("copilot", world)
    pane = cli.start()
    pane.wait_state("idle")

    world.thenq("send", bang := pane.add("  !touch ran-in-a-shell [[say Only text.]]"))
    assert world.wait_note(bang, status="done")["result"] == "Only text."
    assert len(world.models.received("!touch ran-in-a-shell")) == 1 and not (pane.cwd / "ran-in-a-shell").exists()
    assert (world.home / "ran").read_text().split() == ["UserPromptSubmit", "Stop"]
    assert [(each["agent"], each["hooked"]) for each in world.state()["sessions"]] == [("copilot", False)]

    # Esc before any output leaves the turn before it on the screen, which must not pass for this note's result.
    world.thenq("send", stopped := pane.add("note-stopped [[until never]]"))
    wait_for(lambda: world.models.received("note-stopped"), pane.screen)
    world.wait_note(stopped, status="running")
    cli.interrupt(pane)
    world.wait_note(stopped, status="cut_short")
    cli.after_interrupt(pane)

    pane.keys("!")
    pane.wait_screen("Execute shell command")
    world.thenq("send", held := pane.add("touch ran-in-a-shell"), check=False)
    world.wait_note(held, hold="draft")
