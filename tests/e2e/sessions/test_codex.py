"""What is particular to Codex: its shared daemon, its review of hooks, and `codex queue`."""

import json

import pytest

from harness import clis
from harness.waiting import wait_for


def codex_check(world):
    return next(line for line in world.thenq("doctor", check=False).stdout.splitlines() if "Codex: hooks" in line)


@pytest.mark.hazard("Codex hooks not trusted")
def test_sessions_that_share_the_daemon_and_a_directory(world):
    cli, model, home = clis.driver("codex", world), world.models, world.home / ".codex"
    cli.configure(world.home)
    notify = f'notify = ["touch", "{world.home}/notified"]\n'
    config = notify + (home / "config.toml").read_text()
    (home / "config.toml").write_text(config)
    theirs = {"hooks": [{"type": "command", "command": "true"}]}
    (home / "hooks.json").write_text(json.dumps({"hooks": {"Stop": [theirs]}}))
    world.serve()

    # Ours are appended, and then keep their place. The trust is the user's to give.
    world.thenq("install-hooks", "--agent", "codex")
    hooks = json.loads((home / "hooks.json").read_text())
    assert len(hooks["hooks"]["Stop"]) == 2 and hooks["hooks"]["Stop"][0] == theirs
    assert (home / "config.toml").read_text() == config
    assert "installed, never heard from" in (advice := codex_check(world)) and "Hooks need review" in advice
    hooks["hooks"]["Stop"].append(theirs)
    (home / "hooks.json").write_text(json.dumps(hooks))
    first = cli.start()
    world.thenq("install-hooks", "--agent", "codex")
    second = world.open_pane("exec codex")
    elsewhere = world.open_pane("exec env -u TMUX -u TMUX_PANE codex", server="../hidden")
    for pane in (second, elsewhere):
        pane.wait_screen("mock-model default")

    def tab(pane, **expected):
        def find():
            wanted = {"pane": pane.id, **expected}.items()
            return next((each for each in world.state()["sessions"] if each.items() >= wanted), None)

        return wait_for(find, lambda: f"{expected} in {world.state()['sessions']}\n{pane.screen()}")

    def send(pane, text):
        return world.api("/api/notes", {"text": text, "session": tab(pane)["id"], "send": True})["id"]

    # The same words in three sessions. The reply has marks that only a hook can report.
    same = "go on [[say **Done.**]]"
    assert world.wait_note(send(second, same), status="done")["result"] == "**Done.**"
    assert tab(second)["hooked"] and not tab(first)["hooked"]
    elsewhere.prompt(same)
    elsewhere.wait_screen("Worked for")
    elsewhere.prompt("ask [[say Which one?]]")
    elsewhere.wait_screen("(?s)• Which one.*Worked for")
    assert (tab(first)["state"], tab(first)["hooked"], tab(second)["state"]) == ("idle", False, "idle")
    assert world.wait_note(send(first, same), status="done")["result"] == "**Done.**"

    # Both at once, with notes that the box shows only in part.
    tall, wide = "\n".join(f"line {number}" for number in range(150)), "!" + "word " * 1570
    slow = send(first, f"{tall} [[until free]] [[say **First.**]]")
    asking = send(second, f"{wide} [[say Which **database**?]]")
    tab(second, state="asking", question="Which database?")
    world.wait_note(slow, status="running")
    model.release("free")
    assert world.wait_note(slow, status="done")["result"] == "**First.**"
    assert world.note(asking)["result"] == "Which **database**?"
    assert len(model.received(tall)) == len(model.received(wide)) == 1

    # No hook tells of /new. The tab follows at the next prompt.
    first.prompt("/new")
    wait_for(lambda: "First." not in (screen := first.screen()) and "mock-model default" in screen, first.screen)
    assert world.wait_note(send(first, "anew [[say **New.**]]"), status="done")["result"] == "**New.**"

    assert len(world.state()["sessions"]) == 2 and "installed and working" in codex_check(world)

    # A resumed conversation is named only at its first prompt, and that note stays with its tab.
    conversation = json.loads((home / "history.jsonl").read_text().splitlines()[-1])["session_id"]
    first.tmux("kill-pane", "-t", first.id)
    resumed = world.open_pane(f"exec codex resume {conversation}")
    tab(resumed, state="idle")
    assert world.wait_note(send(resumed, "again [[say **Again.**]]"), status="done")["result"] == "**Again.**"

    world.thenq("uninstall-hooks", "--agent", "codex")
    assert json.loads((home / "hooks.json").read_text()) == {"hooks": {"Stop": [theirs, theirs]}}
    assert (home / "config.toml").read_text().startswith(notify) and (world.home / "notified").exists()


def test_outside_tmux_a_note_goes_by_codex_queue(world):
    cli, model, home = clis.driver("codex", world), world.models, world.home / "own codex home"
    cli.configure(world.home)
    (world.home / ".codex").rename(home)
    world.serve()
    world.thenq("install-hooks", "--agent", "codex", env={"CODEX_HOME": str(home)})
    pane = world.open_pane(f"exec env -u TMUX -u TMUX_PANE CODEX_HOME='{home}' codex --no-daemon", server="../hidden")
    cli.wait_ready(pane)

    def send(text):
        return world.api("/api/notes", {"text": text, "session": pane.session_id, "send": True})["id"]

    # No hook tells of an answered dialog, or of an API error.
    pane.prompt("fail [[http 429]]")
    assert pane.wait_state("limited")["pane"] is None

    # After Esc, Codex would sit on the note.
    pane.prompt("stall [[until never]]")
    wait_for(lambda: model.received("stall"), pane.screen)
    cli.interrupt(pane)
    pane.wait_state("interrupted")
    long_line = "𝔴𝔦𝔡𝔢 " * 5900
    note = send(f"!touch ran\n--second line {long_line}[[say It came by the queue.]]")
    world.wait_note(note, status="armed", hold="no_route")
    pane.prompt("run [[bash true]]")
    world.wait_note(note, hold="dialog")
    pane.answer("y")
    cli.type(pane, "halftyped")
    assert world.wait_note(note, status="done")["result"] == "It came by the queue."
    assert len(model.received(f"!touch ran\n--second line {long_line}")) == 1 and not (pane.cwd / "ran").exists()
    cli.erase(pane, "halftyped")

    # `codex queue` would accept a note for a conversation that the user has left.
    pane.prompt("/new")
    wait_for(lambda: len(list(home.glob("thread-writer-locks/[!.]*"))) > 1, pane.screen)
    late = send("note-late")
    world.wait_note(late, status="armed", hold="no_route")
    pane.tmux("kill-pane", "-t", pane.id)
    world.wait_note(late, status="queued")
    assert not model.received("note-late") and not (world.home / ".codex").exists()
