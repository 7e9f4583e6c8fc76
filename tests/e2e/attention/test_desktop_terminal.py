"""Opening a session's terminal: xterm on a real X11 desktop, and stubs for the programs of GNOME and macOS."""

import json
import os
from types import SimpleNamespace
from urllib.error import HTTPError

import pytest

from harness.desktop import QUIET, Desktop
from harness.sessions import session_with
from harness.waiting import wait_for
from thenq.core.errors import ThenqError
from thenq.core.sessions.session import Pane
from thenq.services.attention import terminal
from thenq.system.desktop import terminals
from thenq.system.desktop.terminals import Seat
from thenq.system.process import processes


def open_terminal(session, command="auto"):
    app = SimpleNamespace(sessions={"s": session}, settings=SimpleNamespace(terminal_command=command))
    terminal.open_terminal(app, "s")


def test_on_x11(served, monkeypatch):
    desktop = Desktop(served, tray=False, bus=False)
    monkeypatch.setenv("DISPLAY", served.env["DISPLAY"])
    pane = served.stand_in()
    session = session_with(pane=Pane(pane.tmux("display", "-p", "#{socket_path}").strip(), pane.id))
    pane.tmux("rename-session", "it's #{a} $(name)")
    pane.tmux("split-window", "cat", ";", "new-window", "cat")

    # This backend has no display, and says what to do instead.
    with pytest.raises(HTTPError) as refusal:
        served.api(f"/api/sessions/{pane.session_id}/terminal", {})
    assert "attach-session" in refusal.value.read().decode()
    for command, cause in [("nothing {cmd}", "could not be run"), ("false {cmd}", "failed"), ("' {cmd}", "read")]:
        with pytest.raises(ThenqError, match=cause):
            open_terminal(session, command)

    assert not terminal.is_in_front(session)
    open_terminal(session, "xterm -T attached -e sh -c {cmd}")
    attached = desktop.wait_focused("attached")
    wait_for(lambda: terminal.is_in_front(session), "the pane in front")
    pane.tmux("next-window")
    assert not terminal.is_in_front(session)

    pid_file = served.home / "pid"
    served.spawn(["xterm", "-T", "plain", "-e", "sh", "-c", f"sleep 600 & echo $! >{pid_file}; wait"], **QUIET)
    desktop.wait_focused("plain")
    pid = int(wait_for(lambda: pid_file.exists() and pid_file.read_text(), "the process outside tmux"))
    outside = session_with(process=processes.status(pid).process)
    assert terminal.is_in_front(outside)

    desktop.run("xdotool", "set_desktop_for_window", attached, "1")
    desktop.wait_gone("attached")
    open_terminal(session, "false {cmd}")
    assert desktop.wait_focused("attached") == attached
    assert terminal.is_in_front(session)
    assert not terminal.is_in_front(outside)
    open_terminal(outside)
    desktop.wait_focused("plain")
    assert not terminal.is_in_front(session)

    with pytest.raises(ThenqError, match="not found"):
        open_terminal(session_with(process=processes.status(os.getpid()).process))


@pytest.fixture
def stub(tmp_path, monkeypatch):
    """Makes a program that prints a fixed answer. Returns what reads its last arguments."""
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    def make(name, answer=""):
        program = tmp_path / name
        program.with_suffix(".answer").write_text(answer)
        program.write_text('#!/bin/sh\nprintf "%s\\0" "$@" >"$0.call"\ncat "$0.answer"\n')
        program.chmod(0o755)
        return lambda: program.with_suffix(".call").read_text().split("\0")[:-1]

    return make


def test_on_gnome_the_title_tells_one_programs_windows_apart(stub, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "none")
    windows = [
        {"id": 1, "pid": os.getppid(), "title": "Zoë's mail", "focus": True},
        {"id": 2, "pid": os.getppid(), "title": "api:0", "focus": False},
        {"id": 3, "pid": 999_999, "title": "api:0", "focus": False},
    ]
    last_call = stub("gdbus", repr((json.dumps(windows),)))
    assert terminals.bring_forward(Seat(os.getpid(), "", ["api"]))
    assert last_call()[-2:] == ["org.gnome.Shell.Extensions.Windows.Activate", "2"]
    in_front = [terminals.is_active(Seat(os.getpid(), "", [title])) for title in ("Zoë", "api", "neither")]
    assert in_front == [True, False, False]
    stub("gdbus", "No such interface")
    assert not terminals.bring_forward(Seat(os.getpid(), "", []))


def test_on_macos(world, stub, monkeypatch):
    def seat_in(app):
        child = world.spawn(["sleep", "600"], env=world.env | {"__CFBundleIdentifier": app})
        wait_for(lambda: processes.command_line(child.pid) == ["sleep", "600"], "its start")
        return Seat(child.pid, "/dev/ttys004", [])

    monkeypatch.setattr(terminals, "sys", SimpleNamespace(platform="darwin"))
    script_call, open_call = stub("osascript", "true\n"), stub("open")
    for app in ("com.apple.Terminal", "com.googlecode.iterm2"):
        assert terminals.bring_forward(seat := seat_in(app))
        assert app in script_call()[1] and script_call()[2] == seat.tty
        assert terminals.is_active(seat)
    assert terminals.bring_forward(seat := seat_in("net.kovidgoyal.kitty"))
    assert open_call() == ["-b", "net.kovidgoyal.kitty"]
    assert not terminals.is_active(seat)
    terminals.open_new("auto", "tmux attach -t '$1'")
    assert "do script" in script_call()[1] and script_call()[2] == "tmux attach -t '$1'"
