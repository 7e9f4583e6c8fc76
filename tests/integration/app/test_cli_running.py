"""The command line with the app running, and starting and stopping it."""

import json
import shlex
import signal
import subprocess
from datetime import datetime

import pytest

from harness import clis
from harness.waiting import wait_for
from harness.world import THENQ, World

SESSION_FIELDS = {"id", "agent", "label", "color", "state", "since", "cwd", "pid", "pane", "conversation", "auto"}


@pytest.fixture(scope="module")
def office():
    """The app, and three agents: `api`, `api-docs` in a folder under it, and `web`."""
    with World() as world:
        world.install_hooks()
        world.serve()
        panes = [world.stand_in("api"), world.stand_in("api-docs", project="api/docs"), world.stand_in("web")]
        for pane in panes:
            pane.wait_state("idle")
        yield world, *panes


def test_sessions_targets_and_doctor(office):
    world, api, docs, web = office
    sessions = world.json("sessions")
    assert [each["label"] for each in sessions] == ["api", "api-docs", "web"]
    assert sessions[0].keys() >= SESSION_FIELDS | {"question"}
    assert (sessions[0]["agent"], sessions[0]["pane"], sessions[0]["cwd"]) == ("claude", api.id, str(api.cwd))
    assert datetime.fromisoformat(sessions[0]["since"]).utcoffset() is not None
    owners = {each["pane"]: each["session"] for each in world.json("targets")}
    assert owners == {pane.id: pane.session_id for pane in (api, docs, web)}
    # The tests' other agents are on the path, and have no hooks in this home.
    assert [check["name"] for check in world.json("doctor") if check["status"] != "ok"] == [*clis.AGENTS]


def test_every_form_of_target(office):
    world, api, docs, web = office
    note = api.add("travels")
    for target, pane in [
        (web.id, web),
        ("API", api),
        ("api-d", docs),
        (web.session_id[:7], web),
        (api.cwd, api),
        ("./api/docs/", docs),
    ]:
        assert world.json("move", note, target)["session"] == pane.session_id, target
    for target, says in [("ap", "ambiguous"), ("nowhere", "No session"), ("", "No session")]:
        done = world.thenq("move", note, target, check=False)
        assert done.returncode == 1 and says in done.stderr
        assert api.session_id in done.stderr and docs.session_id in done.stderr
    assert [(each["id"], each["hold"]) for each in world.json("list", "api-docs")] == [(note, "auto_off")]
    assert world.json("move", note, "ideabox")["session"] is None
    assert "ideabox" in world.thenq("send", note, check=False).stderr


def test_a_path_means_the_nearest_session_above_it_in_its_own_checkout(office):
    world, api, docs, _ = office
    for folder in ("api/src/deep", "api/docs/img", "web/vendor/.git", "web/vendor/lib"):
        (world.home / folder).mkdir(parents=True)
    note = api.add("travels")

    def move(target, folder):
        command = [*THENQ, "move", note, target, "--json"]
        child = world.spawn(command, cwd=world.home / folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        printed, error = child.communicate()
        return json.loads(printed)["session"] if printed else error

    assert move(".", "api/docs/img") == docs.session_id
    assert move("./deep", "api/src") == api.session_id
    assert "No session matches" in move("src", "api")
    assert "No session matches" in move(".", "web/vendor/lib")
    world.thenq("delete", note)


def test_auto_is_inherited_and_the_longest_path_wins(office):
    world = office[0]

    def switches():
        return [each["auto"] for each in world.state()["sessions"]]

    assert switches() == [False, False, False]
    world.thenq("auto", "api", "on")
    assert switches() == [True, True, False]
    world.thenq("auto", "api-docs", "off")
    world.thenq("auto", ".", "on")
    assert switches() == [True, False, True]
    world.thenq("auto", "api", "off")
    world.thenq("auto", world.home, "off")
    assert switches() == [False, False, False]


def test_send_reports_by_exit_code(office):
    world, _, _, web = office
    asking = web.add("look [[say Should I drop the table?]]")
    world.thenq("send")
    web.wait_state("asking")
    held = web.add("then this")
    done = world.thenq("send", held, "--json", check=False)
    assert done.returncode == 3
    assert json.loads(done.stdout).items() >= {"status": "armed", "hold": "question"}.items()
    world.thenq("send", held, "--force")
    world.wait_note(held, status="done", result="ok")
    assert world.thenq("send", held).stdout == f"done: {held}\n"
    assert web.prompts() == [world.note(asking)["text"], "then this"]
    assert [each["reason"] for each in world.json("log", 50, "web") if each["kind"] == "held"].count("question") == 1


def test_settings_apply_at_once_and_queue_file_never_overwrites(office):
    world, api, docs, _ = office
    (api.cwd / "MINE.md").write_text("my own words")
    world.thenq("config", "set", "sessions.api.queue_file", "MINE.md")
    world.thenq("config", "set", "sessions.api-docs.queue_file", "QUEUE.md")
    world.thenq("config", "set", "sessions.api-docs.color", "#102030")
    assert docs.session()["color"] == "#102030"
    note = docs.add("proofread")
    for path in (docs.cwd / "QUEUE.md", world.data / "QUEUE.md"):
        wait_for(lambda path=path: path.exists() and "1. " in path.read_text() and note in path.read_text())
    wait_for(lambda: "MINE.md" in "".join(world.state()["problems"]))
    assert (api.cwd / "MINE.md").read_text() == "my own words"
    world.config.unlink()
    world.thenq("delete", note)


def test_one_instance_whose_socket_comes_back(office):
    world = office[0]
    second = world.thenq("serve", check=False)
    assert second.returncode == 1 and "already running" in second.stderr
    url, socket = world.url, world.data / "run/app.sock"
    socket.unlink()
    assert world.thenq("url").stdout.strip() == url
    socket.unlink()
    socket.parent.rmdir()
    wait_for(socket.exists)
    assert socket.parent.stat().st_mode & 0o077 == 0
    from_nowhere = f"mkdir gone && cd gone && rmdir ../gone && {shlex.join(THENQ)} url"
    assert subprocess.check_output(["sh", "-c", from_nowhere], env=world.env, cwd=world.home, text=True).strip() == url


def test_a_note_that_is_added_while_the_socket_is_gone_goes(world):
    world.serve()
    pane = world.stand_in()
    session = pane.wait_state("idle")["id"]
    world.thenq("auto", session, "on")
    world.backend.send_signal(signal.SIGSTOP)
    (world.data / "run/app.sock").unlink()
    note = world.thenq("add", "--target", session, "unannounced").stdout.strip()
    world.backend.send_signal(signal.SIGCONT)
    world.wait_note(note, status="done")


def test_a_command_that_needs_the_app_starts_it_and_says_so(world):
    # Too long for a socket's address.
    world.env["XDG_DATA_HOME"] = str(world.home / ("long" * 30))
    world.data = world.home / ("long" * 30) / "thenq"
    first = world.thenq("sessions", "--json")
    assert (first.stdout, "starting the app" in first.stderr) == ("[]\n", True)
    assert world.thenq("sessions").stderr == ""
    assert world.thenq("url").stdout.startswith("http://127.0.0.1:")
    world.thenq("quit")
    assert world.thenq("url", check=False).returncode == 1
