"""Each note's own diff, and undoing and committing it, through the commands."""

import subprocess
from pathlib import Path

from harness.projects import git
from harness.review import LINES, changed_lines, edit, puppet_in, puppet_in_checkout, recorded, run_note, take_turn
from harness.waiting import wait_for
from harness.world import THENQ
from thenq.system.git.checkpoints import record


def refusal(world, *arguments):
    done = world.thenq(*arguments, check=False)
    assert done.returncode == 1, done
    return done.stderr


def test_notes_in_a_row_each_get_their_own_change_and_the_middle_one_is_undone(shared, agent, checkout):
    file = checkout / "a.txt"
    edit(file, "line 0\n", "mine\n")
    notes = [agent.park(f"note {number}") for number in (1, 2, 3)]
    agent.auto()
    for number in (1, 2, 3):
        take_turn(agent, lambda number=number: edit(file, f"line {number * 8}\n", f"by {number}\n"))
    first, second, third = (recorded(shared, note)["id"] for note in notes)

    assert [changed_lines(shared, each) for each in notes] == [[f"-line {n * 8}", f"+by {n}"] for n in (1, 2, 3)]
    view = shared.json("get", second)
    assert (view["change"]["lines_added"], view["change"]["lines_removed"], view["verdict"]) == (1, 1, None)
    assert (view["files"], view["warnings"]) == ([{"path": "a.txt", "deleted": False}], [])

    whole = file.read_text()
    assert f"thenq undo {second} --tell" in shared.thenq("undo", second).stderr
    assert file.read_text() == whole.replace("by 2", "line 16")
    assert "has been undone" in refusal(shared, "undo", second) + refusal(shared, "commit", second)
    assert "not been undone" in refusal(shared, "redo", third)
    assert shared.json("redo", second)["change"]["undone"] is False
    assert file.read_text() == whole

    commit = shared.json("commit", first)["change"]["commit"]
    assert git(shared, checkout, "log", "-1", "--format=%H %s").split(maxsplit=1) == [commit, "note 1\n"]
    assert git(shared, checkout, "show", "HEAD:a.txt") == LINES.replace("line 8\n", "by 1\n")
    shared.thenq("commit", third, "-m", "Three")
    assert git(shared, checkout, "log", "-1", "--format=%s") == "Three\n" and file.read_text() == whole
    assert git(shared, checkout, "status", "--porcelain") == " M a.txt\n"


def test_a_patch_holds_every_kind_of_change_also_when_the_agent_commits(shared, agent, checkout):
    (checkout / "gone.txt").write_text("bye\n")

    def work():
        (checkout / "a.txt").rename(checkout / "b c.txt")
        (checkout / "gone.txt").unlink()
        (checkout / "logo.bin").write_bytes(bytes(range(256)))
        git(shared, checkout, "add", "-A")
        git(shared, checkout, "commit", "-m", "By the agent")
        (checkout / "latin.txt").write_bytes(b"caf\xe9\r\n\x1b[2J")
        (checkout / ".env").write_text("SECRET=1\n")

    note = run_note(agent, "all kinds", work)
    changes = shared.json("diff", note["id"])["changes"]
    kinds = {each["path"]: (each["change"], each["lines"] is None) for each in changes["files"]}
    assert kinds == {
        "b c.txt": ("renamed", False),
        "gone.txt": ("deleted", False),
        "latin.txt": ("added", False),
        "logo.bin": ("added", True),
    }
    assert changes["left_out"] == [{"path": ".env", "reason": "ignored", "changed": True}]
    assert note["warnings"] == ["These changed too, but are ignored or too large for a checkpoint: .env"]

    patch = subprocess.run([*THENQ, "diff", note["id"]], env=shared.env, capture_output=True, check=True).stdout
    subprocess.run(["git", "apply", "-R"], input=patch, cwd=checkout, env=shared.env, check=True)
    assert {each.name for each in checkout.iterdir()} == {".git", ".gitignore", ".env", "a.txt", "gone.txt"}


def test_build_output_is_named_with_the_diff_and_neither_warns_nor_stops_an_undo(shared, agent, checkout):
    (checkout / ".gitignore").write_text("build/\n")

    def work():
        (checkout / "new.c").touch()
        (checkout / "build").mkdir()
        (checkout / "build/new.o").touch()

    note = run_note(agent, "builds", work)
    assert (note["warnings"], note["change"]["left_out"]) == ([], ["build/"])
    assert "checkpoint: build/" in shared.thenq("diff", note["id"]).stderr
    shared.thenq("undo", note["id"])
    assert (checkout / "build/new.o").exists() and not (checkout / "new.c").exists()


