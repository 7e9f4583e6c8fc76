"""What a tab keeps when its process names a conversation or moves, and when its runtime is dropped."""

import pytest

from thenq.core.sessions.session import Pane, Process
from thenq.services.app import App
from thenq.services.sessions import tabs


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    made = App()
    yield made
    made.database.close()


@pytest.fixture
def watched(app, tmp_path):
    tab = tabs.blank_tab(app, app.agents.named("codex"), str(tmp_path))
    return tab.with_place(pane=Pane("", "%0"), process=Process(1, "gone"))


def follow(app, session, conversation, *, resumed=False):
    with app.database.transaction():
        return tabs.follow(app, app.sessions.save(session), conversation, resumed=resumed)


@pytest.mark.parametrize("phase", ["over", "open", "stopping"])
def test_naming_the_first_conversation_leaves_the_turn_as_it_is(app, watched, phase):
    session = watched.with_turn(phase=phase, reported=True, closing="Done.")
    assert follow(app, session, "first").turn == session.turn


def test_a_turn_seen_before_a_clear_was_named_is_the_new_conversations_first(app, watched):
    session = watched.with_conversation(id="first").with_turn(phase="stopping", closing="Done.")
    entered = follow(app, session, "second")
    assert (entered.turn.phase, entered.turn.closing, entered.conversation.blank) == ("open", None, False)


def test_a_resume_moves_the_process_and_all_its_place_to_another_tab(app, watched):
    session = watched.with_conversation(id="first").with_place(detached=True).with_outcome(question="Go on?")
    moved = follow(app, session, "older", resumed=True)
    assert (moved.place, moved.conversation.id, moved.outcome.question) == (session.place, "older", None)
    assert app.sessions.get(session.id).ended


def test_a_dropped_runtime_is_listed_and_handed_out_for_as_long_as_it_is_in_use(app):
    runtime = app.runtimes.of("s")
    app.runtimes.drop("s")
    assert app.runtimes.all() == {"s": runtime}
    assert app.runtimes.of("s") is runtime
    app.runtimes.drop("s")
    del runtime
    assert app.runtimes.all() == {}
