"""`thenq run` and a worktree's copied conversation, with the real Claude Code."""

import json
import shlex
import subprocess

from harness.pane import Pane
from harness.terminal import Terminal
from harness.waiting import wait_for
from harness.world import THENQ


def test_a_conversation_goes_on_in_a_worktree_and_takes_a_note(served):
    # Long enough for the client to shorten the name of its folder of conversations.
    repo = served.home / ("my_repo ç🙂" + "x" * 200)
    subprocess.run(["git", "init", "-q", repo], check=True)
    author = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run(["git", "-C", repo, *author, "commit", "-qm", "Begin", "--allow-empty"], check=True)

    def run(*arguments):
        words = shlex.split(served.claude_command(*arguments))
        return [*words[: words.index("claude")], *THENQ, "run", *words[words.index("claude") :]]

    piped = subprocess.run(run("-p"), input=b"hi [[say pelican]]", env=served.env, cwd=repo, capture_output=True)
    assert (piped.returncode, piped.stdout.strip()) == (0, b"pelican")
    tree = served.home / "side"
    served.thenq("worktree", "add", "side", "--copy-conversations", cwd=repo)
    (transcript,) = served.home.glob(".claude/projects/*-side/*.jsonl")

    state = json.loads((served.home / ".claude.json").read_text())
    state["projects"][str(repo)] = {"hasTrustDialogAccepted": True}
    (served.home / ".claude.json").write_text(json.dumps(state))
    served.open_pane("sleep 600")
    terminal = Terminal(served, run("--resume", transcript.stem), tree)
    terminal.wait_output("❯")
    claude = Pane(served, "default", "=claude-side:", tree)
    claude.wait_claude_ready()
    claude.wait_screen("pelican")
    claude.wait_state("idle")
    served.thenq("send", claude.add("next [[say heron]]"))
    claude.wait_screen(r"(?m)^\W+heron$")
    claude.prompt("/exit")
    assert terminal.wait_exit() == 0
    wait_for(lambda: transcript.stem in terminal.output.partition("[exited]")[2], "its hint on resuming")
