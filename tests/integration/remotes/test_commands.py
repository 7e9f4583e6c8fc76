"""The command line, for what is on a remote."""

import json
import shlex
import subprocess
from pathlib import Path

import psutil
import pytest
from PIL import Image

from harness.plan_run import use_stand_ins
from harness.projects import git, repository
from harness.puppet import SLEEP, Puppet
from harness.remote import Box
from harness.terminal import Terminal
from harness.waiting import wait_for
from harness.world import THENQ, World


@pytest.fixture(scope="module")
def box():
    with World() as near, Box(near) as made:
        near.install_hooks()
        near.serve()
        made.added = made.add()
        use_stand_ins(made)
        made.root = repository(made, "api")
        made.api_pane, made.apex = made.stand_in("api"), made.stand_in("apex")
        wait_for(lambda: [each["state"] for each in near.state()["sessions"]] == ["idle"] * 2)
        yield made


@pytest.fixture
def near(box):
    return box.near


def said(world, *arguments, **options):
    return world.thenq(*arguments, **options).stdout.strip()


def refusal(world, *arguments, status=1):
    done = world.thenq(*arguments, check=False)
    assert (done.returncode, done.stdout) == (status, "")
    return done.stderr


def completed(world, *words):
    asked = {"_THENQ_COMPLETE": "bash_complete", "COMP_WORDS": "\n".join(("thenq", *words))}
    return said(world, env=asked | {"COMP_CWORD": str(len(words))}).replace("plain,", "").split()


def test_a_target_is_found_as_on_its_own_machine(box, near):
    assert "thenq install-hooks" in box.added.stderr
    its_id = box.apex.session_id
    notes = [
        near.json("add", "x", "--park", "--target", target)
        for target in ("BOX:Apex", f"box:box:{its_id}", its_id, f"box:{box.apex.id}", "box:~/apex")
    ]
    assert {(note["session"], note["machine"]) for note in notes} == {(f"box:{its_id}", "box")}
    assert [note["id"] for note in near.json("list", "box:apex")][-5:] == [note["id"] for note in notes]

    row = f"box:{its_id}  box:apex"
    for target, words in [("box:ap", "ambiguous"), ("box:nope", "No session"), ("other:apex", "No session")]:
        assert words in (error := refusal(near, "add", "x", "--target", target)) and row in error
    assert "stays on its machine" in refusal(near, "move", notes[0]["id"], near.stand_in("web").session_id)
    assert "is on box" in refusal(near, "add", "x", "--after", notes[0]["id"])
    assert "box:apex" in completed(near, "auto", "b")
    assert completed(near, "auto", "box", ":", "ape") == ["apex"]


def test_a_note_is_edited_sent_and_reviewed_there(box, near):
    Image.new("RGB", (4, 4)).save(shot := near.home / "shot.png")
    note = said(near, "add", "first", "--target", "box:api", "--key", "once")
    assert near.json("add", "again", "--key", "once")["text"] == "first"
    edited = json.loads(said(near, "edit", note, "-", "--json", input=f"--look\n{shot}"))
    copy = Path(shlex.split(edited["text"])[1])
    assert copy.is_relative_to(box.data) and copy.read_bytes() == shot.read_bytes()
    near.thenq("conditions", note, "--at", "2030-01-01 9:00", env={"TZ": "Asia/Tokyo"})
    assert box.note(note)["at"].startswith("2030-01-01T00:00")
    assert near.thenq("send", note, check=False).returncode == 3

    near.thenq("edit", note, "[[write new.txt hello]][[say Written.]]")
    near.thenq("send", note, "--force")
    assert near.json("wait", note) == [{"id": note, "outcome": "done", "result": "Written."}]
    assert said(near, "diff", note) == said(box, "diff", note) != ""
    assert near.json("get", note)["session"] == f"box:{box.api_pane.session_id}"
    assert note in said(near, "history") and note in said(near, "results", "box:api", "--mark-read")
    assert box.json("results", "api") == []
    near.thenq("commit", note, "--edit", env={"EDITOR": "sed -i 1cEdited"})
    assert git(box, box.root, "log", "-1", "--format=%s") == "Edited\n"


