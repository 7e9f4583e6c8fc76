"""Backups are made and let go so that a sound one is always left, and `thenq backup` works on a ruined store."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest

from harness.puppet import SLEEP, Puppet
from harness.waiting import wait_for
from thenq.core.errors import StorageError
from thenq.services.app import App
from thenq.services.notes import queue
from thenq.services.setup.backups import rolling
from thenq.store import backups, journal, migrations

RELEASE = Path(__file__).parents[2] / "fixtures/release-0.1.0/thenq.db"


def add(world, text):
    return world.thenq("add", text).stdout.strip()


def texts(world):
    return [note["text"] for note in world.json("list")]


def run_app(world):
    world.serve()
    world.thenq("quit")


def scribble(path):
    path.write_bytes(b"scribble" * 20 + path.read_bytes()[160:])


def test_the_printed_cure_restores_every_note_and_keeps_the_files(world):
    add(world, "before the backup")
    run_app(world)
    add(world, "after the backup")
    scribble(database := world.data / "thenq.db")
    (world.data / "thenq.db-wal").write_text("what is left of a log")
    old = {name: (world.data / name).read_bytes() for name in ("thenq.db", "thenq.db-wal", "QUEUE.md", "HISTORY.md")}
    [backup] = world.json("backup", "list")
    assert (backup["reason"], backup["notes"], backup["sound"]) == ("start", 1, True)

    restored = world.json("backup", "restore")
    assert (restored["backup"], restored["complete"], restored["unconfirmed"]) == (backup["name"], True, [])
    assert {path.name: path.read_bytes() for path in Path(restored["kept"]).iterdir()} == old
    assert texts(world) == ["before the backup", "after the backup"]
    assert {path.suffix for path in (world.data / "database-backups").iterdir()} == {".db"}

    for ruin in (scribble, lambda path: path.write_bytes(b"")):
        ruin(database)
        assert "run `thenq backup restore`" in world.thenq("list", check=False).stderr
        assert "Restored 2 notes" in world.thenq("backup", "restore").stdout


def test_a_restore_sends_no_note_again_and_the_agent_gets_the_next(world):
    world.serve()
    pane = world.open_pane(SLEEP)
    agent = Puppet(world, int(pane.tmux("display", "-p", "-t", pane.id, "#{pane_pid}"))).announce()
    first, second = agent.park("the first"), agent.park("the second")
    world.thenq("quit")
    world.serve()
    world.api(f"/api/notes/{first}/send", {"wait": False})
    agent.takes(first)
    assert "thenq quit" in world.thenq("backup", "restore", check=False).stderr
    world.kill_backend()
    for path in world.data.glob("thenq.db*"):
        path.unlink()

    world.thenq("backup", "restore")
    world.serve()
    assert [world.note(each)["status"] for each in (first, second)] == ["done", "queued"]
    agent.auto()
    agent.takes(second)
    assert not agent.keys()
    agent.close()


@pytest.mark.parametrize("has_backup", [True, False])
def test_starting_afresh_loses_nothing_and_the_restore_can_be_undone(world, has_backup):
    add(world, "precious")
    if has_backup:
        run_app(world)
    (world.data / "thenq.db").rename(world.home / "damaged.db")
    assert "thenq backup restore" in world.thenq("list").stderr
    world.serve()
    assert ["thenq backup restore" in each for each in world.state()["problems"]] == [True] * has_backup
    world.thenq("quit")
    assert "precious" in (world.data / "QUEUE.md").read_text()
    add(world, "afresh")
    [kept] = world.data.glob("set-aside/*/QUEUE.md")
    assert "precious" in kept.read_text()

    undo = world.json("backup", "restore")["undo"]
    assert sorted(texts(world)) == ["afresh", "precious"]
    add(world, "later")
    world.thenq("backup", "restore", f" {undo.upper()}.db")
    assert texts(world) == ["afresh", "later"]


def test_with_nothing_to_restore_nothing_is_changed(world):
    world.data.mkdir(parents=True)
    (database := world.data / "thenq.db").write_text("scribble" * 100)
    assert world.json("backup", "list") == []
    for arguments, words in (([], "no sound backup"), (["../thenq"], "no backup '../thenq'")):
        done = world.thenq("backup", "restore", *arguments, check=False)
        assert done.returncode == 1 and words in done.stderr
    assert database.read_text() == "scribble" * 100 and not (world.data / "set-aside").exists()


def test_a_damaged_backup_is_named_and_passed_over(world, app):
    queue.add(app, "one", None)
    older = backups.make("start")
    queue.add(app, "two", None)
    newer = backups.make("changes")
    app.database.close()
    newer.path.write_bytes(newer.path.read_bytes().replace(b'"text":"two"', b'"text":12345'))
    assert [each["sound"] for each in world.json("backup", "list")] == [False, True]
    assert "cannot be restored" in world.thenq("backup", "restore", newer.name, check=False).stderr
    assert world.json("backup", "restore")["backup"] == older.name
    assert texts(world) == ["one", "two"]


def test_doctor_says_when_the_notes_are_gone_or_no_backup_is_sound(world, app):
    def status():
        checks = json.loads(world.thenq("doctor", "--json", check=False).stdout)
        return [" ".join(check["detail"].split()[:3]) for check in checks if check["name"] == "backups"]

    queue.add(app, "precious", None)
    made = backups.make("start")
    app.database.close()
    assert status() == ["The newest sound"]
    (world.data / "thenq.db").unlink()
    assert status() == ["The database was"]
    scribble(made.path)
    assert status() == ["No backup in"]


def test_an_older_copy_put_in_place_by_hand_is_refused_until_it_is_restored(world, app):
    note = queue.add(app, "goes once", None).id
    made = backups.make("start")
    app.database.close()
    assert world.thenq("next").stdout.strip() == "goes once"
    shutil.copyfile(made.path, world.data / "thenq.db")
    done = world.thenq("next", check=False)
    assert (done.returncode, done.stdout) == (1, "") and "thenq backup restore" in done.stderr
    world.thenq("backup", "restore")
    assert world.json("get", note)["status"] == "done"


def test_a_release_is_backed_up_before_its_migration_and_that_backup_restores(world):
    world.data.mkdir(parents=True)
    shutil.copyfile(RELEASE, world.data / "thenq.db")
    add(world, "after the upgrade")
    before = {(note["id"], note["text"], note["status"]) for note in world.json("list") + world.json("history", 99)}
    [backup] = world.json("backup", "list")
    with contextlib.closing(sqlite3.connect(f"file:{backup['path']}?immutable=1", uri=True)) as copy:
        assert journal.format_of(copy) < migrations.latest()
    assert (backup["reason"], backup["sound"], backup["notes"]) == ("before-migration", True, len(before) - 1)
    scribble(world.data / "thenq.db")
    assert world.json("backup", "restore")["complete"]
    assert {(n["id"], n["text"], n["status"]) for n in world.json("list") + world.json("history", 99)} == before


def test_a_backup_is_made_at_the_start_and_hourly_while_notes_change(app, monkeypatch):
    job, began = rolling.RollingBackups(app), time.time()

    def reasons_after(minutes):
        monkeypatch.setattr(time, "time", lambda: began + minutes * 60)
        job.make_if_due()
        return [each.reason for each in backups.listing()]

    assert reasons_after(0) == reasons_after(61) == ["start"]
    queue.add(app, "one", None)
    assert reasons_after(62) == ["changes", "start"]
    queue.add(app, "two", None)
    assert reasons_after(121) == ["changes", "start"]
    assert reasons_after(123) == ["changes", "changes", "start"]


def test_old_backups_go_but_for_one_a_day(app, monkeypatch):
    monkeypatch.setattr(backups, "KEPT_LATEST", 2)
    monkeypatch.setattr(backups, "KEPT_DAYS", 3)
    for hours in (0, 24, 25, 48, 49, 72, 73, 74):
        monkeypatch.setattr(time, "time", lambda hours=hours: hours * 3600.0)
        backups.make("start")
    assert [each.at / 3600 for each in backups.listing()] == [74, 73, 49, 25]


@pytest.mark.parametrize("fate", ["page", "record", "emptied", "afresh"])
def test_no_ruined_or_new_store_pushes_a_good_backup_out(world, app, monkeypatch, fate):
    monkeypatch.setattr(backups, "KEPT_LATEST", 1)
    queue.add(app, "precious", None)
    good, database = backups.make("start"), world.data / "thenq.db"
    if fate in ("record", "emptied"):
        app.database.query("DELETE FROM notes" if fate == "emptied" else "UPDATE notes SET document = '{}'")
    app.database.close()
    if fate == "page":
        database.write_bytes(database.read_bytes()[:8192].ljust(database.stat().st_size, b"\xff"))
    if fate == "afresh":
        database.unlink()
        with contextlib.closing((fresh := App()).database):
            for text in ("more", "notes"):
                queue.add(fresh, text, None)
    for _ in range(3):
        if fate in ("page", "record"):
            with pytest.raises(StorageError, match="backup restore"):
                backups.make("start")
        else:
            backups.make("start")
    assert good in backups.listing()
    world.thenq("backup", "restore")
    assert "precious" in texts(world)


def test_a_backup_never_takes_the_room_that_notes_need(world):
    world.data.mkdir(parents=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m,mode=700", "tmpfs", world.data], check=True)
    try:
        world.serve()
        assert "less than 64 MB of the disk free" in wait_for(lambda: world.state()["problems"])[0]
        pane = world.stand_in()
        pane.wait_state("idle")
        world.thenq("send", pane.add("go on"))
        assert world.json("backup", "list") == []
    finally:
        subprocess.run(["umount", "--lazy", world.data], check=True)
