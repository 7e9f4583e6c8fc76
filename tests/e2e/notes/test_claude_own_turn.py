"""With the real Claude Code, only a note's own prompt and turn, in its own process, say what became of it."""

import json

import pytest

from harness.waiting import wait_for

REFUSING_HOOK = """case "$(cat)" in
*secret*) echo 'No secrets, please.' >&2; exit 2;;
*halt*) echo '{"continue": false, "stopReason": "Not on a Friday."}';;
esac"""
hooks_or_none = pytest.mark.parametrize("hooks", [True, False], ids=["hooks", "no hooks"])


def start(world, hooks):
    if hooks:
        world.install_hooks()
    world.serve()
    return world.claude()


def send(world, session, text):
    return world.api("/api/notes", {"text": text, "session": session, "send": True})["id"]


def transcripts(world):
    return "".join(path.read_text() for path in world.home.glob(".claude/projects/*/*.jsonl"))


def wait_answer(world, pane, answer):
    """Until it is on record, and the turn is over."""
    wait_for(lambda: f'"text":"{answer}"' in transcripts(world), pane.screen)
    wait_for(lambda: f"● {answer}" in (screen := pane.screen()) and "esc to interrupt" not in screen, pane.screen)


def read_to_the_end(world, session):
    """Its row once thenq has read all of the transcript, to whose end this adds a name."""
    (path,) = world.home.glob(".claude/projects/*/*.jsonl")
    name = f"read to {path.stat().st_size}"
    with path.open("a") as file:
        print(json.dumps({"type": "custom-title", "customTitle": name}), file=file)
    return wait_for(lambda: next((row for row in rows(world) if (row["id"], row["label"]) == (session, name)), None))


def rows(world):
    return world.state()["sessions"]


@hooks_or_none
@pytest.mark.hazard("one conversation in two terminals")
def test_a_second_process_on_the_conversation_speaks_only_for_itself(world, hooks):
    one = start(world, hooks)
    session = one.session_id
    one.prompt("go [[say Shall I push to main?]]")
    one.wait_state("asking")
    wait_answer(world, one, "Shall I push to main?")
    held = send(world, session, "note-held [[until go]] [[say Mine.]]")
    two = world.claude("--continue")

    two.prompt("elsewhere [[say First.]]")
    wait_answer(world, two, "First.")
    assert read_to_the_end(world, session)["state"] == "asking"
    assert world.note(held)["hold"] == "question"
    wait_for(lambda: [row["state"] for row in rows(world)] == ["asking", "idle"], lambda: rows(world))

    # Neither a turn nor an error there ends the note's turn here.
    world.api(f"/api/notes/{held}/send", {"force": True})
    wait_for(lambda: world.model.received("note-held"))
    two.prompt("again [[bash true]] [[say Second.]]")
    wait_answer(world, two, "Second.")
    two.prompt("failing [[http 500]]")
    wait_for(lambda: '"isApiErrorMessage":true' in transcripts(world))
    assert read_to_the_end(world, session)["state"] == "busy"
    assert world.note(held)["status"] == "running"
    world.model.release("go")
    world.wait_note(held, status="done", result="Mine.")

    # The same words, typed there, are no receipt for a note that waits in the box here.
    world.thenq("config", "set", "auto_enter", "false")
    waiting = send(world, session, text := "note-twin [[say Third.]]")
    world.wait_note(waiting, in_box=True)
    two.prompt(text)
    wait_answer(world, two, "Third.")
    assert read_to_the_end(world, session)["state"] == "idle"
    assert world.note(waiting)["status"] == "unconfirmed"


@hooks_or_none
@pytest.mark.hazard("a later turn taken for the note's")
def test_turns_that_pass_while_thenq_is_stopped_are_not_the_notes(world, hooks):
    claude = start(world, hooks)
    session = claude.session_id
    note = send(world, session, "note-one [[until go]] [[say Mine.]]")
    world.wait_note(note, status="running")
    world.kill_backend()
    world.model.release("go")
    wait_answer(world, claude, "Mine.")
    for answer in ("Later.", "Shall I go on?"):
        claude.prompt(f"by hand [[say {answer}]]")
        wait_answer(world, claude, answer)
    world.serve()
    world.wait_note(note, status="done", result="Mine.")
    assert claude.wait_state("asking")["question"] == "Shall I go on?"

    # Esc before any output leaves no record.
    note = claude.add("note-two [[until never]]")
    world.api(f"/api/notes/{note}/send", {"force": True})
    wait_for(lambda: world.model.received("note-two"))
    world.wait_note(note, status="running")
    world.kill_backend()
    claude.keys("Escape")
    claude.wait_screen("❯\xa0note-two")
    claude.keys("C-u")
    claude.prompt("instead [[say Not the note.]]")
    wait_answer(world, claude, "Not the note.")
    world.serve()
    world.wait_note(note, status="cut_short", result=None)
    claude.wait_state("idle")


@pytest.mark.hazard("pasted but not submitted")
def test_a_note_that_is_wiped_from_the_box_is_not_done_by_the_next_prompt(served):
    served.thenq("config", "set", "auto_enter", "false")
    claude = served.claude()
    note = send(served, claude.session_id, "note-wiped")
    served.wait_note(note, in_box=True)
    claude.wait_screen("❯\xa0note-wiped")
    claude.keys("C-u")
    claude.prompt("something else [[say Other.]]")
    wait_answer(served, claude, "Other.")
    assert read_to_the_end(served, claude.session_id)["state"] == "idle"
    assert served.note(note)["status"] == "unconfirmed"


@hooks_or_none
@pytest.mark.hazard("a hook refuses the note")
def test_a_prompt_that_the_users_hook_blocks_pauses_with_its_words(world, hooks):
    world.claude_settings.parent.mkdir()
    groups = [{"hooks": [{"type": "command", "command": REFUSING_HOOK}]}]
    world.claude_settings.write_text(json.dumps({"hooks": {"UserPromptSubmit": groups}}))
    claude = start(world, hooks)
    session = claude.session_id
    refused, halted, last = (claude.add(text) for text in ("print the secret", "halt the server", "note-last"))
    world.thenq("auto", session, "on")

    world.wait_note(refused, status="cut_short")
    world.wait_note(halted, status="queued", hold="refused")
    assert claude.wait_state("error")["failure"] == "No secrets, please."
    told = "One of your hooks refused the last prompt. No secrets, please."
    wait_for(lambda: told in world.thenq("waiting").stdout, lambda: world.thenq("waiting").stdout)
    assert world.note(refused)["attempts"][0]["result"] == "No secrets, please."
    world.thenq("go-on", session)
    wait_for(lambda: "is back in the agent's input box" in world.thenq("waiting").stdout, claude.screen)
    claude.keys("C-u")
    world.wait_note(halted, status="cut_short")
    wait_for(lambda: claude.session()["failure"] == "Not on a Friday.", claude.session)
    world.wait_note(last, status="queued", hold="refused")

    claude.prompt("by hand")
    world.wait_note(last, status="done")
    assert [world.note(note)["status"] for note in (refused, halted)] == ["cut_short"] * 2
    assert not world.model.received("secret")
