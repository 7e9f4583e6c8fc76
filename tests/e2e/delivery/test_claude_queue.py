"""The main job, with the real Claude Code."""

import pytest
from PIL import Image

from harness.waiting import wait_for


def one_per_turn(model, texts):
    rounds = [model.received(text) for text in texts]
    assert all(len(each) == 1 for each in rounds), rounds
    assert [each[0] for each in rounds] == sorted({each[0] for each in rounds})


@pytest.mark.parametrize("hooks", [True, False], ids=["hooks", "no hooks"])
@pytest.mark.parametrize("in_tmux", [True, False], ids=["tmux", "plain terminal"])
@pytest.mark.hazard("note taken as the answer")
def test_notes_arrive_once_in_order_and_a_question_holds_them(world, in_tmux, hooks):
    if hooks:
        world.install_hooks()
    world.serve()
    claude = world.claude(in_tmux=in_tmux)
    claude.prompt("begin [[until go]]")
    assert (claude.wait_state("busy")["pane"] is not None) == in_tmux
    first = claude.add("note-one [[say First is done.]]")
    second = claude.add("note-two [[say Should I drop the old table?]]")
    third = claude.add("note-three")
    world.thenq("auto", claude.session_id, "on")
    world.wait_note(first, hold="busy")

    world.model.release("go")
    assert claude.wait_state("asking")["question"] == "Should I drop the old table?"
    world.wait_note(third, status="queued", hold="question")
    assert world.thenq("send", third, check=False).returncode == 3
    assert world.note(first)["result"] == "First is done."
    assert world.note(second)["status"] == "running"
    assert not world.model.received("note-three")

    claude.prompt("my-answer [[say Dropped it.]]")
    world.wait_note(third, status="done")
    assert (world.note(second)["status"], world.note(second)["result"]) == ("done", "Dropped it.")
    one_per_turn(world.model, ["note-one", "note-two", "my-answer", "note-three"])
    assert world.note(first)["route"] == ("tmux" if in_tmux else "stop_reply" if hooks else "inbox")


def test_auto_stops_at_its_budget_until_the_user_types(served):
    served.thenq("config", "set", "max_auto_advance", "2")
    claude = served.claude()
    notes = [claude.add(f"note-{number}") for number in range(3)]
    served.wait_note(notes[0], hold="auto_off")
    served.thenq("auto", claude.session_id, "on")
    served.wait_note(notes[2], hold="budget")
    assert not served.model.received("note-2")
    claude.prompt("my-prompt")
    served.wait_note(notes[2], status="done")
    one_per_turn(served.model, ["note-0", "note-1", "my-prompt", "note-2"])


def test_a_long_chain_outside_tmux_outlasts_the_cap_on_stop_hooks(served):
    served.thenq("config", "set", "max_auto_advance", "20")
    claude = served.claude(in_tmux=False)
    texts = [f"note-{letter}" for letter in "abcdefghijk"]
    notes = [served.api("/api/notes", {"text": text, "session": claude.session_id})["id"] for text in texts]
    served.thenq("auto", claude.session_id, "on")
    served.wait_note(notes[-1], status="done")
    one_per_turn(served.model, texts)
    assert [served.note(note)["route"] for note in notes] == [
        "inbox",
        *["stop_reply"] * 7,
        "inbox",
        *["stop_reply"] * 2,
    ]


@pytest.mark.hazard("pasted note is distrusted")
@pytest.mark.hazard("note run in bash mode")
def test_a_note_is_text_and_arrives_as_the_users_own_words(served):
    claude = served.claude()
    long_line = "word " * 400 + "end"
    texts = {
        "!touch made-by-note": "!touch made-by-note",
        "/clear": "Note: /clear",
        "exit": "Note: exit",
        "ends with a backslash \\": "ends with a backslash \\",
        "ask @proj": "ask @proj",
        "a\x1b[201~\rb\x03c": "a\nbc",
        "one\n\n  two\nthree\nfour\n日本語 👍 مرحبا": "one\n\n  two\nthree\nfour\n日本語 👍 مرحبا",
        "👍": "👍",
        long_line: long_line,
    }
    conversation = claude.wait_state("idle")["conversation"]
    for number, (text, arrival) in enumerate(texts.items()):
        note = served.api("/api/notes", {"text": text, "session": claude.session_id, "send": True})
        done = served.wait_note(note["id"], status="done")
        assert number in served.model.received(arrival), done
    assert [prompt.strip() for prompt in claude.wait_prompts(len(texts))] == list(texts.values())
    assert not (claude.cwd / "made-by-note").exists()
    assert claude.session()["conversation"] == conversation


@pytest.mark.hazard("note run in bash mode")
def test_images_long_notes_prefix_and_commands(served):
    claude = served.claude()
    image = served.home / "a shot.png"
    Image.new("RGB", (40, 40), "red").save(image)
    for text in (f"match this\n'{image}'", f"{image}\nand this"):
        served.thenq("send", claude.add(text))
        claude.wait_state("idle")
        assert served.model.rounds[-1]["images"] == 1

    served.thenq("config", "set", "send_prefix", "Next: ")
    served.thenq("config", "set", "inline_max_chars", "50")
    long_note = claude.add("far too long " * 10)
    served.thenq("send", long_note)
    drop = served.data / "drops" / f"{long_note}.md"
    served.wait_note(long_note, status="done")
    assert served.model.received(f"Next: Read {drop} and do the task in it.")
    assert drop.read_text() == ("far too long " * 10).strip()

    command = claude.add("!touch made-by-command", "--command")
    served.thenq("send", command)
    served.wait_note(command, status="done")
    assert (claude.cwd / "made-by-command").exists()


def test_without_auto_enter_the_users_enter_is_the_receipt(served):
    served.thenq("config", "set", "auto_enter", "false")
    claude = served.claude()
    note = claude.add("note-one")
    assert served.thenq("send", note, check=False).returncode == 4
    assert served.note(note)["in_box"]
    claude.prompt("and more")
    served.wait_note(note, status="done")
    assert claude.wait_prompts(1) == ["note-one and more"]


def test_now_steers_a_running_turn(served):
    claude = served.claude("--allowedTools", "Bash")
    claude.prompt("begin [[until go]]")
    claude.wait_state("busy")
    note = claude.add("note-steer [[say Steered.]]")
    assert served.thenq("send", note, check=False).returncode == 3
    served.thenq("send", note, "--now")
    served.model.release("go")
    # With no tool call to come, it gets a turn of its own, and is done only after that.
    assert served.wait_note(note, status="done")["result"] == "Steered."
    assert len(served.model.received("note-steer")) == 1

    claude.prompt("again [[until more]] [[bash true]]")
    wait_for(lambda: served.model.received("again [["))
    note = served.api("/api/notes", {"text": "note-mid-turn", "session": claude.session_id})["id"]
    served.api(f"/api/notes/{note}/send", {"now": True, "wait": True})
    served.model.release("more")
    served.wait_note(note, status="done")
    assert len(served.model.received("note-mid-turn")) == 1
