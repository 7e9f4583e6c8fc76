"""With every real agent CLI but Claude Code, only a note's own prompt and turn say what became of it."""

import json
import re

import pytest

from harness import clis
from harness.puppet import call
from harness.waiting import wait_for

REFUSING_HOOK = """case "$(cat)" in *secret*) echo '{"decision": "block", "reason": "No secrets, please."}';; esac"""
# These keep a record of each turn's end that thenq can read afterwards.
KEEP_RECORDS = ("codex", "gemini", "copilot")


def send(world, pane, text):
    return world.api("/api/notes", {"text": text, "session": pane.session_id, "send": True})["id"]


def prompt(cli, pane, word, answer):
    cli.type(pane, word)
    pane.keys("-l", f" [[say {answer}]]")
    pane.wait_screen(re.escape(f"{answer}]]"))
    submit(pane)
    wait_answer(pane, answer)


def submit(pane):
    # Some agents take an Enter that follows other keys at once as part of a paste.
    pane.tmux("run-shell", "sleep 0.3", ";", "send-keys", "-t", pane.id, "Enter")


def wait_answer(pane, answer):
    pane.wait_screen(rf"{re.escape(answer)}(?!]])")
    wait_for(lambda: not any(hint in pane.screen().lower() for hint in ("esc to", "esc interrupt")), pane.screen)


@pytest.mark.parametrize(("agent", "hooks"), [*((agent, True) for agent in clis.AGENTS), ("opencode", False)])
@pytest.mark.hazard("a later turn taken for the note's")
def test_another_prompt_neither_confirms_a_note_nor_gives_its_result(world, agent, hooks):
    cli = clis.driver(agent, world)
    world.serve()
    pane = cli.start(hooks=hooks)
    pane.wait_state("idle")
    note = send(world, pane, "note-one [[until go]] [[say Mine]]")
    wait_for(lambda: world.models.received("note-one") and pane.session()["hooked"] == hooks, pane.screen)
    world.wait_note(note, status="running")
    world.kill_backend()
    world.models.release("go")
    wait_answer(pane, "Mine")
    prompt(cli, pane, "byhand", "Later")
    world.serve()
    outcome = {"status": "done", "result": "Mine"} if agent in KEEP_RECORDS else {"status": "cut_short", "result": None}
    world.wait_note(note, **outcome)
    pane.wait_state("idle")

    world.thenq("config", "set", "auto_enter", "false")
    entered = send(world, pane, "go on")
    world.wait_note(entered, in_box=True)
    pane.wait_screen("go on")
    call(world, "/control/refresh")
    submit(pane)
    world.wait_note(entered, status="done", result="ok")

    wiped = send(world, pane, "wiped")
    pane.wait_screen("wiped")
    pane.keys("BSpace")
    cli.erase(pane, "wiped")
    prompt(cli, pane, "instead", "Which one?")
    pane.wait_state("asking")
    assert world.note(wiped)["status"] == "unconfirmed"


@pytest.mark.parametrize("agent", ["codex", "gemini", "copilot"])
@pytest.mark.hazard("a hook refuses the note")
def test_a_prompt_that_the_users_hook_blocks_pauses_with_its_words(world, agent):
    (script := world.home / "refuse.sh").write_text(REFUSING_HOOK)
    hook = {"type": "command", "bash" if agent == "copilot" else "command": f"sh {script}"}
    cli = clis.driver(agent, world)
    (cwd := world.home / "project").mkdir()
    cli.configure(cwd)
    name, hooks = {
        "codex": (".codex/hooks.json", {"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}}),
        "gemini": ("project/.gemini/settings.json", {"hooks": {"BeforeAgent": [{"hooks": [hook]}]}}),
        "copilot": (".copilot/hooks/own.json", {"version": 1, "hooks": {"userPromptSubmitted": [hook]}}),
    }[agent]
    (path := world.home / name).parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(hooks))
    world.serve()
    pane = cli.start(hooks=True)
    pane.wait_state("idle")
    notes = [pane.add(text) for text in ("note-first", "print the secret", "note-last")]
    world.thenq("auto", pane.session_id, "on")

    world.wait_note(notes[1], status="cut_short")
    world.wait_note(notes[2], status="queued", hold="refused")
    assert pane.wait_state("error")["failure"] == "No secrets, please."
    world.api(f"/api/notes/{notes[2]}/send", {})
    world.wait_note(notes[2], status="done", result="ok")
    assert not world.models.received("print the secret")


@pytest.mark.hazard("one conversation in two terminals")
def test_what_a_second_gemini_writes_to_the_conversation_ends_no_turn_of_the_first(world):
    cli = clis.driver("gemini", world)
    world.serve()
    one = cli.start(hooks=True)
    one.wait_state("idle")
    world.wait_note(send(world, one, "note-first"), status="done")
    note = send(world, one, "note-one [[until go]] [[say Mine]]")
    wait_for(lambda: world.models.received("note-one"))
    two = world.open_pane(f"exec {cli.command()} --resume {one.session()['conversation']}")
    two.wait_screen("(?s)note-one.*Type your message")

    def states():
        return [row["state"] for row in world.state()["sessions"]]

    wait_for(lambda: states()[1:] == ["idle"], states)
    # Keys that come while it loads the conversation are lost.
    wait_for(lambda: "Ready" in two.tmux("display", "-p", "-t", two.id, "#{pane_title}"), two.screen)
    cli.type(two, "elsewhere")
    two.keys("-l", " [[until never]]")
    submit(two)
    wait_for(lambda: world.models.received("elsewhere"), two.screen)
    cli.interrupt(two)
    wait_for(lambda: states()[1] == "interrupted", lambda: f"{states()}\n{two.screen()}")
    call(world, "/control/refresh")
    assert (states()[0], world.note(note)["status"]) == ("busy", "running")
    world.models.release("go")
    world.wait_note(note, status="done", result="Mine")
