"""The README's first screen: a fresh install, the newest tmux with a terminal attached, and three notes on Auto."""

import json

from harness import clis
from harness.checkout import fresh_clone, succeed
from harness.waiting import wait_for

NOTES = [
    "Add tests for the parser.\nKeep them short:\n  - one case each",
    "Do not touch logo.png\nRename `größe` to 日本 in $HOME/x",
    "/api needs a changelog entry }",
]


def test_three_notes_arrive_once_whole_and_in_order(world):
    world.use_tmux("newest")
    codex = clis.driver("codex", world)
    codex.configure(world.home)
    succeed(["sh", "build/install.sh", "--headless"], world.env, fresh_clone(world))

    def thenq(*arguments):
        return succeed([world.home / ".local/bin/thenq", *arguments], world.env, world.home)

    for name, pane, model in [
        ("api", world.claude(project="api"), world.model),
        ("web", codex.start("web"), world.models),
    ]:
        pane.wait_state("idle")
        pane.prompt("Work on it [[until free]]")
        pane.wait_state("busy")
        notes = [thenq("add", "--target", name, "--", text).strip() for text in NOTES]
        thenq("auto", name, "on")
        world.wait_note(notes[0], status="queued", hold="busy")
        model.release("free")
        for note in notes:
            world.wait_note(note, status="done")
        arrivals = [model.received(text) for text in NOTES]
        assert [len(each) for each in arrivals] == [1, 1, 1] and arrivals[0] < arrivals[1] < arrivals[2]
        wait_for(lambda pane=pane: pane.session()["hooked"], pane.session)

    found = {each["name"]: each["status"] for each in json.loads(thenq("doctor", "--json"))}
    assert {found[name] for name in ("paste", "claude", "codex")} == {"ok"} and "session" not in found
