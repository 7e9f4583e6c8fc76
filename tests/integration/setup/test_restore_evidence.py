"""A restore neither loses a note, nor sends one again, nor brings back what was revoked."""

import contextlib
import json
import os
import shutil
import sqlite3
from pathlib import Path

import pytest
from msgspec.structs import replace

from harness.sessions import changed
from thenq.core.delivery.decision import Send, decide
from thenq.core.errors import StorageError, ThenqError
from thenq.core.notes.conditions import Conditions
from thenq.core.sessions.session import Pane, Process
from thenq.services.app import App
from thenq.services.delivery import claims, facts, schedule, send
from thenq.services.delivery.routes.tmux import Tmux
from thenq.services.notes import queue
from thenq.services.review import hand_overs
from thenq.services.sessions import tabs
from thenq.services.setup.backups import recovery
from thenq.store import backups, journal, migrations
from thenq.store.todo_links import Link, Schedule
from thenq.system import paths
from thenq.system.process import instance

ROOT = Path(__file__).parent


class Store:
    def __init__(self):
        self.app = App()
        self.tab = self.session()

    def session(self, **fields):
        tab = tabs.new_tab(self.app, "claude", "Claude", str(ROOT))
        return self.app.sessions.save(
            changed(tab, **fields).with_place(pane=Pane("", "%0")).with_turn(status="idle")
        ).id

    def add(self, text, **conditions):
        return queue.add(self.app, text, self.tab, conditions=Conditions(**conditions)).id

    def arm(self, note_id, *overrides):
        with self.app.database.transaction():
            send.mark_armed(self.app, self.app.notes.get(note_id), set(overrides))

    def claim(self, note_id):
        known, sending = facts.stored(self.app, self.tab), Send(self.app.notes.get(note_id), "tmux")
        claims.claim(self.app, known, sending, Tmux(), hand_overs.baseline(self.app, known.session))

    def restore(self, name=None, *, ruined=True):
        self.app.database.close()
        if ruined:
            paths.database_file().write_text("scribble" * 100)
        restored = recovery.restore(name)
        self.app = App()
        return restored

    def statuses(self):
        return {note.text: note.status for note in self.app.notes.every()}


@pytest.fixture
def store(world, monkeypatch):
    monkeypatch.setenv("HOME", str(world.home))
    # The real lock lasts as long as the process, and these tests restore more than once.
    monkeypatch.setattr(instance, "acquire", lambda: True)
    made = Store()
    yield made
    made.app.database.close()


def last_part():
    return max(paths.journal_dir().glob("*.log"))


def cut_last_line():
    last_part().write_bytes(last_part().read_bytes().rpartition(b"\n")[0])


HARMS = {
    "gone": lambda: shutil.rmtree(paths.journal_dir()),
    "torn": lambda: os.truncate(last_part(), last_part().stat().st_size - 20),
    "shortened": cut_last_line,
    "altered": lambda: last_part().write_bytes(last_part().read_bytes().replace(b"unconfirmed", b"queued")),
    "without its end": lambda: (cut_last_line(), (paths.journal_dir() / "last").unlink()),
}


def test_all_that_happened_to_the_notes_since_the_backup_stays(store):
    sent, edited, deleted, disarmed = map(store.add, ("sent", "draft", "deleted", "disarmed"))
    store.add("untouched")
    store.arm(disarmed)
    backups.make("start")
    store.claim(sent)
    queue.edit(store.app, edited, text="edited")
    queue.close(store.app, deleted, deleted=True)
    queue.disarm(store.app, disarmed)
    store.tab = store.session()
    store.add("in a new session")
    before = list(store.app.notes.every())

    assert store.restore().complete
    assert list(store.app.notes.every()) == before
    assert store.tab in [each.id for each in store.app.sessions.shown()]
    assert not store.app.choices.is_paused()


