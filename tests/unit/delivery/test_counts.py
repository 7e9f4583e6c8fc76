"""The agents' row, a session's run, and where a pool's notes stand among its own."""

import pytest
from msgspec.structs import replace

from harness.sessions import session_with
from thenq.core.attention import needs, runs
from thenq.core.delivery import counts
from thenq.core.delivery.decision import Facts, Held, Send, decide
from thenq.core.notes.conditions import Conditions
from thenq.core.notes.note import Note
from thenq.core.sessions import turns
from thenq.core.sessions.events import Prompted
from thenq.core.sessions.session import Pane, Run

FREE = session_with(status="idle").with_place(pane=Pane("/socket", "%0"))
FULL = FREE.with_queue(agent_row=3)
USERS = Note(id="u", text="go", session="s", created_at=0)
AGENTS = replace(USERS, id="a", author="s")
POOLED = replace(USERS, id="p", session=None, pool="/shop")
CLEAR = replace(USERS, id="c", command=True)


def facts(session, *notes, **options):
    return Facts(session=session, notes=notes, **{"auto": True, "budget": None, **options})


def claimed(session, note):
    return counts.after_claim(session, note, 5, by_auto=False)


@pytest.mark.parametrize(
    ("note", "row"),
    [(AGENTS, 3), (USERS, 0), (CLEAR, 2), (replace(USERS, resumes=1), 2), (replace(AGENTS, retry="It fails."), 2)],
)
def test_what_counts_in_the_row_and_what_ends_it(note, row):
    before = FREE.with_queue(agent_row=2)
    assert claimed(before, note).queue.agent_row == row
    assert counts.after_take_back(claimed(before, note), before, note, same_turn=True) == before


def test_a_full_row_holds_only_agents_notes():
    assert decide(facts(FULL, AGENTS)) == decide(facts(FULL, AGENTS, via="next")) == Held(AGENTS, "budget")
    assert decide(facts(FULL, replace(AGENTS, status="armed"), USERS)) == Send(USERS, "tmux")
    retry = replace(AGENTS, status="armed", retry="It fails.")
    assert decide(facts(FULL, retry)) == Send(retry, "tmux")


def test_own_notes_come_before_the_pools_unless_they_cannot_go():
    def taken(*own, session=FREE, **options):
        return decide(facts(session, *own, pool_notes=[POOLED], **options))

    assert taken(USERS) == Send(USERS, "tmux")
    assert taken(edited := replace(USERS, editing=True)) == Held(edited, "editing")
    parked = replace(USERS, conditions=Conditions(parked=True))
    assert taken(USERS, auto=False) == taken(parked) == taken(AGENTS, session=FULL) == Send(POOLED, "tmux")
    assert taken(replace(USERS, status="unconfirmed")) == Held(POOLED, "unconfirmed")
    assert taken(session=FREE.with_outcome(question="Sure?")) == Held(POOLED, "question")


def test_a_run_ends_when_nothing_more_goes_by_itself():
    running = claimed(FREE, USERS)
    failed = running.with_outcome(pause="error")
    for going_on in (facts(running, USERS), facts(failed, recovers=True)):
        assert runs.as_of_now(going_on, 9) == Run(5)
    for over in (facts(running), facts(running, USERS, auto=False), facts(failed, USERS)):
        assert runs.as_of_now(over, 9) == Run(5, 9)


def test_a_turn_for_a_plan_is_no_news_and_the_users_next_one_is():
    session = claimed(claimed(FREE.with_turn(ended_at=7), replace(USERS, plan="p")), CLEAR)
    assert (needs.need_of(session), session.queue.run) == (None, None)
    assert not turns.apply(session, Prompted("mine", at=8, turn="2"), 8).queue.works_for_plan
    assert needs.need_of(claimed(session, USERS)).kind == "finished"
