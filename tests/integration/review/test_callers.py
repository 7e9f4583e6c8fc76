"""Checkpoints and verdicts for notes that an agent fetches: as its Stop hook's reply, or with /next."""

import math
import time

import pytest
from msgspec.structs import replace

from harness.review import make_checkout
from thenq.core.notes.conditions import Conditions
from thenq.core.sessions.events import Prompted, Stopped
from thenq.core.sessions.session import Support
from thenq.services.delivery import deliver, next_command
from thenq.services.delivery.routes.stop_reply import StopReply
from thenq.services.notes import queue
from thenq.services.review import diffs, verifying
from thenq.services.sessions import tabs, transitions
from thenq.store.catalog import english
from thenq.system.git.checkpoints import record


class Agent:
    """Outside tmux, with Auto on, in a turn that the user has begun."""

    def __init__(self, app, folder):
        self.app, self.folder = app, folder
        tab = replace(tabs.new_tab(app, "claude", "Claude", str(folder)), support=Support(max_continuations=5))
        self.id = app.sessions.save(tab.with_place(hooked=True).with_turn(polled=True)).id
        app.choices.set_auto(str(folder), True)
        self.report(Prompted("by hand", at=time.time()))

    def report(self, event):
        with self.app.database.transaction():
            transitions.record(self.app, self.app.sessions.get(self.id), [event])

    def stop(self, *, continued, called_at=math.inf):
        self.report(Stopped("Done.", continued=continued, at=time.time()))
        return deliver.deliver_next(self.app, self.id, StopReply(lambda: False, called_at))

    def paths(self, note):
        return [each.path for each in diffs.of_note(self.app, self.app.notes.get(note.id), english).files]


@pytest.fixture
def outside(app, world):
    (folder := world.home / "project").mkdir()
    return Agent(app, make_checkout(world, folder))


def test_one_checkpoint_parts_a_note_from_the_one_that_continues_its_turn(app, outside):
    first, second = (queue.add(app, text, outside.id) for text in ("first", "second"))
    (outside.folder / "by-hand").touch()
    assert outside.stop(continued=False).id == first.id
    (outside.folder / "first").touch()
    assert outside.stop(continued=True).id == second.id
    (outside.folder / "second").touch()

    assert outside.paths(first) == ["first"]
    assert [span.is_late for span in app.notes.get(first.id).change.spans] == [False]


def test_a_stop_hook_does_not_wait_for_a_slow_checkpoint(app, outside):
    queue.add(app, "first", outside.id)
    with record.locked(outside.folder):
        assert outside.stop(continued=False, called_at=time.monotonic()).change.gap == "too_slow"


def test_a_stop_hook_gets_no_note_before_the_verdict_on_the_last_one(app, outside):
    queue.add(app, "first", outside.id, conditions=Conditions(verify="true"))
    queue.add(app, "second", outside.id)
    assert outside.stop(continued=False).text == "first"
    assert outside.stop(continued=True) is None


def test_next_gives_a_retry_to_its_own_agent_alone(app, outside):
    first = queue.add(app, "first", outside.id, conditions=Conditions(verify="echo broken; false"))
    assert next_command.take(app, outside.id, anywhere=False).change.spans
    outside.report(Stopped("Done.", at=time.time()))
    with app.database.transaction():
        session = app.sessions.get(outside.id)
        transitions.update(app, session, session.with_turn(phase="over", status="idle", ended_at=time.time()))
    verifying.verify(app, app.notes.get(first.id))

    assert next_command.take(app, "ideabox", anywhere=True) is None
    assert next_command.take(app, outside.id, anywhere=False).wire.endswith("broken\n[exit 1]")
