"""What keeps a long queue cheap must not change what is sent, shown or exported."""

import json
import random
import subprocess
import sys
from queue import SimpleQueue
from types import SimpleNamespace

import msgspec
import pytest

from harness.sessions import changed
from thenq.core.delivery.decision import decide
from thenq.core.notes.conditions import CheckRun, Conditions
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Pane
from thenq.server.feed import LONG_LIST, Feed
from thenq.services.app import App
from thenq.services.delivery import deliver, facts
from thenq.services.notes import exports, queue
from thenq.services.remotes.sources import Source
from thenq.services.sessions import tabs
from thenq.services.views import note_views
from thenq.store.notes import HEAD_NOTES


@pytest.fixture
def app(world, monkeypatch):
    monkeypatch.setenv("HOME", str(world.home))
    made = App()
    yield made
    made.stopping.set()


def new_session(app, **fields):
    return app.sessions.save(
        changed(tabs.new_tab(app, "claude", "Claude", "/"), **fields).with_place(pane=Pane("", "%0"))
    )


def fill(app, session, wishes):
    notes = [
        Note(id=f"{session.id}-{place}", text="A note", session=session.id, created_at=1, position=place, **fields)
        for place, fields in enumerate(wishes)
    ]
    app.notes.add_all(notes)
    return notes


def test_the_head_of_a_queue_decides_as_the_whole_would(app):
    chance, decided = random.Random(0), set()
    done, undone = queue.close(app, queue.add(app, "Done", None).id).id, queue.add(app, "Not done", None).id
    failed = {"conditions": Conditions(check="false"), "check_run": CheckRun(0, "failed")}
    passed = [failed, *({"conditions": each} for each in (Conditions(parked=True), Conditions(at=9e9)))]
    passed += [{"conditions": Conditions(after=each)} for each in (undone, "no such note")]
    others = [
        {},
        {"status": "armed"},
        *({"conditions": Conditions(**each)} for each in ({"after": done}, {"check": "true"})),
    ]
    app.choices.set_auto("/", True)
    for _ in range(40):
        session = new_session(app, status="idle")
        fill(
            app,
            session,
            chance.choices(passed, k=chance.randrange(3 * HEAD_NOTES)) + chance.choices(others + passed, k=3),
        )
        decision = decide(facts.read(app, session))
        assert decision == decide(facts.read(app, session, app.notes.open(session.id)))
        decided.add(type(decision).__name__)
    assert decided == {"Send", "Prepare", "NoneType"}


def test_of_many_parked_notes_only_the_first_are_read_and_logged(app):
    session = new_session(app, status="busy")
    notes = fill(app, session, [{"conditions": Conditions(parked=True)}] * 500 + [{}, {}])
    for _ in range(2):
        deliver.deliver_next(app, session.id)
    assert app.notes.queue_head(session.id) == [*notes[:HEAD_NOTES], notes[500]]
    assert [entry.reason for entry in app.log.latest(1000)] == ["parked"] * HEAD_NOTES + ["busy"]


@pytest.mark.parametrize("length", [3, LONG_LIST + 1])
def test_a_page_is_sent_only_the_notes_that_changed(app, length):
    session, messages = new_session(app, status="idle"), SimpleQueue()
    first, second, *rest = fill(app, session, [{"conditions": Conditions(parked=True)}] * length)
    line = SimpleNamespace(shutdown=bool)
    feed = Feed(Source(app), SimpleNamespace(send=lambda text: messages.put(json.loads(text)), close=bool, sock=line))
    app.changes.subscribe(feed.mark)
    feed.mark(None)
    assert len(messages.get(timeout=30)["notes"]) == length

    def sent():
        message = messages.get(timeout=30)
        return message["session"]["state"], message["notes"], message["order"]

    app.sessions.save(changed(session, status="busy"))
    assert sent() == ("busy", [], None)
    edited = queue.edit(app, second.id, text="Edited")
    assert sent() == ("busy", [msgspec.to_builtins(note_views.of(app, edited))], None)
    queue.close(app, first.id)
    # The session's new count may come ahead of a long list.
    assert next(each for each in iter(sent, None) if each != ("busy", [], None)) == (
        "busy",
        [],
        [each.id for each in (second, *rest)],
    )
    feed.close()


def test_the_copies_follow_notes_and_names_but_not_states(app, world, monkeypatch):
    session, writes, rounds = new_session(app, status="idle"), [], SimpleQueue()
    monkeypatch.setattr(exports, "DELAY_SECONDS", 0)
    monkeypatch.setattr(exports, "write", writes.append)
    monkeypatch.setattr(app, "report_fault", lambda _job, fault: rounds.put((fault, len(writes))))
    exports.listen(app)

    queue.add(app, "Here", session.id)
    assert rounds.get(timeout=30) == (None, 1)
    app.sessions.save(changed(session, status="busy"))
    assert rounds.get(timeout=30) == (None, 1)
    app.sessions.save(changed(session, titles={0: "renamed"}))
    assert rounds.get(timeout=30) == (None, 2)
    queue.add(App(), "As a command would", session.id)
    app.changes.publish(session.id)
    assert rounds.get(timeout=30) == (None, 3)


def test_a_failed_hook_call_still_tells_what_it_changed(app):
    heard = []
    app.changes.subscribe(heard.append)
    with pytest.raises(ZeroDivisionError), app.changes.postponed():
        session = new_session(app)
        assert not heard
        raise ZeroDivisionError
    assert heard == [session.id]


def test_everyday_commands_load_no_agent_and_no_server(world):
    for arguments in (["add", "A note"], ["history"]):
        command = [sys.executable, "-X", "importtime", "-m", "thenq", *arguments]
        loaded = subprocess.run(command, env=world.env, capture_output=True, text=True, check=True).stderr.split()
        assert "thenq.store.notes" in loaded
        assert ("thenq.services.views" in loaded) == (arguments == ["history"])
        assert not {"thenq.agents", "flask", "psutil", "subprocess", "logging", "tomlkit"}.intersection(loaded)
    assert not (world.data / "thenq.db-wal").exists()
