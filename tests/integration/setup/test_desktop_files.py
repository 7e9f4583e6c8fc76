"""The launcher entry, autostart and the log, and taking everything out again."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from PIL import Image

from harness.waiting import wait_for
from harness.world import THENQ
from thenq.system.install import desktop_entry
from thenq.system.process import launch, logs

LAUNCHER, AUTOSTART = ".local/share/applications/thenq.desktop", ".config/autostart/thenq.desktop"


def valid_keys(entry):
    checked = subprocess.run(["desktop-file-validate", entry], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")
    return dict(line.split("=", 1) for line in entry.read_text().splitlines() if "=" in line)


def start_as_the_desktop(entry, env):
    subprocess.run(["gio", "launch", entry], env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def contents(home):
    """Without the world's sockets, and an agent's own records."""
    others = [home / name for name in ("run", ".claude/sessions", ".claude/projects")]
    found = (path for path in home.rglob("*") if not any(map(path.is_relative_to, others)))
    return {str(path.relative_to(home)): path.is_file() and path.read_bytes() for path in found}


@pytest.mark.parametrize("name", ['Zoë\'s "100%" %f $HOME `id` \\ apps', "a=b\tc"])
def test_any_path_survives_a_desktop_entry(world, monkeypatch, name):
    (program := world.home / name / "thenq").parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$XDG_DATA_HOME" "$@" >"$0.new" && mv "$0.new" "$0.ran"\n')
    program.chmod(0o755)
    monkeypatch.setattr(launch, "own_command", lambda: [str(program)])
    monkeypatch.setenv("XDG_DATA_HOME", str(program.parent))
    (entry := world.home / "thenq.desktop").write_bytes(desktop_entry.encoded("show", icon=program.with_suffix(".png")))
    valid_keys(entry)
    start_as_the_desktop(entry, world.env)
    wait_for(program.with_suffix(".ran").exists, "the program to run")
    assert program.with_suffix(".ran").read_text().splitlines() == [str(program.parent), "show"]


def test_a_login_start_has_the_shells_path_and_its_switch_follows_the_desktop(world):
    entry = world.home / AUTOSTART
    assert world.json("autostart") == {"on": False, "place": str(entry)}
    assert world.thenq("autostart", "on").stdout.startswith("on")
    valid_keys(entry)
    (world.home / ".zshrc").write_text("echo Welcome\\!\nPATH=$HOME/mine:$PATH\n")
    start_as_the_desktop(entry, world.env | {"SHELL": "/bin/zsh"})
    wait_for((world.data / "run/app.sock").exists, "the app")
    (world.home / "mine").mkdir()
    (world.home / "mine/curl").symlink_to("/bin/true")
    assert str(world.home / "mine/curl") in [check["detail"] for check in world.api("/api/checks")]

    def switch():
        return next(each["value"] for each in world.api("/api/settings")["fields"] if each["key"] == "autostart")

    assert switch() is True
    entry.write_text(entry.read_text() + "Hidden=true\n")
    assert switch() is False
    world.api("/api/settings", {"key": "autostart", "value": True}, "PATCH")
    assert switch() is True and "Hidden" not in valid_keys(entry)
    world.api("/api/settings", {"key": "autostart", "value": False}, "PATCH")
    assert switch() is False and not entry.exists()


def test_uninstall_leaves_the_home_as_it_was(world):
    world.claude_settings.parent.mkdir()
    world.claude_settings.write_text(json.dumps({"statusLine": {"type": "command", "command": "echo mine"}}))
    (theirs := world.home / ".config/fish/completions/thenq.fish").parent.mkdir(parents=True)
    theirs.write_text("complete -c thenq -a mine\n")
    before = contents(world.home)

    world.install_hooks()
    assert f"Kept your own {theirs}" in world.thenq("install-desktop").stdout
    keys = valid_keys(world.home / LAUNCHER)
    assert Image.open(keys["Icon"]).size == (512, 512)
    app = world.spawn([*THENQ, "serve"], stderr=subprocess.DEVNULL)
    wait_for((world.data / "run/app.sock").exists, "the app")
    world.api("/api/settings", {"key": "autostart", "value": True}, "PATCH")
    world.api("/api/settings", {"key": "theme", "value": "dark"}, "PATCH")
    world.api("/api/notes", {"text": "Keep me"})
    shell, agent = (
        world.open_pane(each, "run", "thenq-shells") for each in ("cat", shlex.join([*THENQ, "stand-in", "a"]))
    )
    agent.wait_state("idle")

    said = world.thenq("uninstall").stdout
    assert app.wait(30) == 0
    assert "An agent still runs" in said and "-m pip uninstall thenq" in said
    assert shell.tmux("list-panes", "-a", "-F", "#D").split() == [agent.id]
    ours = (".local/share/thenq", ".config/thenq")
    left = {name: data for name, data in contents(world.home).items() if not name.startswith(ours)}
    assert left == before | {".local": False, ".local/share": False}
    assert "Keep me" in world.thenq("list").stdout and "dark" in world.config.read_text()

    world.open_pane("cat", "run", "thenq-shells")
    server = psutil.Process(int(agent.tmux("display", "-p", "#{pid}")))
    agent.tmux("kill-pane", "-t", agent.id)
    world.thenq("uninstall", "--purge")
    wait_for(lambda: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE, "the shells to end")
    assert contents(world.home) == before


def test_a_purge_waits_for_hooks_that_could_not_be_removed(world):
    world.install_hooks()
    world.claude_settings.write_text(world.claude_settings.read_text() + ",")
    refused = world.thenq("uninstall", "--purge", check=False)
    assert refused.returncode == 1 and "not valid JSON" in refused.stderr
    assert (world.data / "installs.json").exists()


def test_the_log_takes_childrens_output_hides_the_token_and_rotates(world):
    script = """
import subprocess
from thenq.system.process import logs
logs.capture_output("s3cret")
subprocess.run(["sh", "-c", "yes 'a child opens /?token=s3cret'$(printf %0900d 0) | head -n 4000"])
subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL)
raise SystemExit("Last words: s3cret")
"""
    with (world.home / "run/output").open("w") as output:
        assert world.spawn([sys.executable, "-c", script], stdout=output, stderr=output).wait(30) == 1
    files = sorted(world.data.glob("thenq.log*"))
    assert [path.name for path in files] == ["thenq.log", "thenq.log.1", "thenq.log.2"]
    assert all(path.stat().st_size <= logs.MAX_BYTES and path.stat().st_mode & 0o777 == 0o600 for path in files)
    for text in ("".join(map(Path.read_text, reversed(files))), (world.home / "run/output").read_text()):
        assert text.startswith("a child opens /?token=[hidden]0") and text.endswith("Last words: [hidden]\n")
        assert "s3cret" not in text


def test_a_browser_that_prints_the_address_leaves_no_token_in_the_log(world):
    (browser := world.home / "browser").write_text('#!/bin/sh\necho "cannot open $1" >&2\n')
    browser.chmod(0o755)
    world.thenq("show", env={"WSL_DISTRO_NAME": "Debian", "BROWSER": os.fspath(browser)})
    log = world.data / "thenq.log"
    wait_for(lambda: "cannot open" in log.read_text(), log.read_text)
    assert log.read_text().count("/?token=[hidden]\n") == 1 and world.url.partition("=")[2] not in log.read_text()
