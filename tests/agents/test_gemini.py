"""What is particular to the real Gemini CLI."""

import json

from harness import clis
from harness.stop_hook import check_fresh_and_long_notes, check_hand_over_outside_tmux


def test_notes_go_through_its_stop_hook_until_an_api_error(world):
    # After a turn that said something, the error's AfterAgent payload looks like any other.
    check_hand_over_outside_tmux(world, "gemini")


def test_long_notes_arrive_whole_and_a_fresh_one_starts_a_conversation(world):
    check_fresh_and_long_notes(world, "gemini", hooks=True)


def test_settings_with_comments_are_refused_and_left_alone(world):
    cli = clis.driver("gemini", world)
    cli.configure(world.home / "project")
    settings = world.home / ".gemini/settings.json"
    commented = json.dumps(json.loads(settings.read_text()), indent=2).replace("{\n", "{\n  // my own note\n", 1)
    settings.write_text(commented)

    refusal = world.thenq("install-hooks", "--agent", "gemini", check=False)
    assert refusal.returncode == 1 and f"{settings}, line 2" in refusal.stdout + refusal.stderr
    assert settings.read_text() == commented

    # Gemini itself takes the file, and is served by its screen.
    world.serve()
    pane = world.open_pane(f"exec {cli.command()}")
    pane.wait_state("idle")
    world.thenq("send", note := pane.add("no-hooks [[say Served.]]"))
    assert world.wait_note(note, status="done")["result"] == "Served."
    assert not pane.session()["hooked"]
