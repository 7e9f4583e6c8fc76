"""What Send reports while the delivery goes on beside it."""

import threading

from thenq.core.delivery.decision import Send
from thenq.core.notes import lifecycle
from thenq.core.notes.conditions import Conditions
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Pane
from thenq.services.delivery import claims, facts, send
from thenq.services.delivery.routes.tmux import Tmux
from thenq.services.review import hand_overs
from thenq.services.sessions import tabs
from thenq.services.views import note_views


def test_a_forced_note_that_goes_out_is_not_reported_as_held(app, monkeypatch):
    session = app.sessions.save(
        tabs.new_tab(app, "claude", "Claude", "/").with_place(pane=Pane("", "%0")).with_turn(status="idle")
    )
    parked = Note(id="a1", text="Go", session=session.id, created_at=1, position=0, conditions=Conditions(parked=True))
    with app.database.transaction():
        armed = send.mark_armed(app, app.notes.save(parked), {"parked"})

    baseline = hand_overs.baseline(app, app.sessions.get(session.id))

    def hand_over():
        with app.database.transaction():
            claimed = claims.claim(app, facts.stored(app, session.id), Send(armed, "tmux"), Tmux(), baseline).note
            app.notes.save(lifecycle.moved(claimed, "mark_done", 2))

    delivery, holds_of = threading.Thread(target=hand_over), facts.holds_of

    def read_late(*arguments):
        # The note has been read, and its session not yet. The delivery gets its chance here, if it can take it.
        if delivery.ident is None:
            delivery.start()
            delivery.join(0.2)
        return holds_of(*arguments)

    monkeypatch.setattr(facts, "holds_of", read_late)
    assert send.await_outcome(app, armed.id, note_views.of).status == "done"
