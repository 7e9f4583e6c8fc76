"""The real Claude Code does a note in a new worktree, and one command takes that from done to gone."""

import shlex
from pathlib import Path

from harness.finishing import configure, sh
from harness.projects import commit, repository
from harness.waiting import wait_for
from harness.world import THENQ, is_alive


def test_a_worktree_is_finished_in_one_step(world):
    main = repository(world, "shop")
    world.env |= dict(word.split("=", 1) for word in shlex.split(world.claude_command()) if "=" in word)
    world.own_server("default")
    world.config.parent.mkdir(parents=True)
    arguments = '["--permission-mode", "default", "--allowedTools", "Bash"]'
    world.config.write_text(f'default_preset = "p"\n[presets.p]\ncommand = "claude"\nargs = {arguments}\n')
    configure(world, main, verify="test -f vat.py && ls >>~/verified")
    world.install_hooks()
    world.serve()

    itself = f"{shlex.join(THENQ)} finish 2>{world.home}/refusal"
    text = f"Add VAT\n[[bash echo 19 >vat.py; echo more >>totals.py; {itself}; true]] [[say Added.]]"
    started = world.json("new", main, "--branch", "vat", "--note", text)
    tree = Path(started["cwd"])
    world.wait_note(started["note"], status="done", result="Added.")
    assert "is busy" in (world.home / "refusal").read_text()
    later = world.thenq("add", "--target", started["session"], "Round it").stdout.strip()
    (session,) = wait_for(lambda: [each for each in world.state()["sessions"] if each["state"] == "idle"])
    commit(world, main, "rates.py", "rate = 19\n")

    world.thenq("finish", cwd=tree)

    assert "rates.py" in (world.home / "verified").read_text()
    assert sh(world, main, "git log -1 --format=%s main^2; cat vat.py totals.py") == "Add VAT\n19\ntotal = 1\nmore"
    assert sh(world, main, "git status --porcelain; git branch") == "* main"
    assert not tree.exists() and not is_alive(session["pid"])
    wait_for(lambda: not world.state()["sessions"], world.state)
    assert world.api("/api/restorable") == []
    assert "+19" in world.thenq("diff", started["note"]).stdout
    world.wait_note(later, session=None, status="queued")
