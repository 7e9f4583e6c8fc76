"""What is particular to the real Gemini CLI."""

from harness.stop_hook import check_fresh_and_long_notes, check_hand_over_outside_tmux


def test_notes_go_through_its_stop_hook_until_an_api_error(world):
    # After a turn that said something, the error's AfterAgent payload looks like any other.
    check_hand_over_outside_tmux(world, "gemini")


def test_long_notes_arrive_whole_and_a_fresh_one_starts_a_conversation(world):
    check_fresh_and_long_notes(world, "gemini", hooks=True)
