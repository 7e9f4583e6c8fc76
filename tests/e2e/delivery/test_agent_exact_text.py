"""What the model gets through each real CLI but Claude Code, which has tests of its own."""

import json
import re

import pytest
from PIL import Image

from harness import clis, mock_models

LINES = "\n".join(f"line {number} of a long note" for number in range(2500))
TEXTS = ["Do not touch logo.png\nDelete the other images", "f(\n\n    }\n)\n...", "all:\n\tcc x.c", LINES]
# How the model of an agent that is handed a file reads it.
READING = {"gemini": ("read_file", "file_path"), "copilot": ("view", "path")}


@pytest.mark.parametrize("agent", clis.AGENTS)
def test_lines_tabs_long_notes_and_images_arrive(world, agent, monkeypatch):
    model = world.models
    world.serve()
    pane = clis.driver(agent, world).start(hooks=True)
    pane.wait_state("idle")

    def deliver(text):
        note = world.api("/api/notes", {"text": text, "session": pane.session_id, "send": True})["id"]
        world.wait_note(note, status="done")
        return model.prompts[-1]

    def read_with_no_dialog(path):
        tool, key = READING[agent]
        monkeypatch.setattr(mock_models, "SHELL_TOOLS", {tool: lambda _: {key: path}})
        deliver("read it [[bash read]]")
        return json.dumps(model.bodies[-1])

    for text in TEXTS:
        prompt = deliver(text)
        if agent == "copilot" and ("\t" in text or text == LINES):
            file = world.home / re.search(r"Read (\S+) and do the task", prompt)[1]
            assert file.read_text() == text and (text == LINES or "\\tcc x.c" in read_with_no_dialog(str(file)))
        else:
            assert text in prompt

    for name, size in {"old": (2560, 1440), "new": (5120, 2880)}.items():
        Image.new("RGB", size, "red").save(world.home / f"{name}.png")
    prompt = deliver(f"before:\n'{world.home}/old.png'\nafter:\n'{world.home}/new.png'\nthe end")
    if agent == "gemini":
        paths = re.search(r"before:\n'(.*old.png)'\nafter:\n'(.*new.png)'\nthe end", prompt).groups()
        assert "inlineData" in read_with_no_dialog(paths[1])
    else:
        assert re.search(r"before:\s*\[.*(1|old.png)\]\s+after:\s*\[.*(2|new.png)\]\s+the end", prompt), prompt
        assert json.dumps(model.bodies[-1]).count(";base64,") == 2

    # Alone, and as a person types it.
    Image.new("RGB", (40, 40), "red").save(shot := world.home / "a shot.png")
    for text in (f"'{shot}'", str(shot), f"see\n{shot}"):
        prompt = deliver(text)
        if agent == "gemini":
            assert "a shot.png'" in prompt
        else:
            assert re.search(r"\[(Image #?\d+|.* a shot.png)\]", prompt), prompt


def test_a_lost_image_is_told_though_the_screen_gave_the_receipt(world):
    world.serve()
    pane = clis.driver("copilot", world).start(hooks=True)
    pane.wait_state("idle")
    script, go = world.data / "hooks/forward.sh", world.home / "go"
    aside = script.rename(script.with_suffix(".aside"))
    script.write_text(f'#!/bin/sh\nuntil [ -e {go} ]; do sleep 0.02; done\nexec {aside} "$@"\n')
    script.chmod(0o700)
    gone = world.data / "images/gone.png"
    note = world.api("/api/notes", {"text": f"match this\n'{gone}'", "session": pane.session_id, "send": True})["id"]
    world.wait_note(note, status="running")
    go.touch()
    assert str(gone) in world.wait_note(note, status="cut_short")["missing"]
