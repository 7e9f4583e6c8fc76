"""The one way by which text reaches an agent: checkpoint, gather facts, decide, claim, hand over, await the receipt."""

import contextlib
import math

from msgspec.structs import replace

from thenq.core.delivery.decision import Facts, Prepare, Send, decide
from thenq.core.ids import SessionId
from thenq.core.notes.note import Note
from thenq.services.app import App
from thenq.services.delivery import checks, claims, facts
from thenq.services.delivery.routes.inbox import Inbox
from thenq.services.delivery.routes.route import CallerRoute, Route
from thenq.services.delivery.routes.tmux import Tmux
from thenq.services.review import hand_overs
from thenq.services.review.hand_overs import Baseline
from thenq.services.sessions import poll


def deliver_next(app: App, session_id: SessionId, caller: CallerRoute | None = None) -> Note | None:
    """Hands the session's next note over if it may go, and returns it.

    A `caller`, the Stop hook or `/next`, waits to be given the note itself, and gets it after the commit. Without a
    caller, only the session's `DeliveryWorker` thread may call this.
    """
    baseline = _baseline(app, session_id, caller)
    with app.database.transaction() if caller else contextlib.nullcontext():
        return _deliver(app, session_id, caller, baseline)


def take_up_after_kill(app: App, session_id: SessionId) -> None:
    """Finishes a hand-over that was decided and claimed. In a plan, nobody is there to press its Enter."""
    session = app.sessions.get(session_id)
    for note in facts.left_by_kill(app, session):
        if note.route == "tmux" and not (note.by_hand or note.in_box):
            Tmux().take_up(app, session, note)


def _deliver(app: App, session_id: SessionId, caller: CallerRoute | None, baseline: Baseline | None) -> Note | None:
    known, route = _gather(app, session_id, caller)
    decision = decide(known)
    if isinstance(decision, Prepare) and caller is None:
        checks.start(app, known.session, decision.note)
    if not isinstance(decision, Send):
        claims.record_holds(app, known)
        return None
    if baseline is None:
        # The way has just cleared. A caller's transaction is open, and git must not run in it.
        return None if caller else _deliver(app, session_id, None, hand_overs.baseline(app, known.session))
    assert route is not None and route.name == decision.route
    if (claim := claims.claim(app, known, decision, route, baseline)) is None:
        # The facts have changed since they were read. The worker tries again.
        return None
    match route.hand_over(app, claim.session, claim.note):
        case "handed_over":
            route.await_receipt(app, claim.session, claim.note)
        case "unknown":
            # It stays unconfirmed until a receipt comes, or the user resends it.
            pass
        case "not_sent":
            claims.take_back(app, claim)
            return None
    return claim.note


def _baseline(app: App, session_id: SessionId, caller: CallerRoute | None) -> Baseline | None:
    """A checkpoint takes time, so it comes before the look at the screen, and only if a note is likely to go."""
    known = caller.read_facts(app, session_id) if caller else facts.read(app, app.sessions.get(session_id))
    if not isinstance(decide(known), Send):
        return None
    return hand_overs.baseline(app, known.session, caller.patience if caller else math.inf)


def _gather(app: App, session_id: SessionId, caller: CallerRoute | None) -> tuple[Facts, Route | None]:
    """Polling the agent and reading its screen are slow, so they are done only if the stored facts let a note go."""
    known = caller.read_facts(app, session_id) if caller else facts.stored(app, session_id)
    if caller is None and isinstance(decide(known), Send):
        poll.refresh(app, app.sessions.get(session_id))
        known = facts.stored(app, session_id)
    if not isinstance(send := decide(known), Send):
        return known, None
    route = caller or (Tmux() if send.route == "tmux" else Inbox())
    obstacle = route.obstacle(app, known.session, send.note)
    return replace(known, session=known.session.with_queue(obstacle=obstacle)), route
