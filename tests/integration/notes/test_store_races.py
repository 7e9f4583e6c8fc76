"""The store under several threads and processes. Each test forces the bad order."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.puppet import SLEEP, Puppet
from harness.sessions import changed
from thenq.services import ingest
from thenq.services.app import App
from thenq.services.notes import queue
from thenq.services.sessions import tabs
from thenq.store import notes
from thenq.system import files


@pytest.fixture
def elsewhere():
    """Runs a call on another thread, to its end."""
    pool = ThreadPoolExecutor()
    yield lambda *call: pool.submit(*call).result(20)
    pool.shutdown(wait=False)


def puppet(world):
    pane = world.open_pane(SLEEP)
    return Puppet(world, int(pane.tmux("display", "-p", "-t", pane.id, "#{pane_pid}")))


def test_a_search_holds_up_no_hook_and_no_writer(world, app, elsewhere):
    agent = puppet(world)
    agent.status("idle")
    queue.add(app, "a needle", None)

    def in_mid_search(*arguments):
        payload = f'{{"session_id": "{agent.conversation}", "prompt": "go"}}'.encode()
        elsewhere(ingest.hook_call, app, "claude", "UserPromptSubmit", agent.pid, payload, lambda: False)
        elsewhere(queue.add, app, "another needle", None)
        return notes._holds_all(*arguments)

    app.database.define("holds_all", in_mid_search)
    assert [note.text for note in app.notes.matching(["needle"], 10)] == ["a needle"]
    assert [session.state for session in app.sessions.live()] == ["busy"]
    assert len(app.notes.open()) == 2
    agent.close()


def test_a_reader_waits_for_no_writer_and_sees_nothing_uncommitted(app, elsewhere):
    with app.database.transaction():
        note = queue.add(app, "new", None)
        assert (app.notes.open(), elsewhere(app.notes.open)) == ([note], [])
    assert elsewhere(app.notes.open) == [note]


def test_reads_that_are_held_still_agree_while_another_thread_writes(app, elsewhere):
    first, second = (queue.add(app, text, None) for text in ("first", "second"))
    with app.database.held_still():
        assert app.notes.get(first.id) == first
        elsewhere(queue.close, app, first.id)
        assert app.notes.get(first.id) == first
    stream = app.notes.every()
    assert next(stream) == second
    elsewhere(queue.close, app, second.id)
    assert app.notes.get(second.id) == second and [note.id for note in stream] == [first.id]
    assert app.notes.get(second.id).status == "done"


def test_a_revision_never_counts_a_write_that_cannot_be_read_yet(app):
    seen = []
    reader = threading.Thread(target=lambda: seen.extend((app.notes.revision(), app.notes.open())))
    with app.database.transaction():
        note = queue.add(app, "new", None)
        reader.start()
        reader.join(0.2)
    reader.join()
    assert seen == [app.notes.revision(), [note]]


def test_what_must_last_is_on_disk_though_the_outer_transaction_is_not_durable(app, monkeypatch):
    session, synced, sync = app.sessions.save(tabs.new_tab(app, "claude", "Claude", "/a")), [], files.sync
    monkeypatch.setattr(files, "sync", lambda path: (sync(path), synced.append(path.suffix)))

    def synced_by(write):
        synced.clear()
        with app.database.transaction(durable=False):
            write()
        return synced

    def poll():
        app.sessions.save(changed(session, status="busy"))

    def durably():
        with app.database.transaction():
            poll()

    assert synced_by(durably) == [".db-wal"]
    assert synced_by(lambda: app.notes.save(queue.add(app, "new", session.id))) == [".log", ".db-wal"]
    assert synced_by(poll) == synced_by(lambda: app.choices.use_tab(session.id)) == []


def test_a_note_goes_though_its_command_never_woke_the_app(world, app):
    world.serve()
    agent = puppet(world).announce()
    agent.auto()
    agent.takes(agent.park("so that the app has nothing left to look at"))
    agent.takes(queue.add(app, "stored in silence", agent.id).id)
    agent.close()


def test_only_what_other_processes_changed_is_news(app):
    command, session = App(), app.sessions.save(tabs.new_tab(app, "claude", "Claude", "/a"))
    assert app.database.changed_outside() == set()
    queue.add(app, "its own", None)
    assert app.database.changed_outside() == set()
    queue.add(command, "a command's", session.id)
    assert app.database.changed_outside() == {session.id}
    command.database.query("UPDATE notes SET position = 7")
    assert app.database.changed_outside() == {None}
    assert app.database.changed_outside() == set()
