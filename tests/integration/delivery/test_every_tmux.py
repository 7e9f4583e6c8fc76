"""Delivery on the oldest tmux, on one between and on the newest, which all other tests use."""

import os

import pytest

from harness.waiting import wait_for
from thenq.core.sessions.session import Pane
from thenq.system import tmux
from thenq.system.tmux import titles

BUILDS = ["oldest", "between", "newest"]
NOTE = "ünï 日本 #{pane_id} $HOME \\ ;\nsecond line"
# tmux 3.4 is 3.3 with a backslash before each variable that it prints. Debian has no build of it.
AS_VERSION_34 = r""""$real" "$@" | sed 's/\$[A-Za-z_{]/\\&/g'"""


@pytest.mark.parametrize("build", BUILDS)
def test_each_guard_holds_a_note_which_then_arrives_once(world, build):
    world.use_tmux(build)
    world.install_hooks()
    world.serve()
    pane = world.stand_in()
    pane.wait_state("idle")
    other = pane.tmux("split-window", "-h", "-dP", "-F", "#D", "-t", pane.id, "cat").strip()
    pane.prompt("[[bash touch x]]")
    pane.wait_state("waiting")
    note = world.api("/api/notes", {"text": NOTE, "session": pane.session_id, "send": True})["id"]
    world.wait_note(note, hold="dialog")
    world.api("/api/pause", {"on": True})
    world.thenq("approve", pane.session_id)
    pane.wait_state("idle")
    pane.type("half")
    world.api("/api/pause", {"on": False})
    world.wait_note(note, hold="draft")
    world.api("/api/pause", {"on": True})
    pane.keys("C-u")
    pane.tmux("copy-mode", "-t", pane.id, ";", "set", "-w", "-t", pane.id, "synchronize-panes", "on")
    world.api("/api/pause", {"on": False})
    world.wait_note(note, hold="copy_mode")
    pane.tmux("copy-mode", "-q", "-t", pane.id)
    world.wait_note(note, status="done")
    assert [each.strip() for each in pane.prompts()] == ["[[bash touch x]]", NOTE]
    assert pane.tmux("capture-pane", "-p", "-t", other).strip() == pane.tmux("list-buffers") == ""


@pytest.mark.parametrize("build", ["oldest", "between"])
def test_real_claude_gets_a_note(world, build):
    world.use_tmux(build)
    world.serve()
    pane = world.claude()
    world.wait_note(
        world.api("/api/notes", {"text": NOTE, "session": pane.session_id, "send": True})["id"], status="done"
    )
    assert len(world.model.received(NOTE)) == 1


def test_an_old_server_is_asked_what_it_can_do_when_the_program_is_new(world):
    world.use_tmux("between")
    pane = world.stand_in()
    world.use_tmux("newest")
    world.serve()
    assert world.tmux("-V").split()[1] != pane.tmux("display", "-p", "#{version}").strip()
    world.wait_note(
        world.api("/api/notes", {"text": NOTE, "session": pane.session_id, "send": True})["id"], status="done"
    )
    assert [each.strip() for each in pane.prompts()] == [NOTE]


@pytest.mark.parametrize("build", [*BUILDS, "3.4"])
def test_a_windows_name_is_text(world, build, monkeypatch):
    world.use_tmux(build if build in BUILDS else "oldest")
    pane = world.open_pane("exec cat")
    place = Pane(pane.tmux("display", "-p", "#{socket_path}").strip(), pane.id)
    pane.tmux("rename-window", "-t", pane.id, "$x a\\b ${y} \\$z 5$")
    monkeypatch.setenv("PATH", world.env["PATH"])
    if build == "3.4":
        world.put_program("tmux", AS_VERSION_34)
        wrapped, world.env["PATH"] = world.env["PATH"], os.environ["PATH"]
        monkeypatch.setenv("PATH", wrapped)

    def name():
        return pane.tmux("display", "-p", "-t", pane.id, "#W")

    own = name()
    for label in ("$first", "$second"):
        titles.name_window(place, "tab", label)
        assert name().lstrip("\\") == f"{label}\n"
    titles.restore_windows(place.socket, "tab")
    assert name() == own


@pytest.mark.parametrize("build", BUILDS)
def test_a_dead_pane_is_listed_safely_and_a_look_starts_no_server(world, build, monkeypatch):
    world.use_tmux(build)
    for name in ("PATH", "HOME"):
        monkeypatch.setenv(name, world.env[name])
    pane = world.open_pane("exec cat", attached=False)
    socket = pane.tmux("display", "-p", "#{socket_path}").strip()
    pane.tmux("set", "-g", "remain-on-exit", "on", ";", "new-window", "-d", "true")
    wait_for(lambda: "1" in pane.tmux("list-panes", "-a", "-F", "#{pane_dead}"), "a dead pane")
    assert tmux.panes(socket)[0].pane.id == pane.id

    # A server would run the user's tmux.conf, and take the place of a socket that is only away.
    with pytest.raises(tmux.TmuxError):
        tmux.capture(Pane(str(world.home / "gone"), "%0"))
    assert not list(world.home.glob("gone*"))
