"""Plans on stand-in agents, with real git and tmux."""

import os
import signal
import subprocess

import pytest

from harness.plan_run import PlanRun, use_stand_ins
from harness.projects import commit, git, repository
from harness.waiting import wait_for


@pytest.fixture
def world(world):
    use_stand_ins(world, settings="verify_retries = 1")
    world.serve()
    return world


def test_a_failed_item_holds_only_what_waits_for_it_and_a_second_run_tries_it_anew(world):
    text = "- [ ] Bad [[write bad.txt 1]]\n  - [ ] Child [[write child.txt 1]]\n- [ ] Free [[write free.txt 1]]\n"
    verify = "echo trace > coverage.out; [ ! -f bad.txt ] || [ -f ~/mended ] || { echo bad.txt is bad; exit 1; }"
    plan = PlanRun(world, text).start("--verify", verify)
    view = plan.wait("needs_you", "waiting", "landed")
    bad, child, free = view["items"]
    assert (view["state"], bad["trouble"], bad["retries"], child["held_by"]) == ("needs_you", "failed", 1, [1])
    assert "bad.txt is bad" in bad["reason"]
    assert world.thenq("wait", plan.id, check=False).returncode == 1
    assert plan.files() == {"PLAN.md", "totals.py", "free.txt"}
    assert plan.git("show", f"{bad['branch']}:bad.txt") == "1\n"
    assert f"thenq plan retry {bad['note']}" in world.thenq("plan", "show", plan.id).stdout
    for refused in ("resend", "undo"):
        assert "plan" in world.thenq(refused, free["note"], check=False).stderr

    (world.home / "mended").touch()
    first_id = plan.id
    assert (plan.start().id, "starts anew" in plan.warnings) == (first_id, True)
    assert plan.wait("landed", "landed", "landed")["items"][2]["note"] == free["note"]
    assert plan.own_sends(free["note"]) == 1
    assert plan.files() == {"PLAN.md", "totals.py", "free.txt", "bad.txt", "child.txt"}

    world.thenq("plan", "remove", plan.id)
    assert (world.json("plan", "show"), plan.git("worktree", "list").count("\n")) == ([], 1)
    assert plan.git("branch", "--format=%(refname:short)").split() == ["main", plan.branch, bad["branch"]]
    assert "is ticked" in world.thenq("plan", "run", plan.file, check=False).stderr


def test_without_a_verify_command_items_land_unverified_and_an_edited_plan_goes_on(world):
    root = repository(world, "shop")
    world.thenq("config", "set", "post_creation", "echo secret > .env")
    plan = PlanRun(world, "", root)
    plan.file.write_bytes(b"\xef\xbb\xbf- [ ] One [[write one.txt 1]]\r\n")
    plan.start()
    assert "land unverified" in plan.warnings
    [one] = plan.wait("landed")["items"]
    note = world.json("get", one["note"])
    assert (one["verified"], note["verdict"], note["plan"]) == (False, None, plan.id)
    assert "Unverified" in plan.git("log", "-1", plan.branch)
    assert "+1" in world.thenq("diff", one["note"]).stdout

    plan.file.write_text("1. [ ] Zero [[write zero.txt 0]]\n2. [ ] One [[write one.txt 1]]\n")
    assert plan.start().wait("landed", "landed")["notes"][1] == one["note"]
    assert plan.landed("PLAN.md").count("[x]") == 2
    assert plan.files() == {"PLAN.md", "totals.py", "one.txt", "zero.txt"}
    assert (plan.worktree() / ".env").exists()

    # Once the branch is merged, the user's file says what is open, and their later commits count.
    world.thenq("config", "unset", "post_creation")
    world.thenq("worktree", "add", plan.branch, cwd=root)
    assert "PLAN.md" in world.thenq("finish", plan.branch, cwd=root, check=False).stderr
    plan.file.unlink()
    world.thenq("finish", plan.branch, cwd=root)
    commit(world, root, "PLAN.md", "- [ ] One [[write one.txt 1]]\n")
    assert plan.start().wait("landed")["notes"] != [one["note"]]
    assert len(plan.subjects()) == 1


def test_a_branch_of_the_users_gets_the_items_and_not_the_commits_of_their_checkout(world):
    plan = PlanRun(world, "- [ ] One [[write one.txt 1]]\n")
    plan.git("switch", "--create", "experiment")
    commit(world, plan.root, "wild.txt", "1\n")
    plan.branch = "main"
    plan.start("--into", "main").wait("landed")
    assert plan.files() == {"PLAN.md", "totals.py", "one.txt"}


