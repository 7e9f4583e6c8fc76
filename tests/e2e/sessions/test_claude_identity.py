"""Names, colours and the status line, with the real Claude Code."""

import json
import subprocess

from harness.waiting import wait_for
from thenq.core.sessions.colors import NAMED


def shows(pane, **expected):
    wait_for(lambda: pane.session().items() >= expected.items(), lambda: f"{expected} in {pane.session()}")


def test_a_tab_follows_its_agents_name_and_colour(served):
    claude = served.claude("--name", "given")
    route = f"/api/sessions/{claude.session_id}"
    shows(claude, label="given", color_source="palette")

    for path, content in {
        claude.cwd / ".claude/settings.local.json": {"theme": "custom:ocean"},
        served.home / ".claude/themes/ocean.json": {"base": "dark", "overrides": {"claude": "rgb(80,160,200)"}},
    }.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(content))
    shows(claude, color="#50a0c8", color_source="theme")

    claude.prompt("go [[bash touch x]]")
    claude.wait_state("waiting")
    served.api(f"{route}/rename", {"name": "new\nname"})
    served.api(f"{route}/recolor", {"color": "red"})
    assert [note["hold"] for note in served.state()["notes"]] == ["dialog", "dialog"]
    claude.answer("1")
    shows(claude, label="new name", color=NAMED["red"], color_source="agent")
    claude.wait_screen("─ new name ─")

    served.thenq("config", "set", f"sessions.{claude.session_id}.color", "#123456")
    served.thenq("config", "set", "use_claude_session_name", "off")
    shows(claude, label="project", color="#123456")


def test_the_users_status_line_is_unchanged_and_feeds_the_chips(world):
    original = '{"statusLine": {"type": "command", "command": "grep -q model && echo \\"it\'s mine\\"", "padding": 1}}'
    world.claude_settings.parent.mkdir()
    world.claude_settings.write_text(original)
    world.install_hooks()
    wrapped = world.claude_settings.read_text()
    world.thenq("install-hooks", "--agent", "claude", env={"XDG_DATA_HOME": str(world.home / "other")})
    assert world.claude_settings.read_text().count("THENQ_STATUS_LINE=1") == 1
    world.install_hooks()
    assert world.claude_settings.read_text() == wrapped

    subprocess.run(["git", "init", "-qb", "fix/ü", world.home / "project"], env=world.env, check=True)
    world.serve()
    claude = world.claude()
    world.thenq("send", claude.add("go"))
    claude.wait_screen("it's mine")
    chips = wait_for(lambda: (found := claude.session()["chips"]) and found["cost_usd"] and found["branch"] and found)
    assert (chips["branch"], chips["worktree"], chips["context_tokens"]) == ("fix/ü", None, 1000)
    assert chips["model"] and chips["effort"]
    world.thenq("uninstall-hooks")
    assert world.claude_settings.read_text() == original


def test_with_no_status_line_of_the_users_thenq_draws_one(served):
    claude = served.claude()
    served.thenq("send", claude.add("go"))
    claude.wait_screen(r"context \d+% · \$")