@pytest.mark.parametrize("harm", HARMS)
def test_without_the_evidence_a_waiting_note_comes_back_unconfirmed(store, harm):
    sent, _, done = store.add("sent"), store.add("timed", at=4e9 / 2), store.add("done")
    queue.add(store.app, "idea", None)
    queue.close(store.app, done)
    store.app.choices.set_auto(str(ROOT), True)
    first = backups.make("start")
    store.claim(sent)
    HARMS[harm]()

    # The second time, the first restore's own entry must not hide the gap.
    for _ in range(2):
        restored = store.restore(first.name)
        assert not restored.complete and len(restored.unconfirmed) == 3
        schedule.arm_due(store.app, 9e9)
        assert store.statuses() == {**dict.fromkeys(("sent", "timed", "idea"), "unconfirmed"), "done": "done"}
        backups.listing()[0].path.unlink()


def test_only_the_notes_last_heard_of_before_a_gap_are_in_doubt(store):
    sent = store.add("sent")
    backups.make("start")
    store.claim(sent)
    cut_last_line()
    store.add("after the gap")
    assert store.restore().unconfirmed == [sent]
    assert store.statuses() == {"sent": "unconfirmed", "after the gap": "queued"}


@pytest.mark.parametrize("witness", ["a later backup", "the store in use"])
def test_a_gap_is_bridged_by(store, witness):
    store.add("old")
    first = backups.make("start")
    store.add("in the gap")
    cut_last_line()
    if witness == "a later backup":
        backups.make("changes")
    assert store.restore(first.name, ruined=witness == "a later backup").complete
    assert store.statuses() == {"old": "queued", "in the gap": "queued"}


def test_a_line_torn_by_a_crash_and_a_transaction_that_fails_leave_no_trace(store):
    kept = store.add("kept")
    backups.make("start")
    with pytest.raises(ZeroDivisionError), store.app.database.transaction():
        store.add("rolled back")
        raise ZeroDivisionError
    query = store.app.database.query
    query("PRAGMA foreign_keys = ON")
    query("CREATE TABLE trap (id REFERENCES notes DEFERRABLE INITIALLY DEFERRED)")
    with pytest.raises(StorageError), store.app.database.transaction():
        queue.close(store.app, kept, deleted=True)
        query("INSERT INTO trap VALUES ('fails at the commit')")
    assert b"deleted" in last_part().read_bytes()
    with last_part().open("ab") as part:
        part.write(b'\n0badf00d {"number":')
    store.add("later")
    assert store.restore().complete
    assert store.statuses() == {"kept": "queued", "later": "queued"}


def test_no_note_is_claimed_unless_the_journal_takes_it(store):
    note = store.add("waits")
    (part := last_part()).unlink()
    part.mkdir()
    with pytest.raises(StorageError):
        store.claim(note)
    assert store.statuses() == {"waits": "queued"}


@pytest.mark.parametrize("has_journal", [True, False])
def test_what_was_revoked_stays_revoked(store, has_journal):
    app, forced, timed = store.app, store.add("forced", parked=True), store.add("timed", at=4e9 / 2)
    store.arm(forced, "parked")
    assert app.sessions.get(store.tab).queue.overrides
    app.todo_links.save(store.tab, Link(schedules=(Schedule(number=1, note=timed, marker="", at=0, body=""),)))

    def grant(on):
        app.choices.remember(f"trusted:{ROOT}", "digest" if on else None)
        app.choices.remember("a grant of a later release", "yes" if on else None)
        app.todo_links.allow_danger(ROOT, "section", on)
        app.choices.set_auto(str(ROOT), on)
        app.choices.set_paused(not on)

    grant(True)
    app.choices.remember("trusted:/other", "digest")
    backups.make("start")
    grant(False)
    app.todo_links.save(store.tab, Link())
    if not has_journal:
        HARMS["gone"]()

    store.restore()
    app = store.app
    assert app.choices.recall_all("trusted:") == ({"/other": "digest"} if has_journal else {})
    assert app.choices.recall("a grant of a later release") is None
    assert not app.todo_links.allows_danger(ROOT, "section") and app.todo_links.of(store.tab) == Link()
    assert (app.choices.auto_for(str(ROOT)), app.choices.is_paused()) == (False, True)
    assert app.sessions.get(store.tab).queue.overrides == {}


