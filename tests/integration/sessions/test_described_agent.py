"""An agent that the user describes in the settings."""

import shlex
import sys
from pathlib import Path

import pytest
import tomlkit

from thenq.agents.described import Described
from thenq.core.sessions.agent_description import Description
from thenq.core.sessions.screen import Screen
from thenq.system.tmux import Capture

SCRIPT = Path(__file__).parents[2] / "harness/line_agent.py"
BARE = {"process": SCRIPT.name, "input": "you> ", "busy": r"^Thinking\.\.\.\Z", "dialog": r"\[y/n\]\Z"}
FULL = BARE | {"name": "Lines", "reply": "^bot: (.*)", "error": "^Error"}
AGENT = Described("lines", Description(**FULL))


@pytest.mark.parametrize(
    ("text", "row", "expected"),
    [
        ("Hello\nyou>", 1, Screen("input", reply="")),
        ("you> \x1b[2mAsk me\x1b[0m", 0, Screen("input", reply="")),
        ("you> hi\nbot: One\nbot: Two\nyou>\nyou>", 4, Screen("input", prompt="hi", reply="Two")),
        ("you> a\nbot: Old\nyou> b\nsomething else\nyou>", 4, Screen("input", prompt="b", reply=None)),
        ("you> hi\nError 500\nyou>", 2, Screen("input", prompt="hi", pause="error")),
        ("you> half\n  typed", 1, Screen("input", "half\ntyped", reply="")),
        ("you>\n  below\n────\nstatus", 0, Screen("input", "below", reply="")),
        ("you> entered", 1, Screen("unknown")),
        ("title\nyou>", 0, Screen("unknown")),
        ("a long draft\n" * 19 + "its end", 19, Screen("unknown")),
        ("a long reply\n" * 19 + "you>", 19, Screen("input", reply=None)),
        ("a long reply\n" * 18 + "bot: End\nyou>", 19, Screen("input", reply="End")),
        ("you> hi\nThinking...", 1, Screen("input", busy=True)),
        ("you> hi\nAllow? [y/n]", 1, Screen("dialog")),
        ("you>", 99, Screen("unknown")),
        ("", 0, Screen("unknown")),
    ],
)
def test_reading_its_screen(text, row, expected):
    assert AGENT.read_screen(Capture(text=text + "\n" * (20 - text.count("\n")), cursor_row=row)) == expected


def test_its_description():
    assert all(map(AGENT.recognises, [[SCRIPT.name], ["python3", str(SCRIPT)], ["/bin/bash", str(SCRIPT)]]))
    assert not AGENT.recognises(["vim", str(SCRIPT)])
    (step,) = Described("lines", Description(**BARE, multiline=True)).paste_steps("a\nb")
    assert step.keys == "\x1b[200~a\nb \x1b[201~"
    for pattern, cause in [("(", "not a regular"), ("a{99999999999}", "not a regular"), (".*", "empty line")]:
        with pytest.raises(ValueError, match=cause):
            Description(**BARE | {"input": pattern})


def test_it_is_served_in_tmux(world):
    def describe(**agents):
        world.config.parent.mkdir(parents=True, exist_ok=True)
        (partial := world.home / "partial").write_text(tomlkit.dumps({"max_auto_advance": 99, "agents": agents}))
        partial.replace(world.config)

    def park(text):
        return world.api("/api/notes", {"text": text, "session": session["id"]})["id"]

    describe(lines=FULL)
    pane = world.open_pane("exec " + shlex.join([sys.executable, str(SCRIPT)]))
    world.serve()
    session = pane.wait_state("idle")
    assert (session["agent"], session["pane"]) == ("lines", pane.id)
    world.thenq("auto", session["id"], "on")

    pane.keys("-l", "halftyped")
    pane.wait_screen("halftyped")
    first, asking, risky = park("wait for\nthe second line"), park("ask me"), park("risky")
    world.wait_note(first, hold="draft")
    pane.keys("C-u")
    world.wait_note(first, status="running")
    world.wait_note(asking, hold="busy")
    (pane.cwd / "go").touch()
    world.wait_note(first, status="done", result="Done.")
    world.wait_note(risky, hold="question")
    assert pane.session()["question"] == "Which database should I use?"

    world.thenq("reply", session["id"], "sqlite")
    pane.wait_state("waiting")
    last = park("y")
    world.wait_note(last, hold="dialog")
    describe(lines=BARE)
    pane.keys("n", "Enter")
    world.wait_note(last, hold="unread_turn")

    # The draft holds the note until the settings have been read again.
    pane.keys("-l", "again")
    pane.wait_screen("again")
    world.api(f"/api/notes/{last}/send", {})
    world.wait_note(last, status="armed", hold="draft")
    describe()
    world.wait_note(last, hold="unknown_screen")
    pane.keys("C-u")
    assert world.thenq("send", last, "--force", check=False).returncode == 3
    assert (pane.cwd / "prompts.txt").read_text() == "wait for the second line\nask me\nsqlite\nrisky\n"