def test_work_that_passes_alone_but_not_merged_never_lands(world):
    """Each waits in its first verify run until the other is in its own, so both pass that."""
    both = "[ -f left.txt -a -f right.txt ]"
    meet = "touch ~/met-$(basename $PWD); until [ $(ls ~/met-* | wc -l) = 2 ]; do sleep 0.02; done"
    plan = PlanRun(world, "- [ ] Left [[write left.txt 1]]\n- [ ] Right [[write right.txt 1]]\n")
    plan.start("--agents", 2, "--verify", f"{meet}; ! {both}")
    view = wait_for(lambda: (view := plan.view())["state"] == "needs_you" and view, lambda: str(plan.view()))
    assert sorted(item["state"] for item in view["items"]) == ["landed", "needs_you"]
    assert len(plan.files() & {"left.txt", "right.txt"}) == plan.landed("PLAN.md").count("[x]") == 1
    [failed] = (item for item in view["items"] if item["state"] == "needs_you")
    world.thenq("plan", "skip", failed["note"])
    assert world.thenq("wait", plan.id).returncode == 0


def test_an_agents_own_ticks_and_a_failing_commit_hook_do_not_land(world):
    root = repository(world, "shop")
    hook = root / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\n! grep -qs untidy a.txt || { echo '[[write a.txt tidy]]'; exit 1; }\n")
    hook.chmod(0o755)
    plan = PlanRun(world, "1. [ ] First\n2. [ ] Second\n", root)
    world.thenq("pause")
    first, second = plan.start().view()["notes"]
    world.thenq("edit", first, "First [[write a.txt untidy]][[write PLAN.md 1. [x] First\n2. [x] Second]]")
    world.thenq("delete", second)
    world.thenq("resume")
    assert plan.wait("landed", "needs_you")["items"][0]["retries"] == 1
    assert (plan.landed("a.txt"), plan.landed("PLAN.md")) == ("tidy\n", "1. [x] First\n2. [ ] Second\n")


@pytest.mark.parametrize("killed_in", ["verify", "update-ref", "paste"])
def test_after_a_kill_each_item_is_sent_once_and_lands_once(world, killed_in):
    kill = "{ ! rm ~/doomed 2>/dev/null || kill -9 $(cat ~/backend); }"
    # The backend has to find these programs, and `serve` gives it the world's PATH.
    world.kill_backend()
    if killed_in == "update-ref":
        world.put_program("git", f'"$real" "$@" || exit; case "$*" in *"thenq plan"*) {kill};; esac')
    if killed_in == "paste":
        world.put_program("tmux", f'"$real" "$@" || exit; case "$*" in *load-buffer*) {kill};; esac')
    (world.home / "backend").write_text(str(world.serve().pid))
    plan = PlanRun(world, "1. [ ] One [[write one.txt 1]]\n2. [ ] Two [[write two.txt 2]]\n")
    verify = "[ -f ~/once ] || touch ~/once ~/doomed; echo x > trace.out"
    plan.start("--verify", f"{verify}; {kill}" if killed_in == "verify" else verify)
    assert world.backend.wait(60) == -signal.SIGKILL
    world.serve()
    view = plan.wait("landed", "landed")
    assert [plan.own_sends(note) for note in view["notes"]] == [1, 1]
    assert [subject[:3] for subject in plan.subjects()] == ["Add", "One", "Two"]
    assert plan.files() == {"PLAN.md", "totals.py", "one.txt", "two.txt"}


def test_an_item_that_a_kill_kept_from_being_pasted_goes_when_the_plan_is_run_again(world):
    world.kill_backend()
    kill = "! rm ~/doomed 2>/dev/null || exec kill -9 $(cat ~/backend)"
    world.put_program("tmux", f'case "$*" in *load-buffer*) {kill};; esac; exec "$real" "$@"')
    (world.home / "backend").write_text(str(world.serve().pid))
    (world.home / "doomed").touch()
    plan = PlanRun(world, "- [ ] One [[write one.txt 1]]\n").start()
    assert world.backend.wait(60) == -signal.SIGKILL
    world.serve()
    assert world.json("get", plan.item(1)["note"])["status"] == "unconfirmed"
    plan.start().wait("landed")
    assert world.tmux("capture-pane", "-p").count("Wrote one.txt") == 1