def test_a_restored_session_is_not_taken_for_free(store):
    store.add("next")
    store.app.choices.set_auto(str(ROOT), True)
    disabled = store.session()
    backups.make("start")
    store.app.sessions.save(replace(store.app.sessions.get(disabled), disabled=True))
    session = store.app.sessions.get(store.tab)
    assert isinstance(decide(facts.read(store.app, session)), Send)
    store.app.sessions.save(changed(session, question="Shall I drop the table?"))

    store.restore()
    assert store.app.sessions.get(disabled).disabled
    session = store.app.sessions.get(store.tab)
    assert session.state == "unknown"
    # Nor once its agent says that it is idle: it has no transcript that could tell of the question.
    assert decide(facts.read(store.app, changed(session, status="idle"))).hold == "unread_turn"


def test_an_agent_that_a_new_store_has_met_too_keeps_one_tab(store):
    old = store.tab = store.session(process=Process(7, "then"))
    store.arm(store.add("for the old tab"))
    backups.make("start")
    store.app.database.close()
    paths.database_file().unlink()
    store.app = App()
    new = store.session(process=Process(7, "then"))

    store.restore(ruined=False)
    assert store.app.sessions.of_process(Process(7, "then")).id == new
    assert store.app.sessions.find_shown(old).ended and store.statuses() == {"for the old tab": "queued"}


def test_the_notes_of_a_session_that_cannot_be_read_go_to_the_ideabox(store):
    backups.make("start")
    store.arm(note := store.add("armed"))
    store.app.database.query("UPDATE sessions SET document = '{}'")
    queue.edit(store.app, note, starred=True)
    store.restore()
    assert [(each.id, each.status) for each in store.app.notes.open("ideabox")] == [(note, "queued")]


def test_an_entry_of_an_earlier_format_is_migrated_and_one_of_a_later_is_refused(store):
    backups.make("start")
    document = {"id": "n", "text": "old", "session": None, "created_at": 1, "status": "cut_short", "attempts": 1}
    row = ("n", "ideabox", "cut_short", 1, None, json.dumps(document))
    journal.append(journal.Entry(store.app.database.mark().number + 1, 2, {"notes": {"n": row}}))
    store.restore()
    assert [attempt.outcome for attempt in store.app.notes.get("n").history] == ["cut_short"]

    journal.append(journal.Entry(store.app.database.mark().number + 1, migrations.latest() + 1, {}))
    with pytest.raises(StorageError, match="newer thenq"):
        store.restore()


def test_the_journal_stays_small_without_the_app_and_still_restores_all(store, monkeypatch):
    monkeypatch.setattr(journal, "PART_BYTES", 3000)
    monkeypatch.setattr(journal, "KEPT_PARTS", 2)
    for number in range(15):
        with contextlib.closing((command := App()).database):
            queue.add(command, f"{number} " + "x" * 1000, None)
    assert len(list(paths.journal_dir().glob("*.log"))) <= 3
    assert store.restore(backups.listing()[-1].name).complete
    assert list(store.statuses().values()) == ["queued"] * 15


def test_a_restore_waits_for_no_command_for_ever_and_leaves_it_its_file(store, monkeypatch):
    monkeypatch.setattr(recovery, "_OTHERS_SECONDS", 0)
    backups.make("start")
    with pytest.raises(ThenqError, match="Another thenq command"):
        recovery.restore(None)
    store.add("still written")
    with contextlib.closing(sqlite3.connect(paths.database_file())) as database:
        assert database.execute("SELECT count(*) FROM notes").fetchall() == [(1,)]
