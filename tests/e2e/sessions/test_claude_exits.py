"""The real Claude Code ends in the middle of a note."""

import os
import signal

import pytest

from harness.waiting import wait_for


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP], ids=lambda each: each.name)
def test_the_note_says_that_its_agent_ended(served, how):
    claude = served.claude(in_shell=True)
    session = claude.wait_state("idle")
    note, later = claude.add("[[bash sleep 60]]"), claude.add("note-later")
    served.thenq("auto", session["id"], "on")
    claude.wait_screen(r"\$ sleep 60")
    os.kill(session["pid"], how)

    [row] = wait_for(lambda: [each for each in served.api("/api/waiting") if each["state"] == "ended"])
    assert (row["need"]["stall"]["cause"], row["need"]["stall"]["note"]) == ("agent_gone", note)
    assert [(each["outcome"], each["cause"]) for each in served.note(note)["attempts"]] == [("cut_short", "exited")]
    assert served.note(later)["status"] == "queued"


def test_a_conversation_that_is_resumed_by_hand_holds_its_queue(served):
    claude = served.claude(in_shell=True)
    session = claude.wait_state("idle")
    note, later = claude.add("[[bash sleep 60]]"), claude.add("note-later")
    served.thenq("auto", session["id"], "on")
    claude.wait_screen(r"\$ sleep 60")
    claude.wait_prompts(1)
    os.kill(session["pid"], signal.SIGKILL)
    served.wait_note(note, status="cut_short")

    served.claude("--resume", session["conversation"])
    served.wait_note(later, status="queued", hold="exited")
    wait_for(lambda: "ended in the middle of its last turn" in served.thenq("waiting").stdout)
    served.thenq("go-on", session["id"])
    served.wait_note(later, status="done")