def test_a_note_that_changed_a_very_large_file_is_not_undone_in_part(shared, agent, checkout):
    def work():
        (checkout / "new.txt").touch()
        (checkout / "model.bin").write_bytes(bytes(11 << 20))

    note = run_note(agent, "trains", work)
    assert note["warnings"][0].endswith("too large for a checkpoint: model.bin")
    assert "left these out, as ignored or too large: model.bin" in refusal(shared, "undo", note["id"])
    assert (checkout / "new.txt").exists()


def test_a_conflict_or_a_busy_agent_changes_nothing(shared, agent, checkout):
    file = checkout / "a.txt"
    first = run_note(agent, "first", lambda: edit(file, "line 5\n", "five\n"))["id"]
    second = run_note(agent, "second", lambda: edit(file, "five\n", "FIVE\n"))["id"]
    whole = file.read_text()

    assert "Nothing was undone. Later work conflicts with it in: a.txt" in refusal(shared, "undo", first)
    assert "depends on other uncommitted work in: a.txt" in refusal(shared, "commit", second)
    running = agent.park("third", send=True)
    agent.begin(agent.submitted())
    assert all("is at work in that checkout" in refusal(shared, verb, second) for verb in ("undo", "commit"))
    assert "still running" in refusal(shared, "undo", running) + refusal(shared, "diff", running)
    assert "not been sent" in refusal(shared, "diff", agent.park("fourth"))
    assert file.read_text() == whole and git(shared, checkout, "rev-list", "--count", "HEAD") == "1\n"


def test_the_agent_is_told_of_an_undo_once_and_before_its_next_note(shared, agent, checkout):
    note = run_note(agent, "Add @the file", (checkout / "new.txt").touch)["id"]
    later = agent.park("later")
    shared.thenq("undo", note, "--tell")
    shared.thenq("undo", note, "--tell")
    agent.auto()
    told = take_turn(agent)
    assert "undone your changes for this task: Add \\@the file" in told and "- new.txt" in told
    agent.takes(later)


def test_no_note_goes_while_a_commit_hook_runs(shared, agent, checkout):
    note = run_note(agent, "first", (checkout / "new.txt").touch)["id"]
    began, gate = (shared.home / f"{agent.id}.{name}" for name in ("began", "gate"))
    (hook := checkout / ".git/hooks/pre-commit").write_text(
        f"#!/bin/sh\ntouch {began}\nuntil [ -e {gate} ]; do sleep 0.02; done\nexit 1\n"
    )
    hook.chmod(0o755)
    committing = shared.spawn([*THENQ, "commit", note], stderr=subprocess.DEVNULL)
    wait_for(began.exists)
    later = agent.force("later")
    shared.wait_note(later, hold="checkout_busy")

    # A command that is killed cannot give the checkout back.
    committing.kill()
    committing.wait()
    gate.touch()
    agent.takes(later)


def test_a_diff_says_that_another_session_worked_there(shared, agent, checkout):
    (checkout / "sub").mkdir()
    other = puppet_in(shared, f"{checkout.name}/sub")
    try:
        assert run_note(agent, "alone")["change"]["other_sessions"] == []
        note = run_note(agent, "together", lambda: (other.begin("by hand"), other.finish(), other.wait_state("idle")))
        assert note["change"]["other_sessions"] == ["sub"]
        assert "Another session worked in this checkout" in shared.thenq("diff", note["id"]).stderr
        other.begin("by hand again")
        assert "sub is at work" in refusal(shared, "undo", note["id"])
    finally:
        other.close()


def test_a_change_spans_a_question_and_a_resend_but_not_what_lies_between(shared, agent, checkout):
    file = checkout / "a.txt"
    note = agent.park("asks", send=True)
    take_turn(agent, lambda: edit(file, "line 1\n", "one\n"), "Shall I use tabs or spaces?")
    agent.wait_state("asking")
    shared.api(f"/api/sessions/{agent.id}/reply", {"text": "tabs"})
    take_turn(agent, lambda: edit(file, "line 9\n", "nine\n"))
    recorded(shared, note)
    run_note(agent, "between", lambda: edit(file, "line 17\n", "theirs\n"))
    shared.api(f"/api/notes/{note}/resend", {})
    take_turn(agent, lambda: edit(file, "line 25\n", "again\n"))
    recorded(shared, note)

    assert changed_lines(shared, note)[1::2] == ["+one", "+nine", "+again"]
    shared.thenq("undo", note)
    assert file.read_text() == LINES.replace("line 17\n", "theirs\n")


