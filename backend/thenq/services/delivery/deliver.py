"""The one way by which text reaches an agent: gather facts, decide, claim, hand over, await the receipt."""

from msgspec.structs import replace

from thenq.core.delivery.decision import Facts, Prepare, Send, decide
from thenq.core.ids import SessionId
from thenq.core.notes.note import Note
from thenq.services.app import App
from thenq.services.delivery import checks, claims, facts
from thenq.services.delivery.routes.inbox import Inbox
from thenq.services.delivery.routes.route import CallerRoute, Route
from thenq.services.delivery.routes.tmux import Tmux
from thenq.services.sessions import poll


def deliver_next(app: App, session_id: SessionId, caller: CallerRoute | None = None) -> Note | None:
    """Hands the session's next note over if it may go, and returns it.

    A `caller`, the Stop hook or `/next`, waits to be given the note itself. It needs a transaction around this call,
    and gets the text after the commit. Without a caller, only the session's `DeliveryWorker` thread may call this.
    """
    known, route = _gather(app, session_id, caller)
    decision = decide(known)
    if isinstance(decision, Prepare) and caller is None:
        checks.start(app, known.session, decision.note)
    if not isinstance(decision, Send):
        claims.record_holds(app, known)
        return None
    assert route is not None and route.name == decision.route
    if (claim := claims.claim(app, known, decision, route)) is None:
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
