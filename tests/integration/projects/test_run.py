"""`thenq run` in a real terminal, with a script in the agent's place."""

import json
import shlex
import sys

import pytest

from harness.terminal import Terminal
from harness.world import THENQ

AGENT = f"""#!{sys.executable} -S
import json, os, signal, sys
with open(os.environ["HOME"] + "/seen", "w") as file:
    json.dump({{"arguments": sys.argv[1:], "cwd": os.getcwd(), **os.environ}}, file)
print("ready", flush=True)
line = sys.stdin.readline().strip()
if line == "suspend":
    os.kill(0, signal.SIGTSTP)
print("farewell-" + line)
sys.exit(7)
"""
AWKWARD = ["a b", "", ";", "x;", "#{pane_id}", "$(touch no) 'ş\"", "two\nlines", "--", "--model"]
RUN = [*THENQ, "run", "claude"]


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def seen(world):
    """What the agent was started with. A wrapper that calls thenq comes before it on PATH."""
    script(world.home / "wrap/claude", f'#!/bin/sh\nexec {shlex.join(RUN)} "$@"\n')
    script(world.home / "real/claude", AGENT)
    world.env["PATH"] = f"{world.home}/wrap:{world.home}/real:/usr/bin:/bin"
    return lambda: json.loads((world.home / "seen").read_text())


def test_a_session_gets_the_callers_arguments_and_environment_and_gives_back_its_status(world, seen):
    world.env["STALE"] = "of the server"
    world.open_pane("sleep 600")
    del world.env["STALE"]
    folder = world.home / "it's ç.d"
    folder.mkdir()

    def shown(session, fields):
        return world.tmux("display", "-p", "-t", f"={session}:", fields).strip()

    first = Terminal(world, [world.home / "wrap/claude", *AWKWARD], folder, {"MINE": "a\n$b"})
    first.wait_output("ready")
    assert seen()["arguments"] == [*AWKWARD[:-2], "--teammate-mode", "in-process", *AWKWARD[-2:]]
    assert (seen()["cwd"], seen()["MINE"], seen().get("STALE")) == (str(folder), "a\n$b", None)
    assert shown("claude-it-s-ç-d", "#{history_limit} #{mouse} #{status}") == "50000 0 off"
    assert "smcup" not in world.tmux("show-options", "-s", "terminal-overrides")

    second = Terminal(world, RUN, folder, {"CCDO_TMUX_MOUSE": "1", "CCDO_TMUX_HISTORY": "123"})
    second.wait_output("ready")
    assert shown("claude-it-s-ç-d-2", "#{history_limit} #{mouse}") == "123 1"
    alternate_screen = "\x1b[?1049h"
    assert (alternate_screen in first.output, alternate_screen in second.output) == (False, True)
    world.tmux("detach-client", "-s", "=claude-it-s-ç-d-2")
    second.wait_output("still running")
    assert second.wait_exit() == 0

    first.type("suspend\r")
    assert first.wait_exit() == 7
    first.wait_output("[exited]\r\nready")
    assert "farewell-suspend" in first.output.partition("[exited]")[2]


@pytest.mark.parametrize("case", ["one-off", "inside tmux", "no tmux"])
def test_it_runs_directly_where_tmux_is_of_no_use(world, seen, case):
    env = {"inside tmux": {"TMUX": f"{world.home}/socket,1,0"}, "no tmux": {"PATH": f"{world.home}/real"}}.get(case)
    terminal = Terminal(world, [*RUN, "--help" if case == "one-off" else "x"], env=env)
    terminal.wait_output("ready")
    terminal.type("bye\r")
    assert terminal.wait_exit() == 7
    assert "TMUX_PANE" not in seen()
    assert ("tmux is not installed" in terminal.output) == (case == "no tmux")


def test_pipes_help_and_mistakes(world, seen):
    piped = world.thenq("run", "--model", *AWKWARD, input="piped\n", check=False)
    assert (piped.returncode, piped.stdout, piped.stderr) == (7, "ready\nfarewell-piped\n", "")
    assert seen()["arguments"] == ["--model", *AWKWARD]
    assert "[AGENT] [ARGS]" in world.thenq("run", "--help").stdout
    assert "There is no agent 'clod'" in world.thenq("run", "clod", check=False).stderr
    script(world.home / "real/claude", f'#!/bin/sh\nexec {world.home}/wrap/claude "$@"\n')
    assert "keeps calling" in world.thenq("run", check=False, env={"THENQ_RUN_DEPTH": "+" * 6}).stderr
