import json
import shutil
import subprocess

import pytest

from harness.waiting import wait_for
from thenq.agents.claude import status_line


@pytest.mark.hazard("status line clobbered, wraps itself")
def test_the_wrapper_changes_no_byte_outlives_thenq_and_cannot_loop(world):
    def run(original):
        settings = {"statusLine": {"type": "command", "command": original}}
        world.claude_settings.parent.mkdir(exist_ok=True)
        world.claude_settings.write_text(json.dumps(settings))
        world.install_hooks()
        shutil.rmtree(world.data)
        line = json.loads(world.claude_settings.read_text())["statusLine"]["command"]
        (world.home / "line").write_text(line)
        done = subprocess.run(["sh", "-c", line], input=b"{\\n%s}\n\n", capture_output=True, env=world.env, timeout=30)
        return done.returncode, done.stdout, done.stderr

    assert run("cat; printf '\\033[1m' # a comment\nexit 3") == (3, b"{\\n%s}\n\n\x1b[1m", b"")
    assert run('echo outer; sh "$HOME/line"') == (0, b"outer\n", b"")


@pytest.mark.hazard("status line clobbered, wraps itself")
def test_an_install_from_another_path_wraps_the_users_line_once(world):
    original = {"statusLine": {"type": "command", "command": "echo 'my line'", "padding": 1}}
    world.claude_settings.parent.mkdir()
    world.claude_settings.write_text(json.dumps(original))
    world.install_hooks()
    elsewhere = {"XDG_DATA_HOME": str(world.home / "elsewhere")}
    world.thenq("install-hooks", "--agent", "claude", env=elsewhere)
    line = json.loads(world.claude_settings.read_text())["statusLine"]["command"]
    assert line.count("forward.sh") == line.count("elsewhere/thenq") == line.count("my line") == 1
    world.thenq("uninstall-hooks", env=elsewhere)
    assert json.loads(world.claude_settings.read_text()) == original


def test_limits_come_with_their_reset():
    payload = {"rate_limits": {"five_hour": {"used_percentage": 30, "resets_at": 1785689400}, "seven_day": None}}
    (limit,) = status_line.gauges(json.dumps(payload).encode()).limits
    assert (limit.name, limit.percent, limit.resets_at) == ("5h", 30, 1785689400)


def test_the_branch_and_the_worktree_follow_git(served):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *arguments], env=served.env, cwd=served.home, check=True)

    git("init", "-q", "repo")
    git("-C", "repo", "commit", "-qm", "first", "--allow-empty")
    git("-C", "repo", "worktree", "add", "-qb", "one", "../side")
    agent = served.stand_in("side")
    assert wait_for(lambda: (agent.session() or {}).get("chips"))["worktree"] == "side"
    git("-C", "side", "switch", "-qc", "two")
    wait_for(lambda: agent.session()["chips"]["branch"] == "two")
