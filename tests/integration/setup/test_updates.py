"""`thenq version`, `thenq update` and the daily check, against real git repositories."""

import os
import pty
import shlex
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import Mock

import pytest

from harness import world as worlds
from harness.releases import Repository, from_git, install_in_venv, write_metadata
from thenq import __version__
from thenq.core.errors import ThenqError
from thenq.services.app import App
from thenq.services.setup import settings_page, update_notice
from thenq.system.install import installation, source


@pytest.fixture
def installed(world, monkeypatch):
    """Sets where pip says that thenq came from, for the world's commands and for this process."""
    site = world.home / "site"
    world.env["PYTHONPATH"] = str(site)
    write_metadata(site, {})
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("HOME", str(world.home))
    return lambda direct_url: write_metadata(site, direct_url)


def test_check_and_the_printed_command(world, installed):
    repository = Repository(world)
    repository.tag("v0.0.1", "v90.9.0", "v90.10.0", "v91.0.0rc1", "v99.0;touch$IFS'ran'", "nightly")
    installed(from_git(repository.url))
    facts = {"version": __version__, "source": repository.url, "latest": "90.10.0", "newer": True}
    assert world.json("version", "--check") == facts
    command = shlex.split(world.thenq("update").stdout)
    assert command[:4] == [sys.executable, "-m", "pip", "install"] and command[-1] == f"git+{repository.url}@v90.10.0"
    assert "@v0.0.1" in world.thenq("update", "--to", "0.0.1").stdout
    assert (
        "has no release 7.0. Its latest releases: 91.0.0rc1,"
        in world.thenq("update", "--to", "7.0", check=False).stderr
    )
    assert world.thenq("update", "--to", "main", check=False).returncode == 2
    # This copy is not the environment's own, so it could not be put back.
    assert "Run that yourself" in world.thenq("update", "--apply", "--yes", check=False).stderr


def test_with_no_source_git_is_not_run(world, installed):
    installed({"url": (world.home / "thenq.whl").as_uri(), "archive_info": {}})
    world.env["GIT_TRACE"] = str(world.home / "trace")
    assert "nothing was contacted" in world.thenq("version", "--check").stdout
    refused = world.thenq("update", "--apply", "--yes", check=False)
    assert (refused.returncode, refused.stdout) == (1, "") and "nothing was contacted" in refused.stderr
    assert not (world.home / "trace").exists()


def test_a_clone_stands_for_its_origin_or_itself(world, installed, monkeypatch):
    clone = Repository(world, "Zoë's clone")
    installed({"url": clone.url, "dir_info": {}})
    assert source.find() == clone.url
    clone.git("remote", "add", "origin", "../beside")
    assert source.find() == (world.home / "beside").as_uri()
    (clone.path / "download").mkdir()
    installed({"url": f"{clone.url}/download", "dir_info": {}})
    assert source.find() is None

    clone.git("remote", "set-url", "origin", "https://me:secret@example.com/thenq.git")
    monkeypatch.setattr(sys, "prefix", str(world.home))
    source.record(clone.path, world.home)
    assert source.find() == (world.home / source.RECORD).read_text() == "https://example.com/thenq.git"


def test_a_check_never_asks_for_a_password_and_does_not_wait_for_ever(world, installed, monkeypatch):
    class Private(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()

    (asker := world.home / "ask").write_text('#!/bin/sh\ntouch "$HOME/asked"\n')
    asker.chmod(0o755)
    monkeypatch.setenv("SSH_ASKPASS", str(asker))
    (world.home / ".gitconfig").write_text(f"[core]\naskPass = {asker}\n[credential]\nhelper = {asker}\n")
    with HTTPServer(("127.0.0.1", 0), Private) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        installed(from_git(f"http://me:secret@127.0.0.1:{server.server_port}/thenq"))
        with pytest.raises(ThenqError, match="could not read Username") as refusal:
            source.tags(source.find(), unattended=True)
        server.shutdown()
    assert "secret" not in str(refusal.value) and not (world.home / "asked").exists()

    monkeypatch.setattr(source, "ANSWER_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(ThenqError, match="did not answer"):
        source.tags(f"http://127.0.0.1:{silent.getsockname()[1]}/thenq")


def test_the_notice_asks_once_a_day_and_tells_once_a_release(world, installed):
    repository, notices = Repository(world), Mock()
    repository.tag(f"v{__version__}")
    installed(from_git(repository.url))

    def look(days):
        """As after a restart."""
        update_notice.check(app := App(), notices, days * update_notice.DAY_SECONDS)
        return str(update_notice.available(app)), notices.show.call_count

    assert look(100) == ("None", 0)
    repository.tag("v90.0")
    assert look(100.9) == ("None", 0)
    assert look(101) == look(102) == ("90.0", 1)
    repository.tag("v91.0")
    settings_page.change(App(), "check_updates", False)
    assert look(103) == ("None", 1)
    settings_page.change(App(), "check_updates", True)
    away = repository.path.rename(world.home / "away")
    assert look(103) == ("90.0", 1)
    away.rename(repository.path)
    assert look(103.5) == ("90.0", 1)
    assert look(104) == ("91.0", 2)


@pytest.mark.parametrize(
    ("program", "parts"),
    [("bin/thenq", ["bin/_internal", "bin/thenq"]), ("Mine.app/Contents/MacOS/thenq", ["Mine.app/Contents"])],
)
def test_a_bundle_replaces_only_its_own_parts(world, monkeypatch, program, parts):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(world.home / program))
    assert installation.replacement("file:///thenq", "v1.0").parts == [world.home / part for part in parts]


def test_apply_asks_undoes_a_broken_release_and_restarts(world, monkeypatch):
    repository = Repository(world)
    repository.release("90.0")
    repository.release("91.0", "raise SystemExit('A broken release')")
    monkeypatch.setattr(worlds, "THENQ", install_in_venv(world.home / "Zoë's env", repository.url))
    # pip reads 0 as yes in the last of these.
    world.env |= {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_COMPILE": "0", "PIP_NO_BUILD_ISOLATION": "0"}
    first = world.serve()
    note = world.api("/api/notes", {"text": "Kept", "session": None})["id"]

    def apply(answer, *options):
        keyboard, terminal = pty.openpty()
        with os.fdopen(keyboard, "wb", 0) as keys, os.fdopen(terminal) as stdin:
            keys.write(answer)
            command = [*worlds.THENQ, "update", "--apply", *options]
            return subprocess.run(command, env=world.env, stdin=stdin, capture_output=True, text=True, timeout=300)

    assert "Pass --yes" in world.thenq("update", "--apply", check=False).stderr
    assert "[y/N]" in apply(b"\n").stderr and first.poll() is None

    failed = apply(b"y\n")
    assert failed.returncode == 1
    assert f"A broken release. You still have thenq {__version__}" in failed.stderr, failed.stderr
    assert first.wait(30) == 0 and world.note(note)["text"] == "Kept"

    done = apply(b"", "--to", "90.0", "--yes")
    assert done.returncode == 0 and "thenq 90.0 is installed and running" in done.stderr, done.stderr
    assert world.json("version") == {"version": "90.0", "source": repository.url}
    assert world.note(note)["text"] == "Kept" and not list(world.home.glob("*/lib/*/.thenq-*"))