def test_a_note_that_steers_a_turn_says_so_and_so_does_the_one_that_it_joined(shared, agent, checkout):
    first = agent.park("first", send=True)
    agent.begin(agent.submitted())
    second = agent.force("second")
    agent.hook("UserPromptSubmit", prompt=agent.submitted())
    for note in (first, second):
        assert "overlapped with other work" in shared.wait_note(note, status="running")["warnings"][0]


def test_outside_git_there_is_no_diff_and_no_warning(shared, agent):
    note = run_note(agent, "plain")
    assert (note["change"], note["warnings"]) == (None, [])
    assert "did not run in a git checkout" in refusal(shared, "diff", note["id"])


def test_a_slow_checkpoint_holds_up_no_hook_and_no_other_session_and_its_note_goes_without(served, own_agent):
    served.thenq("config", "set", "checkpoint_timeout", "600")
    folder, other = Path(own_agent.cwd), puppet_in_checkout(served, "other")
    with record.locked(folder):
        waiting = own_agent.park("waits for its checkpoint", send=True)
        assert run_note(other, "goes", Path(other.cwd, "new.txt").touch)["change"]["has_diff"]
        own_agent.hook("Notification", message="hello")
        assert served.note(waiting)["status"] == "armed" and not own_agent.keys()
    own_agent.takes(waiting)
    assert recorded(served, waiting)["change"]["has_diff"]

    served.thenq("config", "set", "checkpoint_timeout", "0.1")
    with record.locked(folder):
        late = run_note(own_agent, "goes without", (folder / "new.txt").touch)
    assert late["change"]["gap"] == "too_slow" and "could not be made in time" in late["warnings"][0]
    assert "could not be made in time" in refusal(served, "undo", late["id"])


def test_a_checkpoint_that_the_next_turn_overtakes_says_so(shared, agent, checkout):
    note = agent.park("first", send=True)
    agent.begin(agent.submitted())
    with record.locked(checkout):
        agent.finish()
        shared.wait_note(note, status="done")
        agent.begin("typed")
    assert "taken late" in recorded(shared, note)["warnings"][0]


def test_a_checkpoint_that_fails_says_why_and_its_note_goes(shared, agent, checkout):
    (checkout / ".git/HEAD").write_text("damaged")
    note = run_note(agent, "goes without")
    assert note["change"]["gap"] == "failed" and note["warnings"][0].startswith("No checkpoint could be made")


def test_a_turn_that_ends_while_thenq_is_stopped_is_recorded_by_the_next_command(served, own_agent):
    file = Path(own_agent.cwd, "a.txt")
    note = own_agent.park("while stopped", send=True)
    own_agent.begin(prompt := own_agent.submitted())
    own_agent.record("user", message={"content": prompt}, promptId=own_agent.turn)
    served.wait_note(note, status="running")
    served.kill_backend()
    edit(file, "line 3\n", "three\n")
    own_agent.record_reply("Done.")
    own_agent.status("idle")

    wait_for(lambda: served.thenq("diff", note, check=False).returncode == 0)
    assert changed_lines(served, note) == ["-line 3", "+three"]
    served.thenq("undo", note)
    assert file.read_text() == LINES


def test_old_checkpoints_are_pruned_at_a_start(served, own_agent):
    note = run_note(own_agent, "old", Path(own_agent.cwd, "new.txt").touch)["id"]
    assert git(served, own_agent.cwd, "for-each-ref", "refs/thenq/")
    served.thenq("config", "set", "checkpoint_days", "0")
    served.kill_backend()
    served.serve()
    wait_for(lambda: not git(served, own_agent.cwd, "for-each-ref", "refs/thenq/"))
    assert "have been pruned" in refusal(served, "diff", note)


def test_a_worktree_shows_all_its_changes_against_its_parent(shared, checkout):
    tree = Path(shared.json("worktree", "add", f"{checkout.name}-fix", "-C", checkout)["path"])
    edit(tree / "a.txt", "line 3\n", "three\n")
    git(shared, tree, "commit", "-am", "Three")
    (tree / "draft.txt").write_text("draft\n")
    (checkout / "parent.txt").touch()
    git(shared, checkout, "add", ".")
    git(shared, checkout, "commit", "-m", "The parent goes on")

    found = shared.api(f"/api/worktrees/changes?path={tree}")
    assert [(each["path"], each["change"]) for each in found["changes"]["files"]] == [
        ("a.txt", "modified"),
        ("draft.txt", "added"),
    ]
    assert (found["parent"], found["changes"]["lines_added"]) == ("main", 2)
