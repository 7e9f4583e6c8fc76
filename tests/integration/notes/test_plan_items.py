"""A plan's items stay in their plan, whatever is done to them or to their session's tab."""

import pytest
from msgspec.structs import replace

from thenq.core.errors import ThenqError
from thenq.core.ids import PlanId, plan_tab
from thenq.core.notes import lifecycle
from thenq.core.notes.conditions import Conditions
from thenq.services.notes import queue
from thenq.services.sessions import tabs

PLAN = PlanId("p0123abc")


@pytest.fixture
def session(app, world):
    return app.sessions.save(replace(tabs.new_tab(app, "claude", "Claude", str(world.home)), life="ended")).id


def item(app, session, *moves):
    note = replace(queue.add(app, "An item", session), plan=PLAN)
    for move in moves:
        note = lifecycle.moved(note, move, 1)
    return app.notes.save(note).id


def test_the_user_is_pointed_to_the_plan(app, session):
    waiting, finished = item(app, None), item(app, session, "claim", "receive", "finish")
    for refused in (
        lambda: queue.move(app, waiting, None),
        lambda: queue.set_conditions(app, waiting, Conditions(parked=True)),
        lambda: queue.restore(app, finished),
    ):
        with pytest.raises(ThenqError, match=f"plan {PLAN}.*thenq plan retry"):
            refused()
    queue.close(app, waiting, deleted=True)
    assert queue.restore(app, waiting).tab == plan_tab(PLAN)


def test_a_closed_tab_gives_its_items_back(app, session):
    armed, running = item(app, session, "send"), item(app, session, "claim", "receive")
    verifying = item(app, session, "claim", "receive", "verify")
    queue.close_tab(app, session)
    returned = [(note.id, note.status) for note in app.notes.open(plan_tab(PLAN))]
    assert returned == [(armed, "queued"), (running, "cut_short")]
    assert app.notes.get(verifying).session == session
