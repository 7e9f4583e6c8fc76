"""What happens between a claim and its outcome, in the worst order."""

import threading

import pytest
from msgspec.structs import replace

from harness.waiting import wait_for
from thenq.core.notes.conditions import Conditions
from thenq.core.sessions.events import Exited
from thenq.core.sessions.session import Pane, Support
from thenq.services.app import App
from thenq.services.delivery import deliver, paste, screen_check, send
from thenq.services.delivery.routes.stop_reply import StopReply
from thenq.services.delivery.worker import DeliveryWorker
from thenq.services.notes import queue
from thenq.services.sessions import poll, tabs, transitions
from thenq.system import tmux


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(poll, "refresh", lambda app, session: session)
    monkeypatch.setattr(screen_check, "before_typing", lambda *_: (None, tmux.Glance()))
    return App()


@pytest.fixture
def note(app, tmp_path):
    tab = tabs.new_tab(app, "claude", "Claude", str(tmp_path)).with_place(pane=Pane("", "%0")).with_turn(status="idle")
    return send.arm(app, queue.add(app, "go", app.sessions.save(tab).id).id)


def refused_after(app, note, monkeypatch, meanwhile):
    def type_note(*_):
        meanwhile()
        raise tmux.PaneChangedError("The pane has changed.")

    monkeypatch.setattr(paste, "type_note", type_note)
    deliver.deliver_next(app, note.tab)
    return app.notes.get(note.id)


def test_taking_back_keeps_what_the_user_changed_meanwhile(app, note, monkeypatch):
    other = queue.add(app, "other", note.tab)

    def meanwhile():
        queue.edit(app, note.id, starred=True)
        queue.reorder(app, note.id, 2)

    back = refused_after(app, note, monkeypatch, meanwhile)
    assert (back.status, back.attempts, back.starred) == ("armed", 0, True)
    assert [each.id for each in app.notes.open(note.tab)] == [other.id, note.id]


def test_taking_back_brings_no_deleted_note_back(app, note, monkeypatch):
    assert refused_after(app, note, monkeypatch, lambda: queue.close(app, note.id, deleted=True)).status == "deleted"


def test_taking_back_arms_no_note_of_a_session_that_has_ended(app, note, monkeypatch):
    def meanwhile():
        with app.database.transaction():
            transitions.record(app, app.sessions.get(note.tab), [Exited(at=0)])

    assert refused_after(app, note, monkeypatch, meanwhile).status == "queued"


@pytest.mark.parametrize(
    "change",
    [
        lambda app, note: app.choices.set_paused(True),
        lambda app, note: queue.disarm(app, note.id),
        lambda app, note: queue.edit(app, note.id, text="other words"),
        lambda app, note: app.sessions.save(app.sessions.get(note.tab).with_turn(status="waiting")),
    ],
)
def test_nothing_is_claimed_if_the_facts_change_during_the_screen_check(app, note, monkeypatch, change):
    monkeypatch.setattr(screen_check, "before_typing", lambda *_: (change(app, note), (None, tmux.Glance()))[1])
    monkeypatch.setattr(paste, "type_note", lambda *_: pytest.fail("It was typed."))
    assert deliver.deliver_next(app, note.tab) is None
    assert app.notes.get(note.id).attempts == 0


def test_a_paste_whose_fate_is_not_known_is_not_taken_back(app, note, monkeypatch):
    monkeypatch.setattr(paste, "type_note", lambda *_: False)
    deliver.deliver_next(app, note.tab)
    assert deliver.deliver_next(app, note.tab) is None
    assert (app.notes.get(note.id).status, app.notes.get(note.id).attempts) == ("unconfirmed", 1)


def test_a_refusal_rests_the_route_in_its_own_app_alone(app, note, monkeypatch):
    typed = []

    def refuse(*_):
        typed.append(note.id)
        raise tmux.NotTypedError("No server.")

    monkeypatch.setattr(paste, "type_note", refuse)
    for _ in range(2):
        deliver.deliver_next(app, note.tab)
    assert len(typed) == 1 and app.sessions.get(note.tab).queue.obstacle == "no_route"
    deliver.deliver_next(App(), note.tab)
    assert len(typed) == 2


@pytest.mark.parametrize("first_finding", [None, "draft"])
def test_the_worker_tries_again_after_a_change_that_nobody_publishes(app, tmp_path, monkeypatch, first_finding):
    folder, findings, typed = tmp_path / "project", [first_finding], []
    tab = tabs.new_tab(app, "claude", "Claude", str(folder)).with_place(pane=Pane("", "%0")).with_turn(status="idle")
    send.arm(app, queue.add(app, "go", app.sessions.save(tab).id).id, force=True)

    def check_while_the_folder_comes_back(*_):
        folder.mkdir(exist_ok=True)
        return findings.pop() if findings else None, tmux.Glance()

    monkeypatch.setattr(screen_check, "before_typing", check_while_the_folder_comes_back)
    monkeypatch.setattr(paste, "type_note", lambda app, session, note, glance: typed.append(note.text))
    worker = DeliveryWorker(app)
    worker.start()
    app.changes.publish(tab.id)
    try:
        wait_for(lambda: typed)
    finally:
        app.stopping.set()
        worker.stop()
    assert typed == ["go"]


def test_a_stop_hook_starts_no_check(app, tmp_path):
    """The turn may yet go on, and the worker could start a second run beside it."""
    tab = replace(tabs.new_tab(app, "claude", "Claude", str(tmp_path)), support=Support(max_continuations=5))
    app.sessions.save(tab.with_place(hooked=True).with_turn(phase="stopping", closing="Done.", heard_at=1))
    send.arm(app, queue.add(app, "go", tab.id, conditions=Conditions(check="true")).id)
    assert deliver.deliver_next(app, tab.id, StopReply(lambda: False, 0)) is None
    assert app.runtimes.of(tab.id).check is None


def test_a_note_goes_when_a_polled_hold_is_over_though_nothing_is_published(app, note, monkeypatch, tmp_path):
    typed = threading.Event()
    monkeypatch.setattr(paste, "type_note", lambda *_: typed.set())
    app.sessions.save(replace(app.sessions.get(note.tab), cwd=str(tmp_path / "away")))
    worker = DeliveryWorker(app)
    worker.start()
    app.changes.publish(note.tab)
    wait_for(lambda: app.log.has_hold(note, "no_folder"), "the hold")
    (tmp_path / "away").mkdir()
    assert typed.wait(30)
    app.stopping.set()
    worker.stop()
