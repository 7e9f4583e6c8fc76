"""Finding agents with no /proc and no environment to read. tests/fixtures/macos.md says what stands in for macOS."""

import contextlib
import json
import shlex
import sqlite3
import subprocess
import sys

import psutil
import pytest

from harness import macos
from harness import world as worlds
from harness.waiting import wait_for
from thenq.system.process import processes

STAND_IN = shlex.join([*worlds.THENQ, "stand-in", "api"])


@pytest.fixture(params=["linux", "darwin"])
def platform(request, monkeypatch):
    if request.param == "darwin":
        macos.pretend(monkeypatch)


@pytest.fixture
def mac(world, monkeypatch):
    """Its `ps` only leaves word that it was called."""
    (folder := world.home / "bin").mkdir()
    (folder / "ps").write_text(f"#!/bin/sh\ntouch {world.home}/ps-called\n")
    (folder / "ps").chmod(0o755)
    world.env["PATH"] = f"{folder}:{world.env['PATH']}"
    monkeypatch.setattr(worlds, "THENQ", macos.COMMAND)
    yield world
    assert not (world.home / "ps-called").exists()


def started(pane, program):
    """The details of this program, once it runs in the pane."""
    leader = int(pane.tmux("display", "-p", "-t", pane.id, "#{pane_pid}"))

    def find():
        found = map(processes.details, [leader, *processes.children(leader)])
        return next((each for each in found if each and each.argv == program.split()), None)

    return wait_for(find, program)


def stored(world, session):
    with contextlib.closing(sqlite3.connect(world.data / "thenq.db")) as database:
        return {"polled": False} | json.loads(
            *database.execute("SELECT document FROM sessions WHERE id = ?", [session]).fetchone()
        )


def assert_served(world, pane):
    assert pane.wait_state("idle")["pane"] == pane.id
    world.thenq("send", note := pane.add("Hello there"))
    world.wait_note(note, status="done")
    assert pane.prompts() == ["Hello there"]


@pytest.mark.parametrize(
    ("command", "has_terminal"),
    [("exec cat", True), ("exec cat </dev/tty", True), ("sleep 600 | cat", False), ("mkfifo f; cat <>f", False)],
)
def test_only_input_from_a_terminal_counts(world, platform, monkeypatch, command, has_terminal):
    pane = world.open_pane(command)
    tty = pane.tmux("display", "-p", "-t", pane.id, "#{pane_tty}").strip()
    found = started(pane, "cat")
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", lambda command, **_: pytest.fail(f"{command} was run"))
        assert processes.details(found.process.pid).tty == (tty if has_terminal else None)
        assert processes.in_foreground(found.process)


def test_a_job_in_the_background_and_a_process_with_no_terminal(world, platform):
    pane = world.open_pane("set -m; sleep 700 & exec cat")
    assert not processes.in_foreground(started(pane, "sleep 700").process)
    loner = world.spawn(["sleep", "600"], stdin=subprocess.DEVNULL, start_new_session=True)
    assert processes.details(loner.pid).tty is None and processes.foreground_group(loner.pid) is None
    loner.kill()
    loner.wait()
    assert processes.foreground_group(loner.pid) is None and processes.children(loner.pid) == []


def test_a_process_keeps_its_identity_when_the_clock_is_set(world, platform, monkeypatch):
    process = processes.status(world.spawn(["sleep", "600"]).pid).process
    monkeypatch.setattr(psutil.Process, "create_time", lambda _: 1.0)
    assert processes.current(process) is not None


def test_what_psutil_raises_for_a_process(world, monkeypatch):
    macos.pretend(monkeypatch)
    pid = world.spawn(["sleep", "600"]).pid

    def fail_with(error, *methods):
        def fail(_):
            raise error

        for method in methods:
            monkeypatch.setattr(psutil.Process, method, fail)

    fail_with(psutil.AccessDenied(pid), "environ")
    assert processes.details(pid).environment == {}
    going = SystemError("<built-in function proc_cmdline> returned a result with an exception set")
    fail_with(going, "environ")
    assert processes.details(pid) is None
    fail_with(going, "cmdline", "name", "open_files", "create_time")
    assert processes.command_line(pid) == processes.open_files(pid) == []
    assert processes.beyond_shells(pid) is None and processes.started_at(pid) is None
    fail_with(going, "status")
    assert processes.status(pid) is None


@pytest.mark.parametrize("found_by", ["hook", "search"])
def test_an_agent_with_a_hidden_environment_gets_its_pane_and_its_folder(mac, found_by):
    elsewhere = mac.home / "work-account"
    mac.thenq("install-hooks", "--agent", "claude", env={"CLAUDE_CONFIG_DIR": str(elsewhere)})
    # The pane helper reads transcripts from the usual folder.
    (mac.home / ".claude").mkdir(exist_ok=True)
    (mac.home / ".claude/projects").symlink_to(elsewhere / "projects")
    # Another server has a pane of the same id.
    mac.open_pane("exec cat", "other", "another")
    if found_by == "hook":
        mac.env["HOOKS_ONLY"] = "1"
        mac.serve()
    pane = mac.open_pane(f"CLAUDE_CONFIG_DIR={elsewhere} exec {STAND_IN}", "api", "work")
    pane.wait_screen("❯")
    if found_by == "search":
        mac.serve()
    assert_served(mac, pane)


def test_a_folder_that_was_guessed_wrong_is_corrected(mac):
    mac.install_hooks()
    (elsewhere := mac.home / "work-account").mkdir()
    (elsewhere / "settings.json").write_text(mac.claude_settings.read_text())
    mac.serve()
    pane = mac.open_pane(f"CLAUDE_CONFIG_DIR={elsewhere} exec {STAND_IN}", "api")
    session = pane.session_id
    assert not stored(mac, session)["polled"]
    mac.thenq("install-hooks", "--agent", "claude", env={"CLAUDE_CONFIG_DIR": str(elsewhere)})
    assert [each["id"] for each in mac.json("sessions")] == [session]
    assert stored(mac, session).items() >= {"polled": True, "agent_home": str(elsewhere)}.items()


def test_an_agent_outside_every_known_server_gets_no_pane(mac):
    mac.install_hooks()
    known = mac.open_pane("exec cat", "other")
    # thenq's own server is not the agent's.
    mac.env["TMUX"] = known.tmux("display", "-p", "#{socket_path},#{pid},0").strip()
    mac.serve()
    del mac.env["TMUX"]
    assert mac.stand_in("api", server="../hidden").wait_state("idle")["pane"] is None


def test_an_agent_with_piped_input_gets_no_tab(mac):
    mac.install_hooks()
    mac.serve()
    (script := mac.home / "start.py").write_text(
        "from thenq.agents.stand_in.traces import Traces\nimport time\nTraces('piped')\nprint('told')\ntime.sleep(600)"
    )
    mac.open_pane(f"echo Summarise | {sys.executable} {script}", "piped").wait_screen("told")
    mac.open_pane(f"{sys.executable} {script}", "typed").wait_screen("told")
    assert [each["cwd"] for each in mac.json("sessions")] == [str(mac.home / "typed")]
