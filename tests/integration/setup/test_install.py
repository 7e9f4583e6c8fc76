"""build/install.sh, on a copy of the checkout."""

import json
import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.checkout import ROOT, fresh_clone, run, succeed
from harness.desktop import QUIET, Desktop
from thenq.system.desktop.display import INSTALL_COMMANDS


@pytest.fixture
def clone(world):
    return fresh_clone(world)


def test_install_then_install_again_then_remove_the_clone(world, clone):
    desktop = Desktop(world)
    home = world.home / "Zoë's home"
    home.mkdir()
    env = world.env | {"HOME": str(home)}
    thenq = home / ".local/bin/thenq"
    settings = home / ".claude/settings.json"
    log = home / ".local/share/thenq/thenq.log"
    try:
        output = succeed(["sh", "build/install.sh", "--skip-hooks", "--headless"], env, clone)
        assert "is not on your PATH" in output
        assert not settings.parent.exists() and not desktop.windows()
        entry = home / ".local/share/applications/thenq.desktop"
        assert not entry.exists() and (home / ".local/share/bash-completion/completions/thenq").exists()
        succeed([thenq, "url"], env)
        succeed([thenq, "add", "Kept through an upgrade"], env, home)

        output = succeed(["sh", clone / "build/install.sh"], env | {"PATH": f"{thenq.parent}:{env['PATH']}"}, "/")
        assert "thenq is running." in output, output + log.read_text()
        assert "PATH" not in output and "Missing" not in output
        assert "Stop" in json.loads(settings.read_text())["hooks"]
        assert str(clone) not in settings.read_text()
        desktop.wait_focused()
        desktop.tray_icon()

        # A failed build leaves the earlier install running.
        (clone / "web/src/app/main.tsx").write_text("not a program")
        failed = run(["sh", "build/install.sh"], env, clone)
        assert failed.returncode == 1 and "nothing was changed" in failed.stdout
        assert desktop.windows()

        shutil.rmtree(clone)
        succeed([thenq, "quit"], env)
        desktop.wait_gone()
        subprocess.run(["gio", "launch", entry], env=env, check=True, **QUIET)
        desktop.wait_painted(window := desktop.wait_focused())
        assert "StartupWMClass=thenq\n" in entry.read_text()
        assert window in desktop.run("xdotool", "search", "--classname", "^thenq$").split()
        assert "Kept through an upgrade" in succeed([thenq, "list"], env, home)
        succeed([thenq, "autostart", "on"], env)
        succeed([thenq, "uninstall", "--purge"], env)
        desktop.wait_gone()
        # The caches are those of the build and the toolkit.
        left = {path.relative_to(home) for path in home.rglob("*")}
        assert not [path for path in left if "thenq" in str(path) or path.parts[0] not in (".cache", ".npm")]
    finally:
        if thenq.exists():
            run([thenq, "quit"], env)


class BareMachine:
    """No curl, Node or tmux. Its package manager writes down its arguments and installs nothing."""

    def __init__(self, world, manager):
        self.bin = world.home / "bin"
        self.bin.mkdir()
        self.record = world.home / "calls"
        # The system's Python may have the libraries, so this `gi` stands in front of them.
        (self.bin / "gi.py").write_text("raise ImportError")
        self.env = world.env | {"PATH": str(self.bin), "PYTHONPATH": str(self.bin)}
        for name in ("sh", "env", "cat", "dirname", "uname"):
            (self.bin / name).symlink_to(shutil.which(name))
        self._stub("id", "echo 1000")
        self._stub("sudo", 'echo sudo >>"$HOME/calls"; exec "$@"')
        if manager:
            self._stub(manager, f'echo {manager} "$@" >>"$HOME/calls"')

    def _stub(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def install(self, *options, answer=None):
        """With an answer, on a terminal."""
        self.record.write_text("")
        keyboard, terminal = pty.openpty()
        try:
            os.write(keyboard, f"{answer}\n".encode())
            stdin = subprocess.DEVNULL if answer is None else terminal
            done = run(["sh", ROOT / "build/install.sh", *options], self.env, stdin=stdin)
        finally:
            os.close(keyboard)
            os.close(terminal)
        assert done.returncode == 1 and "thenq was not installed" in done.stdout, done.stdout
        assert not Path(self.env["HOME"], ".local").exists()
        return done.stdout, self.record.read_text().split()


@pytest.mark.parametrize("manager", [*INSTALL_COMMANDS, "brew"])
def test_a_package_manager_runs_only_with_consent(world, manager):
    machine = BareMachine(world, manager)
    output, called = machine.install()
    assert "--yes" in output and not called
    for refusal in ("", "n", "yesterday"):
        output, called = machine.install(answer=refusal)
        assert "[y/N]" in output and manager in output and not called

    _, called = machine.install(answer="y")
    assert {manager, "curl", "tmux"} <= set(called)
    assert ("sudo" in called) == (manager != "brew")
    # The app's own advice names the same packages.
    libraries = set(INSTALL_COMMANDS.get(manager, "").split()[3:])
    assert libraries <= set(called)
    assert machine.install("--yes")[1] == called
    assert not libraries & set(machine.install("--yes", "--headless")[1])


def test_no_package_manager_and_an_unknown_option(world):
    machine = BareMachine(world, None)
    output, _ = machine.install("--yes")
    assert "None of apt" in output and "Node 18" in output
    refused = run(["sh", ROOT / "build/install.sh", "--yse"], machine.env)
    assert refused.returncode == 2 and "unknown option: --yse" in refused.stdout
