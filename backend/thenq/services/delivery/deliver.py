"""Handing a session its next note. Buttons, the CLI and auto all end up here."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from thenq.agents.base import NotDeliveredError
from thenq.core.delivery.decision import Held, Prepare, Send, Situation, decide, held_notes
from thenq.core.holds import LASTING
from thenq.core.ids import SessionId
from thenq.core.notes import lifecycle
from thenq.core.notes.note import Note, Route
from thenq.core.sessions import turns
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import checks, paste, prompt_text, screen_check
from thenq.services.delivery import facts as situation
from thenq.services.notes import queue
from thenq.services.sessions import poll, transitions
from thenq.system.tmux import Glance, NotTypedError, PaneChangedError

# After a route has refused a note, it is left alone for this long.
RETRY_SECONDS = 5
_refusals: dict[str, float] = {}


def next_note(app: App, session_id: SessionId) -> None:
    """Send it if it may go, and else log why not. Only one thread at a time may call this for a session."""
    session = app.sessions.get(session_id)
    facts = situation.of(app, session.with_queue(obstacle=None))
    plan, obstacle, glance = decide(facts), None, None
    if isinstance(plan, Prepare) and plan.step == "check":
        checks.start(app, session, plan.note)
    if (route := _route_of(plan)) is not None and plan is not None:
        session = poll.refresh(app, session)
        if time.monotonic() - _refusals.get(session_id, float("-inf")) < RETRY_SECONDS:
            obstacle = "no_route"
        elif route == "tmux":
            obstacle, glance = screen_check.clearance(app, session, prompt_text.outline(app, session, plan.note))
    elif session.queue.obstacle is None and not _unlogged(app, facts):
        return
    with app.database.transaction():
        stored = app.sessions.get(session_id)
        if route is None or stored != session:
            # Nothing was looked at, or too long ago. Whatever changed the session brings us back here.
            _hold(app, stored.with_queue(obstacle=None))
            return
        session = _hold(app, session.with_queue(obstacle=obstacle))
        decision = decide(situation.of(app, session))
        if decision is None or _route_of(decision) != route:
            return
        unclaimed = decision.note if isinstance(decision, Send) else _clear_before(app, session, decision.note)
        note = claim(app, session, Send(unclaimed, route))
    try:
        _hand_over(app, session, note, glance)
    except (NotDeliveredError, NotTypedError) as error:
        if not isinstance(error, PaneChangedError):
            _refusals[session_id] = time.monotonic()
        _take_back(app, session, unclaimed)


def at_stop(app: App, session: Session, caller_left: Callable[[], bool]) -> object | None:
    """The Stop hook's answer for an agent outside tmux: its next note, if that may go as this turn ends."""
    if (session.place.pane is not None and not session.place.detached) or session.turn.closing is None:
        return None
    with app.database.transaction():
        session = app.sessions.get(session.id)
        ended = turns.finish_turn(session, time.time()).with_turn(status="idle").with_queue(obstacle=None)
        decision = decide(situation.of(app, ended, at_stop=True))
        if not isinstance(decision, Send) or session.turn.closing is None or caller_left():
            return None
        transitions.settle_notes(app, session, ended)
        note = claim(app, session, decision)
    return app.agents.of(session).stop_reply(note.wire or "")


def claim(app: App, session: Session, send: Send) -> Note:
    """Inside a transaction, which commits before the first byte goes out: from then on the note is `unconfirmed`."""
    now, note = time.time(), send.note
    wire, attached = prompt_text.on_the_wire(app, session, note, send.route)
    waivers = {note_id: holds for note_id, holds in session.queue.overrides.items() if note_id != note.id}
    by_auto = note.status == "queued" and send.route != "next"
    app.sessions.save(session.with_queue(overrides=waivers, auto_used=session.queue.auto_used + by_auto))
    app.log.add(now, note, "sent", send.route)
    by_hand = send.route == "tmux" and not app.settings.auto_enter
    claimed = replace(lifecycle.moved(note, "claim", now), route=send.route, wire=wire, attached=attached)
    return app.notes.save(replace(claimed, by_hand=by_hand))


def forget(session: Session) -> None:
    _refusals.pop(session.id, None)


def _route_of(decision: Send | Prepare | Held | None) -> Route | None:
    """The way by which it has something handed over."""
    if isinstance(decision, Prepare):
        return "tmux" if decision.step == "clear" else None
    return decision.route if isinstance(decision, Send) else None


def _clear_before(app: App, session: Session, note: Note) -> Note:
    """The clear goes as a note of its own, so that it has a receipt and is never typed twice."""
    app.notes.save(replace(note, cleared=session.conversation.id or ""))
    clear = queue.add(app, session.support.clear_command or "", session.id, command=True)
    return lifecycle.moved(replace(clear, position=note.position - 0.5), "send", time.time())


def _unlogged(app: App, facts: Situation) -> list[Held]:
    """An agent that thenq is starting has no route for a moment, which is no news."""
    news = (held for held in held_notes(facts) if not (facts.session.starting and held.hold == "no_route"))
    return [held for held in news if not app.log.has_hold(held.note, held.hold)]


def _hold(app: App, session: Session) -> Session:
    session = transitions.record(app, session, [])
    for held in _unlogged(app, situation.of(app, session)):
        app.log.add(time.time(), held.note, "held", held.hold)
    return session


def _hand_over(app: App, session: Session, note: Note, glance: Glance | None) -> None:
    if note.route == "tmux":
        assert glance is not None
        paste.type_note(app, session, note, glance)
    else:
        app.agents.of(session).post(session, note.wire or "", steer=session.working)


def _take_back(app: App, before: Session, unclaimed: Note) -> None:
    """Undoes `claim`. The overrides come back too, but for those that a turn has made lapse meanwhile."""
    with app.database.transaction():
        now, stored = time.time(), app.notes.get(unclaimed.id)
        if (stored.status, stored.attempts, stored.session) == ("unconfirmed", unclaimed.attempts + 1, before.id):
            session = app.sessions.get(unclaimed.tab)
            same_turn = (session.turn.is_open, session.turn.ended_at) == (before.turn.is_open, before.turn.ended_at)
            if waived := [
                hold for hold in before.queue.overrides.get(unclaimed.id, []) if same_turn or hold in LASTING
            ]:
                session = session.with_queue(overrides={**session.queue.overrides, unclaimed.id: waived})
            app.sessions.save(
                session.with_queue(auto_used=max(session.queue.auto_used - (unclaimed.status == "queued"), 0))
            )
            app.log.add(now, app.notes.save(lifecycle.taken_back(stored, unclaimed, now)), "not_sent")
            # The session may have ended meanwhile, which calls a Send back.
            transitions.settle_notes(app, session, session)
