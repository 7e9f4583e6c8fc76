"""A whole plan on the real Claude Code."""

import json
import os
import shlex
import signal

import pytest

from harness.plan_run import PlanRun
from harness.projects import commit, repository
from harness.waiting import wait_for

PLAN = """# Checkout

Prices are in cents.

## Groundwork

1. [ ] Task-A: add the cart
   [[bash echo cart > a.txt]]
2. [ ] Task-B: add the totals
   [[bash cp a.txt b.txt]]

## Payment

- [ ] Task-C: take cards
  [[until cards]][[bash echo cards >> methods.txt]]
- [ ] Task-D: take vouchers
  [[until vouchers]][[bash echo vouchers >> methods.txt]]
- [ ] Task-E: add the receipt
  [[until receipt]][[bash echo BROKEN > e.txt]]
- [x] Task-Z: done long ago
- [ ] Task-F: add refunds
  [[bash cp b.txt f.txt]]

## Polish

- [ ] Task-G: add the mail
  [[bash cp e.txt g.txt]]
- [ ] Task-H: add the help
  [[bash cp methods.txt h.txt]]
- [ ] Task-I: add the tax
  [[bash cp f.txt i.txt]]

## Release

- [ ] Task-J: write the notes
  [[bash cat g.txt h.txt i.txt > j.txt]]
"""
CHECK = "! grep -rE --include='*.txt' 'BROKEN|^<<<<<<<' .\n"


@pytest.fixture
def shop(world):
    """Claude Code trusts this checkout, and no folder around it."""
    root = repository(world, "shop")
    commit(world, root, "methods.txt", "cash\n")
    commit(world, root, "check.sh", CHECK)
    world.env |= dict(word.split("=", 1) for word in shlex.split(world.claude_command()) if "=" in word)
    trust(world, root)
    world.own_server("default")
    world.config.parent.mkdir(parents=True)
    world.config.write_text(
        '[presets.claude]\ncommand = "claude"\nargs = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"]\n'
    )
    world.install_hooks()
    world.serve()
    return root


def trust(world, *folders):
    state = json.loads((file := world.home / ".claude.json").read_text())
    file.write_text(json.dumps(state | {"projects": {str(each): {"hasTrustDialogAccepted": True} for each in folders}}))


def test_ten_items_land_once_each_through_a_conflict_a_failure_and_a_kill(world, shop):
    model = world.model
    model.scripts["has left conflicts in: methods.txt"] = "[[bash printf 'cash\\ncards\\nvouchers\\n' > methods.txt]]"
    model.scripts["`sh check.sh` fails"] = "[[bash echo receipt > e.txt]]"
    plan = PlanRun(world, PLAN, shop)
    head = plan.git("rev-parse", "HEAD")
    plan.start("--agents", 3, "--verify", "sh check.sh")
    assert "trust" not in plan.warnings
    assert "may ask for permission before it runs a command" in plan.warnings

    wait_for(lambda: all(model.received(f"Task-{each}") for each in "CDE"), lambda: str(plan.view()), 90)
    world.kill_backend()
    model.release("cards")
    wait_for(lambda: any("cards" in each.read_text() for each in world.home.glob("plan-*/methods.txt")))
    world.serve()
    wait_for(lambda: plan.item(3)["state"] == "landed", lambda: str(plan.view()))
    model.release("vouchers")
    model.release("receipt")
    world.thenq("wait", plan.id, "--timeout", 80)

    view = plan.wait(*["landed"] * 10)
    # By their scripts, since Claude Code also tells the model the subjects of the latest commits.
    scripts = [line.strip() for line in PLAN.splitlines() if "[[" in line]
    assert [len(model.received(script)) for script in scripts] == [1] * 10
    assert [item["retries"] for item in view["items"]] == [0, 0, 0, 1, 1, 0, 0, 0, 0, 0]
    assert len({item["session"] for item in view["items"]}) == 3
    assert all(item["verified"] for item in view["items"])
    assert plan.landed("j.txt") == "receipt\ncash\ncards\nvouchers\ncart\n"
    assert plan.landed("PLAN.md") == PLAN.replace("[ ]", "[x]")
    assert "\n cards\n+vouchers\n" in world.thenq("diff", view["notes"][3]).stdout
    # Each item had a conversation to itself, with the plan's introduction in it.
    for body in (json.dumps(each["messages"]) for each in model.bodies if each.get("tools")):
        assert sum(script in body for script in scripts) == 1
        assert "Prices are in cents." in body
    # No commit of the branch is broken, and each ticks one box.
    for ticks, each in enumerate(plan.git("rev-list", "--reverse", f"main..{plan.branch}").split(), 1):
        assert plan.git("show", f"{each}:PLAN.md").count("[x]") == ticks
        assert "BROKEN" not in (patch := plan.git("show", each, "--", "*.txt")) and "<<<" not in patch
    assert (plan.git("rev-parse", "HEAD"), plan.git("status", "--porcelain")) == (head, "?? PLAN.md\n")
    assert plan.file.read_text() == PLAN


def test_a_trust_dialog_is_announced_and_left_to_the_user(world, shop):
    trust(world)
    plan = PlanRun(world, "- [ ] Task-A: add the cart\n", shop).start()
    assert f"does not trust {shop}" in plan.warnings
    [need] = wait_for(lambda: world.json("waiting"))
    view = wait_for(lambda: (view := plan.view())["state"] == "needs_you" and view)
    assert (need["need"]["kind"], need["id"]) == ("dialog", view["agents"][0]["session"])
    assert "trust" in world.tmux("capture-pane", "-p")
    assert view["items"][0]["state"] == "waiting"
    world.thenq("plan", "remove", plan.id)
    assert plan.git("worktree", "list").count("\n") == 1


def test_a_killed_agent_comes_back_and_finishes_its_item_through_a_passing_error(world, shop):
    world.model.scripts["Go on from where you left off"] = "[[http 529 Overloaded]]"
    world.model.scripts["cut short by a passing error"] = "[[bash echo rest >> a.txt]]"
    script = "[[bash echo half > a.txt]][[until never]]"
    plan = PlanRun(world, f"1. [ ] Cart\n   {script}\n2. [ ] Totals\n   [[bash cp a.txt b.txt]]\n", shop).start()
    wait_for(lambda: any(world.home.glob("plan-*/a.txt")), lambda: str(plan.view()), 60)
    os.kill(plan.session(plan.item(1)["session"])["pid"], signal.SIGKILL)
    plan.wait("needs_you", "waiting")
    world.thenq("wait", plan.start().id, "--timeout", 80)
    assert (plan.landed("b.txt"), plan.own_sends(plan.item(1)["note"])) == ("half\nrest\n", 1)
