"""Today's code opens what each release has stored. tests/fixtures/make_release.py makes the files."""

import contextlib
import json
import shutil
import sqlite3
import tomllib
from pathlib import Path

import msgspec
import pytest

from harness.sessions import stored
from thenq.services.app import App

FIXTURES = Path(__file__).parents[2] / "fixtures"
RELEASES = sorted(path.name for path in FIXTURES.glob("release-*"))


def cut_to(new, old):
    """Without the fields that have been added since."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: cut_to(value, old[key]) for key, value in new.items() if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(cut_to, new, old))
    return new


def assert_holds(new, old):
    assert old
    assert cut_to(json.loads(msgspec.json.encode(new)), old) == old


def as_now(old, new):
    """These sessions' folders do not exist, and that hold is reported before most others."""
    return (
        old | {"hold": "no_folder", "hold_detail": "no_folder"} if old["hold"] and new["hold"] == "no_folder" else old
    )


def install(world, release):
    for place in (world.data / "thenq.db", world.config):
        place.parent.mkdir(parents=True)
        shutil.copyfile(FIXTURES / release / place.name, place)


def test_every_released_format_is_kept():
    assert {"release-0.1.0", "release-0.1.0-format-2"} <= set(RELEASES)


def test_what_format_2_knew_of_a_hand_over_becomes_an_attempt(world):
    install(world, "release-0.1.0-format-2")
    notes = {note["id"]: note for note in map(json.loads, world.thenq("export").stdout.splitlines())}
    attempts = {key: [(each["number"], each["outcome"]) for each in note["attempts"]] for key, note in notes.items()}
    assert {key: value for key, value in attempts.items() if value} == {
        "running": [(1, "running")],
        "unconfirmed": [(1, "unconfirmed")],
        "resent": [(1, "unconfirmed")],
        "dropped": [(1, "unconfirmed")],
        "cut": [(1, "cut_short")],
        "dismissed": [(1, "cut_short")],
        "third": [(3, "cut_short")],
        "done": [(1, "done")],
    }
    assert notes["done"]["attempts"][0]["result"] == "It **works**."
    assert [key for key, note in notes.items() if note["marked_done"]] == ["dismissed"]
    restored = {key: world.json("restore", key)["status"] for key in ("dismissed", "dropped", "deleted")}
    assert restored == {"dismissed": "cut_short", "dropped": "unconfirmed", "deleted": "queued"}


@pytest.mark.parametrize("release", RELEASES)
def test_a_release_opens_whole(world, monkeypatch, release):
    install(world, release)
    with contextlib.closing(sqlite3.connect(world.data / "thenq.db")) as old:
        sessions, notes = (
            {key: json.loads(document) for key, document in old.execute(f"SELECT id, document FROM {table}")}
            for table in ("sessions", "notes")
        )
        auto, memory = (dict(old.execute(f"SELECT * FROM {table}")) for table in ("auto", "memory"))
        log = list(map(list, old.execute("SELECT at, session, note, summary, kind, reason FROM log ORDER BY id")))

    def under(prefix):
        return {key.removeprefix(prefix): json.loads(value) for key, value in memory.items() if key.startswith(prefix)}

    monkeypatch.setenv("HOME", str(world.home))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    app = App()
    with contextlib.closing(app.database):
        assert app.database.query("PRAGMA integrity_check") == [("ok",)]
        assert_holds({key: stored(app.sessions.get(key)) for key in sessions}, sessions)
        assert_holds({note.id: note for note in app.notes.every()}, notes)
        assert_holds(list(map(list, app.log.latest(1000))), log)
        assert_holds({directory: app.choices.auto_for(directory) for directory in auto}, auto)
        assert_holds(app.choices.recall_all(""), memory)
        assert_holds(app.todo_links.all(), under("todo:"))
        assert (app.settings_file.problem, app.settings_file.unknown_keys) == (None, [])
        assert_holds(app.settings, tomllib.loads(world.config.read_text()))

    then, now = (FIXTURES / release / "notes.jsonl").read_text(), world.thenq("export", env={"TZ": "UTC"}).stdout
    then, now = (list(map(json.loads, each.splitlines())) for each in (then, now))
    assert_holds(now, [as_now(old, new) for old, new in zip(then, now, strict=True)])

    # Its agents are gone by now, which closes some notes and loses none.
    world.serve()
    state = world.state()
    assert state["problems"] == []
    assert {note["id"] for note in state["notes"] + world.api("/api/history?limit=1000")} == notes.keys()
    assert_holds(world.api("/api/memory"), under("page."))
