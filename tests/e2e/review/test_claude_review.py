"""Diffs, undo and verdicts, with the real Claude Code."""

import json

import pytest

from harness.projects import git
from harness.review import LINES, changed_lines, make_checkout, recorded, wait_verification
from harness.waiting import wait_for

# The mock model obeys what the command prints, so that stands for a model that understands the failure.
REPAIRABLE = "grep -q repaired a.txt || { printf 'FAILED [[%s echo repaired >>a.txt]]\\n' bash; exit 1; }"


@pytest.fixture
def checkout(served):
    (folder := served.home / "project").mkdir()
    served.thenq("config", "set", "max_auto_advance", "9")
    return make_checkout(served, folder)


def test_three_notes_have_their_own_diffs_and_the_second_is_undone(served, checkout):
    claude = served.claude("--allowedTools", "Bash,Write")
    write = json.dumps({"file_path": str(checkout / "new.txt"), "content": "new\n"})
    notes = [
        claude.add("one [[bash sed -i 's/^line 2$/one/' a.txt && git commit -qam One]]"),
        claude.add(f"two [[bash sed -i 's/^line 12$/two/' a.txt]] [[tool Write {write} ]]"),
        claude.add("three [[bash sed -i 's/^line 16$/three/' a.txt]]"),
    ]
    served.thenq("auto", claude.session_id, "on")
    assert [recorded(served, note)["warnings"] for note in notes] == [[], [], []]
    assert [changed_lines(served, note) for note in notes] == [
        ["-line 2", "+one"],
        ["-line 12", "+two", "+new"],
        ["-line 16", "+three"],
    ]

    claude.wait_state("idle")
    served.thenq("undo", notes[1], "--tell")
    assert (checkout / "a.txt").read_text() == LINES.replace("line 2\n", "one\n").replace("line 16\n", "three\n")
    assert git(served, checkout, "status", "--porcelain") == " M a.txt\n"
    assert claude.wait_prompts(4)[3].startswith("I have undone your changes for this task: two")


def test_a_retry_does_not_go_into_a_cleared_conversation(served, checkout):
    claude = served.claude()
    note = claude.add("task", "--verify", "until [ -e ../gate ]; do sleep 0.05; done; false")
    served.thenq("send", note)
    wait_verification(served, note, "running")
    before = claude.wait_state("idle")["conversation"]
    claude.prompt("/clear")
    wait_for(lambda: (claude.session() or {}).get("conversation") not in (None, before))
    (served.home / "gate").touch()
    assert len(served.wait_note(note, status="done", verdict="failed")["attempts"]) == 1


@pytest.mark.parametrize("in_tmux", [True, False])
def test_a_retry_repairs_one_note_and_another_stops_the_queue(served, checkout, in_tmux):
    (checkout / ".thenq.toml").write_text(f"verify = {json.dumps(REPAIRABLE)}\n")
    served.thenq("trust", checkout)
    claude = served.claude("--allowedTools", "Bash", in_tmux=in_tmux)
    repaired = claude.add("first-note [[bash echo broken >>a.txt]]")
    hopeless, waiting = claude.add("second-note", "--verify", "echo 2 tests failed; exit 1"), claude.add("third-note")
    served.thenq("auto", claude.session_id, "on")

    assert len(served.wait_note(repaired, status="done", verdict="passed")["attempts"]) == 2
    assert changed_lines(served, repaired) == ["+broken", "+repaired"]
    assert len(served.wait_note(hopeless, status="done", verdict="failed")["attempts"]) == 3
    assert served.note(waiting)["hold"] == "failed"
    need = wait_for(lambda: (claude.session()["need"] or {}).get("stall") and claude.session()["need"])
    assert "failed its verify command" in need["words"] and "2 tests failed" in need["words"]
    assert [len(served.model.received(f"{name}-note")) for name in ("first", "second", "third")] == [1, 1, 0]

    served.thenq("done", hopeless)
    served.wait_note(waiting, status="done", verdict="passed")
