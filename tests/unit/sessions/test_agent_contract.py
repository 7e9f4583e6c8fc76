"""What every agent module must do, by the files in tests/fixtures."""

import json
import random
from pathlib import Path

import msgspec
import pytest

from thenq.agents import registry
from thenq.core.sessions.session import Process
from thenq.system.process.processes import Details
from thenq.system.tmux import Capture

FIXTURES = Path(__file__).parents[2] / "fixtures"
PANE_FACTS = {"cursor_row", "cursor_column", "cursor_shown", "columns", "rows", "title"}
NO_AGENT = [
    "",
    "\n" * 40,
    "dev@host:~/project$ ls\nREADME.md  src\ndev@host:~/project$ \n",
    "~/project on main\n❯ \n",
    "$ cat <<END\n> \n",
    "→ \n› \n",
    "Python 3.11.2\n>>> \n",
    "[sudo] password for dev: \n",
    "\x1b[38;5m\x00\ufffd─┃╭▀\x1b[\n" * 30,
]
# tests/e2e/delivery/test_every_agent.py shows this with the real clients.
PASTED_BANG_IS_TEXT = {"opencode", "cline"}
every_agent = pytest.mark.parametrize("agent", registry.BUILT_IN, ids=lambda agent: agent.id)


def listed(agent, name):
    return json.loads((FIXTURES / agent.id / f"{name}.json").read_text())


def capture_of(agent, name, facts):
    text = (FIXTURES / agent.id / f"screens/{name}.txt").read_text()
    return Capture(**{"text": text, "cursor_row": 0} | {key: facts[key] for key in PANE_FACTS & facts.keys()})


def is_session(agent, argv):
    process = Details(Process(1, "0"), argv, "/", {"HOME": "/nonexistent"}, "/dev/pts/1")
    return agent.recognises(argv) and agent.is_interactive(process)


def test_every_agent_with_fixtures_is_registered():
    def with_file(name):
        return {path.parent.name for path in FIXTURES.glob(f"*/{name}.json")}

    assert with_file("screens") == {agent.id for agent in registry.BUILT_IN}
    assert with_file("payloads") == {agent.id for agent in registry.WITH_HOOKS}


@every_agent
def test_screens(agent):
    screens = listed(agent, "screens")
    assert {"fresh", "idle", "busy", "draft", "approval"} <= screens.keys()
    assert screens.keys() == {path.stem for path in (FIXTURES / agent.id / "screens").iterdir()}
    for name, facts in screens.items():
        screen = agent.read_screen(capture_of(agent, name, facts))
        for key in facts.keys() - PANE_FACTS:
            read, expected = getattr(screen, key), facts[key]
            is_part = key in ("prompt", "reply") and expected
            assert expected in (read or "") if is_part else read == expected, f"{key} of {name}: {screen}"


@every_agent
def test_a_screen_without_the_agent_is_no_input(agent):
    # A title outlives the program that set it.
    for title in {"", *(facts.get("title", "") for facts in listed(agent, "screens").values())}:
        for text in NO_AGENT:
            for row in range(min(text.count("\n") + 2, 4)):
                assert agent.read_screen(Capture(text=text, cursor_row=row, title=title)).kind != "input", (title, text)


@every_agent
def test_a_torn_screen_never_raises(agent):
    chance = random.Random(agent.id)
    captures = [capture_of(agent, *each) for each in listed(agent, "screens").items()]
    for _ in range(150):
        whole = chance.choice(captures)
        lines = whole.text.split("\n")
        for _ in range(chance.randint(1, 3)):
            start, end = sorted(chance.randint(0, len(lines)) for _ in range(2))
            other, width = chance.choice(captures).text.split("\n"), chance.randint(0, 60)
            lines[start:end] = chance.choice([[], other[start:end], [line[:width] for line in lines[start:end]]])
        row = chance.choice([whole.cursor_row, chance.randint(0, len(lines) + 1)])
        torn = Capture(text="\n".join(lines), cursor_row=row, title=chance.choice(captures).title)
        screen = agent.read_screen(torn)
        assert screen.kind in ("input", "dialog", "unknown") and "\x1b[0m" not in screen.draft


@pytest.mark.parametrize("agent", registry.WITH_HOOKS, ids=lambda agent: agent.id)
def test_payloads(agent):
    payloads = listed(agent, "payloads")
    assert "Stopped" in {facts["event"] for facts in payloads.values()}
    for name, facts in payloads.items():
        payload = (FIXTURES / agent.id / f"payloads/{name}.json").read_bytes()
        event = agent.parse_hook(facts["hook"], payload, 1.0).event
        assert (event and type(event).__name__) == facts["event"], name
        for malformed in (b"", b"not json", b"[]", b"null", payload.strip()[:-1]):
            with pytest.raises(msgspec.DecodeError):
                agent.parse_hook(facts["hook"], malformed, 1.0)


@every_agent
def test_processes(agent):
    processes = listed(agent, "processes")
    assert processes["sessions"] and processes["others"]
    for argv in processes["sessions"]:
        assert is_session(agent, argv), argv
        assert [each.id for each in registry.BUILT_IN if each.recognises(argv)] == [agent.id], argv
    for argv in [*processes["others"], [], [""], ["node"], ["-bash"], ["vim", agent.program]]:
        assert not is_session(agent, argv), argv


@every_agent
def test_a_note_never_acts_as_a_command(agent):
    for text in ("/clear", "exit", *([] if agent.id in PASTED_BANG_IS_TEXT else ["!touch x"])):
        defused = agent.defuse(text)
        assert text in defused and not defused.startswith(text)
    assert agent.defuse("Fix a/b, then exit!") == "Fix a/b, then exit!"