def test_a_question_there_is_asked_in_this_terminal_and_a_yes_is_for_what_was_shown(box, near):
    folder = said(near, "worktree", "add", "feature", "-C", "box:~/api")
    assert folder == f"box:{box.home / 'feature'}"
    (box.home / "feature/one.txt").touch()
    declined = Terminal(near, [*THENQ, "finish", "box:feature"])
    declined.wait_output("On box: Go on?")
    declined.type("n\n")
    assert declined.wait_exit() == 1

    asking = Terminal(near, [*THENQ, "worktree", "remove", folder])
    asking.wait_output("On box: Discard this?")
    (box.home / "feature/two.txt").touch()
    asking.type("y\n")
    asking.wait_output("two.txt")
    assert (box.home / "feature/one.txt").exists()
    asking.type("y\n")
    assert asking.wait_exit() == 0 and not (box.home / "feature").exists()


def test_sessions_and_plans_start_there_with_nothing_of_this_environment(box, near):
    (folder := repository(box, "shop") / ".thenq.toml").write_text('verify = "true"\n')
    idea = said(near, "add", "[[say Hello.]]")
    started = near.thenq("new", "box:shop", "--idea", idea, env={"NEAR_KEY": "secret"})
    assert f"`thenq trust box:{folder.parent}`" in started.stderr
    assert f"`thenq trust box:{folder.parent}`" in said(near, "config", "check", f"box:{folder.parent}")
    assert near.json("config", "check", f"box:{folder.parent}")
    assert near.json("wait", idea)[0]["result"] == "Hello."
    session = next(each for each in near.json("sessions") if each["id"] == started.stdout.strip())
    assert [name for name in psutil.Process(session["pid"]).environ() if name.startswith(("NEAR_", "THENQ_"))] == []

    (near.home / "tidy.md").write_text("- [ ] [[write a.txt a]]\n")
    plan = near.json("plan", "run", "tidy.md", "-C", "box:shop")
    assert (plan["branch"], plan["directory"]) == ("plan/tidy", f"box:{folder.parent}")
    near.thenq("wait", plan["id"])
    assert near.json("plan", "show")[0]["state"] == "done"


def test_an_agent_here_is_an_agent_there(box, near):
    note, thenq = said(near, "add", "mine", "--target", "box:apex", "--park"), shlex.join(THENQ)
    calls = f"{thenq} edit {note} its; {thenq} todo confirm 1 box:apex; echo ended"
    pane = near.open_pane(f"(until [ -e go ]; do sleep 0.1; done; {calls}) >out 2>&1 & {SLEEP}", "boss", attached=False)
    agent = Puppet(near, int(pane.tmux("display", "-p", "-t", pane.id, "#{pane_pid}"))).announce()
    (pane.cwd / "go").touch()
    wait_for(lambda: "ended" in (pane.cwd / "out").read_text())
    agent.close()
    assert "for the user to confirm" in (pane.cwd / "out").read_text()
    assert box.note(note)["author"] == "elsewhere"


def test_out_of_reach_a_note_is_kept_and_a_wait_goes_on(box, near):
    there = said(near, "add", "there", "--target", "box:api", "--park", "--key", "there")
    box.cut()
    try:
        box.wait_machine(state="offline")
        shown = near.thenq("get", there)
        assert "there" in shown.stdout and "box is out of reach. What is shown of it is" in shown.stderr
        assert all(each["stale_since"] for each in near.json("sessions") if each["machine"])
        assert "out of reach" in refusal(near, "edit", there, "x")
        assert said(near, "add", "again", "--key", "there") == there
        assert "box does not answer" in near.thenq("history").stderr

        added = near.thenq("add", "typo", "--target", "box:api", "--send", "--json", check=False)
        kept = json.loads(added.stdout)
        assert (added.returncode, kept["hold"]) == (3, "offline")
        near.thenq("edit", kept["id"], "[[say Arrived.]]")
        assert near.thenq("wait", there, "--timeout", "0", check=False).returncode == 3
        waiting = near.spawn([*THENQ, "wait", kept["id"], "--json"], stdout=subprocess.PIPE)
    finally:
        box.mend()
    assert json.loads(waiting.communicate(timeout=60)[0])[0]["result"] == "Arrived."
    box.wait_machine(state="online")
