"""A tmux that fails, hangs or answers late, at the worst moment."""

import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace

from harness.puppet import SLEEP, Puppet
from harness.sessions import session_with
from harness.waiting import wait_for
from thenq.agents import registry
from thenq.agents.base import NotDeliveredError
from thenq.agents.codex import inbox
from thenq.core.sessions.session import Pane
from thenq.services.app import App
from thenq.services.delivery import screen_check
from thenq.services.sessions import poll, screen_watch, tabs
from thenq.system import tmux
from thenq.system.process import processes

LINES = f"{sys.executable} {Path(__file__).parents[2] / 'harness/line_agent.py'}"
DESCRIPTION = """
[agents.lines]
process = "line_agent.py"
input = 'you> '
busy = '^Thinking\\.\\.\\.\\Z'
dialog = '\\[y/n\\]\\Z'
reply = '^bot: (.*)'
"""
# With this, a thread that waits for a hung server does not come back during the test.
PATIENT_THENQ = """
from thenq.cli import main
from thenq.system import tmux
tmux._TIMEOUT_SECONDS = 3600
main()
"""


def puppet_in(world, folder="project", server="default"):
    pane = world.open_pane(SLEEP, folder, server)
    puppet = Puppet(world, int(pane.tmux("display", "-p", "-t", pane.id, "#{pane_pid}")))
    puppet.pane = pane
    pane.wait_screen("❯")
    return puppet


def session_of(puppet, agent="claude"):
    pane = Pane(puppet.pane.tmux("display", "-p", "#{socket_path}").strip(), puppet.pane.id)
    names = dict.fromkeys(("id", "agent_name", "cwd", "palette_color"), "puppet")
    process, tty = processes.status(puppet.pid).process, tmux.capture(pane).tty
    return session_with(**names, agent=agent, pane=pane, process=process, tty=tty)


@pytest.mark.parametrize("then", ["echo 'it broke' >&2; exit 1", "kill -9 $$", "exec sleep 60"])
@pytest.mark.hazard("tmux fails after the paste")
def test_a_paste_whose_outcome_is_not_known_stays_unconfirmed(world, then):
    world.put_program("tmux", f'case "$*" in *load-buffer*) "$real" "$@"; {then};; *) exec "$real" "$@";; esac')
    world.serve()
    agent = puppet_in(world).announce()
    note = agent.park("run the tests", send=True)
    assert agent.pasted() == "run the tests"
    # A session has one delivery at a time, so this hold is logged after the paste has failed.
    follower = agent.park("update the docs", send=True)
    wait_for(lambda: any(entry["note"] == follower and entry["kind"] == "held" for entry in world.api("/api/log")))
    assert (world.note(note)["status"], world.note(follower)["hold"]) == ("unconfirmed", "unconfirmed")
    assert "not_sent" not in [entry["kind"] for entry in world.api("/api/log")] and agent.keys() == ""
    agent.close()


def test_only_a_paste_that_never_began_counts_as_not_typed(world):
    agent = puppet_in(world)
    pane = session_of(agent).place.pane
    glance = tmux.capture(pane).glance
    for elsewhere in (replace(pane, socket=str(world.home / "none")), replace(pane, id="%99")):
        with pytest.raises(tmux.NotTypedError):
            tmux.write(elsewhere, "lost", glance)

    agent.pane.tmux("set-hook", "-g", "after-paste-buffer", "display -p changed")
    tmux.write(pane, "one", glance)
    assert agent.keys(30) == "one"
    agent.close()


def test_keys_are_not_written_on_the_strength_of_a_later_look(world, app):
    agent = puppet_in(world)
    session = session_of(agent)
    cleared = screen_check.before_typing(app, session, "a note").glance
    agent.draw_dialog("Do you want to proceed?", "❯ 1. Yes", "Esc to cancel")
    agent.pane.wait_screen("proceed")
    assert screen_check.before_typing(app, session, "a note") == ("dialog", None)

    with pytest.raises(tmux.PaneChangedError):
        screen_check.write(session, "\r", cleared)
    assert agent.keys() == ""
    agent.close()


def test_an_older_look_at_a_screen_cannot_come_after_a_newer_one(world, monkeypatch):
    monkeypatch.setenv("HOME", str(world.home))
    app, agent = App(), puppet_in(world)
    place = session_of(agent).place
    tab = tabs.blank_tab(app, registry.DEFAULT, agent.cwd)
    app.sessions.save(tab.with_place(wrapped=True, pane=place.pane, process=place.process, tty=place.tty))
    agent.draw(above=["", "", "", "Claude Code v2"])
    agent.pane.wait_screen("Claude Code")
    session = wait_for(lambda: (found := poll.refresh(app, app.sessions.get(tab.id))).state == "idle" and found)
    agent.draw_dialog("Select model", "Esc to cancel")
    agent.pane.wait_screen("Select model")
    real_capture, real_looking = tmux.capture, screen_watch.screen_lock
    captured, overtaken = threading.Event(), threading.Event()

    def slow_first_capture(pane):
        capture = real_capture(pane)
        if not captured.is_set():
            captured.set()
            assert overtaken.wait(30)
        return capture

    def looking(app, session):
        """The first look goes on once the second is over, or has to wait for it."""
        lock = app.runtimes.of(session.id)._locks["screen"]
        lock.release() if lock.acquire(blocking=False) else overtaken.set()
        return real_looking(app, session)

    monkeypatch.setattr(tmux, "capture", slow_first_capture)
    monkeypatch.setattr(screen_watch, "screen_lock", looking)
    with ThreadPoolExecutor(1) as pool:
        older = pool.submit(poll.refresh, app, session)
        assert captured.wait(30)
        agent.draw(above=["", "", "", "Claude Code v2"])
        agent.pane.wait_screen("Claude Code")
        poll.refresh(app, session)
        overtaken.set()
        older.result()
    assert app.sessions.get(session.id).state == "idle"
    app.database.close()
    agent.close()