def test_an_agent_that_is_killed_goes_on_in_its_conversation_when_the_plan_is_run_again(world):
    plan = PlanRun(world, "1. [ ] One [[write one.txt 1]][[slow 600]]\n2. [ ] Two [[write two.txt 2]]\n").start()
    one = plan.wait("running", "waiting")["items"][0]
    wait_for((plan.worktree() / "one.txt").exists)
    world.wait_note(one["note"], status="running")
    os.kill(plan.session(one["session"])["pid"], signal.SIGKILL)
    assert plan.wait("needs_you", "waiting")["items"][0]["trouble"] == "cut_short"
    view = plan.start().wait("landed", "landed")
    assert (view["notes"][0], plan.own_sends(one["note"])) == (one["note"], 1)
    assert plan.files() == {"PLAN.md", "totals.py", "one.txt", "two.txt"}


def test_stop_lets_the_running_item_land_and_a_checked_out_branch_is_never_moved(world):
    plan = PlanRun(world, "1. [ ] One [[bash ls]][[write one.txt 1]]\n2. [ ] Two [[write two.txt 2]]\n").start()
    one = plan.wait("needs_you", "waiting")["items"][0]
    assert one["trouble"] == "agent"
    world.thenq("plan", "stop", plan.id)
    plan.git("worktree", "add", world.home / "look", plan.branch)
    world.thenq("approve", one["session"])
    assert "is checked out in" in wait_for(lambda: plan.view()["problem"])
    assert plan.files() == {"PLAN.md", "totals.py"}
    git(world, world.home / "look", "switch", "--detach")
    assert plan.wait("landed", "waiting")["state"] == "stopped"
    assert plan.start().wait("landed", "landed")["state"] == "done"


def test_an_item_waits_for_its_answer_and_a_turn_during_its_verify_run_is_verified_too(world):
    plan = PlanRun(world, "- [ ] One [[say Which colour?]]\n")
    plan.start("--verify", "touch ~/verifying; [ -f late.txt ] || sleep 600")
    [one] = plan.wait("needs_you")["items"]
    world.thenq("reply", one["session"], "Red [[write colour.txt red]]")
    wait_for((world.home / "verifying").exists)
    world.tmux("send-keys", "Also [[write late.txt 1]]", "Enter")
    plan.wait("landed")
    assert plan.files() == {"PLAN.md", "totals.py", "colour.txt", "late.txt"}
    assert (plan.landed("PLAN.md")[:5], plan.git("log", "-1", plan.branch).count("Verified")) == ("- [x]", 1)


def test_an_agents_plan_stops_after_three_items_until_the_user_runs_it(world):
    plan = PlanRun(world, "".join(f"{n}. [ ] Step [[write {n}.txt {n}]]\n" for n in range(1, 6)))
    caller = world.stand_in("boss").wait_state("idle")["id"]
    plan.id = world.api("/api/plans", {"directory": str(plan.root), "file": "PLAN.md", "caller": caller})["id"]
    fourth = plan.wait(*["landed"] * 3, "needs_you", "waiting")["notes"][3]
    assert [world.json("get", fourth)[field] for field in ("hold", "author")] == ["budget", caller]
    plan.start().wait(*["landed"] * 5)


def test_a_start_that_is_bound_to_fail_makes_nothing(world):
    plan = PlanRun(world, "- [ ] One\n")
    commit(world, plan.root, "notes.md", "No boxes here.\n")
    (plan.root / "wide.md").write_text("- [ ] One\n", "utf-16")
    plan.git("branch", "plan/PLAN", plan.git("commit-tree", "-m", "Other work", "HEAD^{tree}").strip())
    (world.home / "loose.md").write_text("- [ ] One\n")
    for arguments, cause in [
        ([plan.file, "--into", "main"], "is checked out in"),
        ([plan.file], "belongs to other work"),
        ([plan.file, "--into", "a b"], "has a space"),
        ([plan.file, "--into", "b", "--preset", "nope"], "no preset"),
        ([plan.root / "notes.md"], "has no items"),
        ([plan.root / "wide.md"], "not UTF-8"),
        ([plan.root / "gone.md"], "There is no file"),
        (["loose.md"], "not in a git repository"),
    ]:
        refused = world.thenq("plan", "run", *arguments, check=False)
        assert (refused.returncode, cause in refused.stderr) == (1, True), refused.stderr
    assert world.json("plan", "run", "loose.md", "--dry-run")[0].items() >= {"n": 1, "text": "One", "after": []}.items()
    assert (world.json("plan", "show"), world.json("list")) == ([], [])
    with pytest.raises(subprocess.CalledProcessError):
        plan.git("rev-parse", "--verify", "b")
