"""Bad input and failing storage: a clear message, and nothing lost. The harness fails any traceback."""

import contextlib
import json
import os
import shlex
import sqlite3
import subprocess

import pytest

from harness.waiting import wait_for
from harness.world import THENQ

NOT_UTF8 = os.fsdecode(b"caf\xe9")


def assert_refused(world, says, *arguments, **options):
    done = world.thenq(*arguments, check=False, **options)
    assert (done.returncode, done.stdout) == (1, "") and says in done.stderr, (arguments, done.stderr)


def test_bad_notes_and_arguments(world):
    note = world.thenq("add", "-", input="x\r\n" * 99_999 + "yz").stdout.strip()
    assert_refused(world, "empty", "add", " \t")
    assert_refused(world, "empty", "edit", note, "-", input="\ufeff\r\n")
    assert_refused(world, "200,000", "add", "-", input="x" * 200_001)
    assert_refused(world, "no note", "done", "nothing")
    assert_refused(world, "No session", "add", "text", "--target", "~nobody/" + "x" * 5000)
    for arguments in (["add"], ["get"], ["list"], ["config", "set", "send_prefix"]):
        assert_refused(world, "UTF-8", *arguments, NOT_UTF8)
    assert [each["text"] for each in world.json("list")] == ["x\n" * 99_999 + "yz"]


def test_malformed_calls_on_the_private_socket(served):
    def call(path, payload):
        command = ["curl", "-qs", "-w", " %{http_code}", "--unix-socket", "app.sock", "--data-binary", "@-"]
        options = {"cwd": served.data / "run", "env": served.env, "input": payload}
        return subprocess.check_output([*command, f"http://thenq{path}"], **options).decode()

    good, stop = b'{"session_id": "c"}', f"/hook/claude/Stop?pid={os.getpid()}"
    for payload in (b"", b"[]", b"{", b'{"session_id": 1}', b'{"session_id": "\xff"}', b'{"x":' + b"[" * 99_999):
        assert "malformed" in call(stop, payload)
    for pid in ("", "-5", "9" * 30):
        assert call(f"/hook/claude/Stop?pid={pid}", good).endswith("400")
    assert call("/hook/nobody/Stop?pid=1", good).endswith("404")
    assert call("/spool/claude", b"").endswith("404")
    assert served.state()["sessions"] == []


def test_queue_text_that_cannot_be_a_note_is_kept(world):
    payload = json.dumps({"session_id": "c", "prompt": "/queue " + "x" * 200_001})
    (world.data / "spool").mkdir(parents=True)
    (world.data / "spool/claude.1.abc").write_text(payload)
    assert world.json("list") == []
    assert [path.read_text() for path in (world.data / "refused").iterdir()] == [payload]
    assert "refused" in world.thenq("doctor").stdout


def test_broken_settings_are_reported_and_the_last_good_ones_stay(world):
    world.thenq("config", "set", "check_timeout", 9)
    world.serve()
    for content, says in [
        (b"\ncheck_timeout = \nauto_enter = \n", "line 3"),
        (b"[x", "line 1"),
        (b"\xff\xfe", "UTF-8"),
    ]:
        broken = world.home / "broken"
        broken.write_bytes(content)
        broken.replace(world.config)
        wait_for(lambda says=says: says in "".join(world.state()["problems"]))
        assert [world.state()["settings"][key] for key in ("check_timeout", "auto_enter")] == [9, False]
        assert says in world.thenq("add", "still works").stderr
        assert world.json("config", "get", "auto_enter") is False
        assert_refused(world, "cannot be read", "config", "set", "send_prefix", "x")
        assert world.config.read_bytes() == content
    assert world.thenq("doctor", check=False).returncode == 1
    world.config.write_text("max_auto_advance = 2")
    wait_for(lambda: not (state := world.state())["problems"] and state["settings"]["max_auto_advance"] == 2)


@pytest.mark.parametrize("fault", ["corrupt", "newer"])
def test_a_database_that_cannot_be_used_is_not_touched(world, fault):
    world.thenq("add", "precious")
    database, export = world.data / "thenq.db", world.data / "QUEUE.md"
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.execute(f"PRAGMA user_version = {999 if fault == 'newer' else 1}")
    if fault == "corrupt":
        database.write_bytes(b"scribble" * 20 + database.read_bytes()[160:])
    before = database.read_bytes()
    for arguments in (["add", "more"], ["serve"], ["show"]):
        assert_refused(world, fault, *arguments)
    checks = json.loads(world.thenq("doctor", "--json", check=False).stdout)
    assert [check["name"] for check in checks if check["status"] == "error"] == ["database"]
    assert database.read_bytes() == before and "precious" in export.read_text()


def test_a_full_disk(world):
    disk = world.home / "disk"
    disk.mkdir()
    script = f"""
        thenq() {{ {shlex.join(THENQ)} "$@"; }}
        refused() {{ thenq "$@" 2>&1 && echo "accepted: $*"; }}
        mount -t tmpfs -o size=1m tmpfs disk || exit
        export XDG_DATA_HOME="$PWD/disk" XDG_CONFIG_HOME="$PWD/disk/config" CLAUDE_CONFIG_DIR="$PWD/disk"
        echo '{{"model": "opus"}}' >disk/settings.json
        thenq add before >/dev/null && thenq config set max_auto_advance 5
        cat /dev/zero >disk/filler 2>/dev/null
        head -c 150000 /dev/zero | tr '\\0' x | refused add -
        refused config set max_auto_advance 6
        refused install-hooks --agent claude
        rm disk/filler
        cat disk/settings.json && thenq config get max_auto_advance && thenq list --json && find disk -name '*.tmp'
    """
    command = ["unshare", "--mount", "sh", "-c", script]
    output = subprocess.check_output(command, env=world.env, cwd=world.home, text=True, timeout=90)
    add, config, install, settings, value, notes = output.splitlines()
    assert "disk is not full" in add
    assert "No space left" in config and "config.toml" in config and "No space left" in install
    assert (settings, value) == ('{"model": "opus"}', "5")
    assert [note["text"] for note in json.loads(notes)] == ["before"]
