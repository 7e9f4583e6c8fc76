"""The user's Send: arm a note, and wait to see what becomes of it."""

import threading
import time
from collections.abc import Callable, Set
from typing import TypeVar

from msgspec.structs import replace

from thenq.core import holds
from thenq.core.delivery import decision
from thenq.core.errors import ThenqError
from thenq.core.holds import Hold
from thenq.core.ids import NoteId, SessionId, is_session_tab
from thenq.core.machines import machine_of
from thenq.core.notes import lifecycle
from thenq.core.notes.attempt import RECEIPT_SECONDS
from thenq.core.notes.note import WAITING, Note
from thenq.core.sessions.session import Sender, Session
from thenq.services.app import App
from thenq.services.delivery import facts
from thenq.services.sessions import naming, poll

T = TypeVar("T")
SETTLE_SECONDS = 2.5


def arm(
    app: App,
    note_id: NoteId,
    *,
    force: bool = False,
    now: bool = False,
    only: Hold | None = None,
    again: bool = False,
    overrides: bool = True,
    by: Sender | None = None,
) -> Note:
    """A note that has gone out is left as it is, unless `again`. Only `by` the user does it pass the agents' cap."""
    note = app.notes.get(note_id)
    if is_session_tab(note.tab):
        # An override covers the holds that are there now, so they must be current.
        poll.refresh(app, app.sessions.get(note.tab))
    with app.database.transaction():
        note = app.notes.get(note_id)
        if note.status == "deleted":
            raise ThenqError("The note {id} is deleted. Restore it first.", id=note.id)
        if note.status not in WAITING and not (again and note.attempts):
            return note
        if note.plan is not None and note.session is None:
            raise ThenqError(
                "The note {id} is an item of the plan {plan}, which gives it to an agent. Wait for its turn, or "
                "go on with the plan.",
                id=note.id,
                plan=note.plan,
            )
        if note.plan is not None and note.status == "done":
            raise ThenqError("Its agent has gone on to other work. To start it anew: thenq plan retry {id}", id=note.id)
        if note.pool is not None and note.session is None:
            return _release_to_pool(app, note, by)
        if note.session is None:
            raise ThenqError("Nothing runs from the ideabox. Move the note to a session first.")
        if machine_of(note.session):
            return _arm_kept(app, note, by)
        return mark_armed(app, note, holds.overridable(force=force, now=now, only=only) if overrides else set(), by)


def mark_armed(app: App, note: Note, may_override: Set[Hold] = frozenset(), by: Sender | None = None) -> Note:
    """Inside a transaction. Overrides from an earlier Send that was called off do not come back."""
    session = app.sessions.get(note.tab)
    earlier = session.queue.overrides.get(note.id, []) if note.status == "armed" else []
    senders = _senders(app, session, note, by)
    # A check that has failed gets another run.
    check_run = None if decision.check_state(session, note) == "failed" else note.check_run
    move: lifecycle.Move = "send" if note.status in WAITING else "resend"
    note = app.notes.save(lifecycle.moved(replace(note, check_run=check_run), move, time.time()))
    overridden = sorted({*earlier, *(decision.holds_of(facts.read(app, session), note) & may_override)})
    armed = session.with_queue(senders=senders)
    if overridden != session.queue.overrides.get(note.id, []):
        armed = armed.with_queue(overrides={**session.queue.overrides, note.id: overridden})
    if armed != session:
        app.sessions.save(armed)
    return note


def await_outcome(app: App, note_id: NoteId, view: Callable[[App, Note], T]) -> T:
    """The note, once it has a receipt, or has none in time, or is held by something that will not pass by itself."""
    changed, began = threading.Event(), time.monotonic()
    with app.changes.subscribed(lambda _tab: changed.set()):
        while True:
            changed.clear()
            # A claim uses up the overrides: a note read before it would seem held by the session as it is after.
            with app.database.held_still():
                note = app.notes.get(note_id)
                if _is_outcome_known(app, note, time.monotonic() - began):
                    return view(app, note)
            changed.wait(0.1)


def next_of_only_session(app: App, of_remotes: list[tuple[NoteId, SessionId, str]]) -> NoteId:
    """`of_remotes` are the next notes of their sessions, each as its id, its session and its summary."""
    here = [note for session in app.sessions.live() if (note := decision.next_note(facts.read(app, session)))]
    candidates = [*((note.id, note.tab, note.summary) for note in here), *of_remotes]
    if len(candidates) == 1:
        return candidates[0][0]
    if not candidates:
        raise ThenqError("No session has a note waiting. Add one first.")
    listing = "".join(f"\n  {note}  {naming.tab_label(app, tab)}  {summary}" for note, tab, summary in candidates)
    raise ThenqError("Several sessions have a next note. Name one of:{listing}", listing=listing)


def _senders(app: App, session: Session, note: Note, by: Sender | None) -> dict[NoteId, Sender]:
    """Call it before the note is armed. The user's Send stands, whoever repeats it."""
    armed = {each.id for each in app.notes.with_status(session.id, "armed")} if session.queue.senders else set()
    senders = {each: sender for each, sender in session.queue.senders.items() if each in armed}
    return senders if by is None or senders.get(note.id) == "user" else senders | {note.id: by}


def _arm_kept(app: App, note: Note, by: Sender | None) -> Note:
    """Its remote decides when it goes. The user has seen no hold there, so this Send overrides none."""
    if note.status == "armed" and (note.in_transfer or by == "agent"):
        return note
    return app.notes.save(lifecycle.moved(replace(note, sent_by=by), "send", time.time()))


def _release_to_pool(app: App, note: Note, by: Sender | None) -> Note:
    """It goes to the first free member anyway, so all that Send can do is to end its parking."""
    if note.status not in WAITING:
        raise ThenqError("The note {id} may have gone out already. Move it to a session to send it again.", id=note.id)
    if not note.conditions.parked or (by == "agent" and note.author is None):
        return note
    return app.notes.save(replace(note, conditions=replace(note.conditions, parked=False)))


def _is_outcome_known(app: App, note: Note, waited: float) -> bool:
    if machine_of(note.tab):
        return True
    if note.status == "queued" and note.pool is not None:
        return waited > (SETTLE_SECONDS if note.session is None else RECEIPT_SECONDS)
    if note.status == "unconfirmed":
        return note.in_box or time.time() - (note.sent_at or 0) > RECEIPT_SECONDS
    return note.status != "armed" or waited > _seconds_to_wait(app, note)


def _seconds_to_wait(app: App, note: Note) -> float:
    """How long an armed note is waited for. Start-up, Stop hooks and the pause after a draft are soon over."""
    hold, session = facts.holds_of(app, note)[0], app.sessions.get(note.tab)
    # A clear of ours is a note too, and the agent is busy with it for a moment.
    if hold is None or hold == "clearing" or (note.cleared is not None and hold in ("unconfirmed", "busy")):
        return RECEIPT_SECONDS
    if hold == "check" and not session.working and decision.check_state(session, note) != "failed":
        return SETTLE_SECONDS
    passing = hold in ("unknown_screen", "draft") or (hold == "busy" and session.turn.phase != "open")
    # A hold that an earlier screen check has found may be gone at the next one.
    return SETTLE_SECONDS if passing else 0.6 if hold == session.queue.obstacle else 0