@pytest.mark.hazard("pasted but not submitted")
def test_a_prompt_that_takes_the_place_of_a_note_whose_enter_was_dropped_is_not_its_receipt(world):
    world.config.parent.mkdir(parents=True)
    world.config.write_text(DESCRIPTION.replace("line_agent.py", "sleep"))
    world.serve()
    agent = puppet_in(world)

    def show(text):
        Path(f"/proc/{agent.pid}/fd/0").write_text(f"\x1b[H\x1b[2J{text}")

    show("you> ")
    session = agent.pane.wait_state("idle")["id"]
    note = world.api("/api/notes", {"text": "run the tests", "session": session, "send": True})["id"]
    show(f"you> {agent.keys(30)}")
    assert agent.keys(30) == "\r"
    show("you> what time is it")
    # A session has one delivery at a time, so this hold is logged once thenq has given up on its Enter.
    follower = world.api("/api/notes", {"text": "update the docs", "session": session, "send": True})["id"]
    wait_for(lambda: any(entry["note"] == follower and entry["kind"] == "held" for entry in world.api("/api/log")))
    show("you> what time is it\r\nThinking...")
    agent.pane.wait_state("busy")
    assert world.note(note)["status"] == "unconfirmed"
    agent.close()


@pytest.mark.hazard("one tmux server hangs")
def test_a_hung_server_delays_no_session_of_another(world):
    world.config.parent.mkdir(parents=True)
    world.config.write_text(f"name_terminal_tabs = true\n{DESCRIPTION}")
    with (world.home / "backend.log").open("a") as log:
        world.backend = world.spawn([sys.executable, "-c", PATIENT_THENQ, "serve"], stdout=log, stderr=log)
    wait_for((world.data / "run/app.sock").exists)
    stuck = world.open_pane(f"exec {LINES}", "stuck", "hung")
    stuck.wait_state("idle")
    stuck.keys("wait", "Enter")
    stuck_id = stuck.wait_state("busy")["id"]
    newcomer = puppet_in(world, "newcomer", "hung")
    server = int(stuck.tmux("display", "-p", "#{pid}"))
    os.kill(server, signal.SIGSTOP)
    try:
        # The poll, the search, a delivery and the titles now all have something to ask it.
        newcomer.status("idle")
        world.api(f"/api/sessions/{stuck_id}/rename", {"name": "renamed"})
        note = world.api("/api/notes", {"text": "for the stuck one", "session": stuck_id})["id"]
        world.api(f"/api/sessions/{stuck_id}/auto", {"on": True})

        subprocess.run(["git", "init", "-qb", "feature", world.home / "well"], env=world.env, check=True)
        well = world.open_pane(f"exec {LINES}", "well")
        session = well.wait_state("idle")["id"]
        sent = world.api("/api/notes", {"text": "run the tests", "session": session, "send": True})["id"]
        world.wait_note(sent, status="done", result="Done.")
        world.api(f"/api/sessions/{session}/rename", {"name": "still served"})
        wait_for(lambda: well.tmux("display", "-p", "-t", well.id, "#W") == "still served\n", "its window's name")
        wait_for(lambda: (well.session()["chips"] or {}).get("branch") == "feature", well.session)
        hooked = puppet_in(world, "hooked").announce()
        hooked.takes(hooked.park("update the docs", send=True))
        assert hooked.session()["state"] == "idle" and world.note(note)["status"] == "queued"
        hooked.close()
    finally:
        os.kill(server, signal.SIGCONT)
    (stuck.cwd / "go").touch()
    world.wait_note(note, status="done")
    newcomer.close()


@pytest.mark.parametrize("agent", ["claude", "opencode"])
def test_an_inbox_that_hangs_up_midway_may_have_the_note(tmp_path, agent):
    names = dict.fromkeys(("id", "agent_name", "cwd", "palette_color"), "inbox")
    session = session_with(**names, agent=agent, inbox=str(tmp_path / "in"))
    with pytest.raises(NotDeliveredError):
        registry.Registry().named(agent).post(session, "a note", steer=False)

    with socket.create_server(session.place.inbox, family=socket.AF_UNIX) as listener, ThreadPoolExecutor(1) as pool:
        posted = pool.submit(registry.Registry().named(agent).post, session, "long " * 1_000_000, steer=False)
        with listener.accept()[0] as connection:
            assert connection.recv(10)
        assert posted.result() is None


def test_codex_queue_has_surely_not_queued_a_note_only_if_it_did_not_understand(tmp_path, monkeypatch):
    names = dict.fromkeys(("id", "agent_name", "cwd", "palette_color"), "inbox")
    session, program = session_with(**names, agent="codex"), tmp_path / "codex"
    program.touch(0o755)
    owner = replace(processes.details(os.getpid()), argv=[str(program)])
    monkeypatch.setattr(inbox, "_owner", lambda _: owner)
    program.write_text("#!/bin/sh\necho 'no answer from the server' >&2; exit 1\n")
    assert inbox.post(session, "a note") is None
    program.write_text("#!/bin/sh\necho 'unrecognized subcommand' >&2; exit 2\n")
    with pytest.raises(NotDeliveredError, match="unrecognized"):
        inbox.post(session, "a note")
