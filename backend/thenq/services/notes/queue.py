"""Adding, changing and closing notes. None of this needs the backend."""

import time
from typing import NoReturn

from msgspec.structs import replace

from thenq.core.errors import ThenqError
from thenq.core.ids import IDEABOX, NoteId, SessionId, is_session_tab, is_shared_tab, new_note_id
from thenq.core.machines import machine_of
from thenq.core.notes import lifecycle
from thenq.core.notes.conditions import Conditions
from thenq.core.notes.note import CLOSED, IN_FLIGHT, WAITING, Note, Status, checked_text
from thenq.core.review import spans
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.notes import remote_rules
from thenq.store.log import Happening
from thenq.system import files


def add(
    app: App,
    text: str,
    session: SessionId | None,
    *,
    project: str | None = None,
    command: bool = False,
    note_id: NoteId | None = None,
    answers: str | None = None,
    conditions: Conditions | None = None,
    pool: str | None = None,
    author: SessionId | None = None,
) -> Note:
    """With a `note_id`, the call can be repeated: it adds the note once. `pool` is from `pools.root_of`."""
    text = checked_text(text)
    if pool is not None and session is not None:
        raise ThenqError("A note goes either to a session or to a pool. Choose one.")
    with app.database.transaction():
        _require_destination(app, session)
        remote_rules.require_machine(app, pool)
        if note_id is not None and (known := app.notes.find(note_id)):
            return known
        while note_id is None or app.notes.find(note_id):
            note_id = new_note_id(for_remote=bool(machine_of(session or pool)))
        note = Note(id=note_id, text=text, session=session, created_at=time.time(), pool=pool, author=author)
        note = replace(note, position=app.notes.end_of(note.tab))
        note = replace(note, project=project and checked_text(project)[:200], command=command, answers=answers)
        return _save_as(app, note if conditions is None else _with_conditions(app, note, conditions), "added")


def refuse_send(*, pooled: bool) -> NoReturn:
    """For a note that is to be added and sent in one step, and has no session."""
    raise ThenqError(
        "A pool's note goes by itself, to the first free session. To send a note, name a session. Nothing was added."
        if pooled
        else "Nothing runs from the ideabox. To send a note, name a session. Nothing was added."
    )


def edit(
    app: App, note_id: NoteId, *, text: str | None = None, starred: bool | None = None, author: SessionId | None = None
) -> Note:
    """A session that replaces the text becomes its `author`."""
    with app.database.transaction():
        note = app.notes.get(note_id)
        if text is not None:
            _require_changeable(app, note)
            note = replace(note, text=checked_text(text), editing=False, edit_left=False, retry=None)
            note = replace(note, author=author or note.author)
        return app.notes.save(note if starred is None else replace(note, starred=starred))


def set_conditions(app: App, note_id: NoteId, conditions: Conditions) -> Note:
    """A Send was given for the old ones, so the note is disarmed."""
    with app.database.transaction():
        note = _require(_outside_plans(app.notes.get(note_id)), *WAITING)
        if conditions == note.conditions:
            return note
        if note.attempts:
            raise ThenqError(
                "The note {id} has gone out before, so it cannot be given conditions. Add a new note.", id=note.id
            )
        return app.notes.save(_with_conditions(app, _disarmed(note), conditions))


def move(app: App, note_id: NoteId, session: SessionId | None) -> Note:
    """To the end of another tab. Send was meant for the old one, so the note is disarmed."""
    with app.database.transaction():
        note = _require_changeable(app, _outside_plans(app.notes.get(note_id)))
        _require_destination(app, session)
        if machine_of(session) != machine_of(note.tab):
            remote_rules.require_free_to_leave(app, note)
        return note if (session or IDEABOX) == note.tab else _rehome(app, note, session)


def reorder(app: App, note_id: NoteId, position: int) -> Note:
    """`position` counts from 1 among the tab's open notes. Past the end means last."""
    if position < 1:
        raise ThenqError("Positions count from 1. Give 1 or more.")
    with app.database.transaction():
        note = _require(app.notes.get(note_id), *WAITING, *IN_FLIGHT, "cut_short")
        notes = app.notes.open(note.tab)
        slots = [each.position for each in notes]
        notes.remove(note)
        notes.insert(min(position - 1, len(notes)), note)
        if len(set(slots)) < len(slots):
            slots = [float(index) for index in range(1, len(notes) + 1)]
        for each, slot in zip(notes, slots, strict=True):
            if each.position != slot:
                app.notes.save(replace(each, position=slot))
        return app.notes.get(note_id)


def step(app: App, note_id: NoteId, steps: int) -> Note:
    """Past that many waiting notes. Unlike positions, steps add up when keys come faster than the page's updates."""
    with app.database.transaction():
        note = _require(app.notes.get(note_id), *WAITING)
        notes = app.notes.open(note.tab)
        places = [place for place, each in enumerate(notes, 1) if each.shown_status in WAITING]
        index = places.index(notes.index(note) + 1) + steps
        return reorder(app, note_id, places[min(max(index, 0), len(places) - 1)])


def close(app: App, note_id: NoteId, *, deleted: bool = False) -> Note:
    """The user's own Mark done, or Delete."""
    with app.database.transaction():
        note = app.notes.get(note_id)
        if note.status != ("deleted" if deleted else "done"):
            move: lifecycle.Move = "delete" if deleted else "mark_done"
            note = lifecycle.moved(_with_checkpoint_due(app, note), move, time.time())
            note = _save_as(app, note, "deleted" if deleted else "marked_done")
        if deleted or note.verification is None or not note.has_open_failure:
            return note
        return save_result(app, replace(note, verification=replace(note.verification, accepted=True)))


def save_result(app: App, note: Note) -> Note:
    """Inside a transaction, for a change to a note that may be closed. Its session's results then count as new."""
    if (session := app.sessions.find(note.tab)) is not None:
        app.sessions.save(session.with_queue(reviewed_at=time.time()))
    return app.notes.save(note)


def restore(app: App, note_id: NoteId, author: SessionId | None = None) -> Note:
    """Back to its old place. One that ran to its end stays done, and a parked copy of it, by `author`, is returned."""
    with app.database.transaction():
        note = _require(app.notes.get(note_id), *CLOSED)
        if note.attempts:
            _outside_plans(note)
        if note.status == "done" and lifecycle.has_finished(note):
            parked = Conditions(parked=True, verify=note.conditions.verify)
            return add(
                app,
                note.text,
                note.session,
                project=note.project,
                command=note.command,
                conditions=parked,
                author=author or note.author,
            )
        return _save_as(app, lifecycle.moved(_without_missed_time(note), "restore", time.time()), "restored")


def disarm(app: App, note_id: NoteId) -> Note:
    with app.database.transaction():
        note = _require(app.notes.get(note_id), *WAITING)
        return app.notes.save(_disarmed(note))


def move_all(app: App, source: SessionId, destination: SessionId | None) -> None:
    """The waiting notes, and from a session that has ended also those that it left unfinished.

    One that awaits its verdict stays for that. Where its folder is gone, the last failure is the verdict.
    A plan's item goes back into its plan.
    """
    with app.database.transaction():
        session = app.sessions.get(source)
        for note in app.notes.open(source) if session.ended else app.notes.with_status(source, *WAITING):
            if note.status == "running":
                app.notes.save(lifecycle.cut(note, "exited", time.time()))
            if note.status == "armed" and note.retry is not None and files.is_gone(session.cwd):
                app.notes.save(_disarmed(note))
            elif note.status == "verifying" or (note.retry is not None and not session.ended):
                continue
            elif note.plan is None:
                move(app, note.id, destination)
            else:
                _rehome(app, app.notes.get(note.id), None)


def close_tab(app: App, session_id: SessionId) -> None:
    """Its open notes go to the ideabox. One that had gone out stays as it was: closing is not succeeding."""
    with app.database.transaction():
        session = app.sessions.get(session_id)
        if session.report is not None:
            app.sessions.save(replace(session, life="ended"))
        elif not session.ended:
            raise ThenqError("The agent is still running, so its tab stays open. Quit the agent first.")
        else:
            app.sessions.save(session.with_exit(kind="quit", start_failure=None))
        for note in app.notes.unread(session_id):
            app.notes.save(replace(note, unread=False))
        move_all(app, session_id, None)


def require_takes_notes(app: App, session_id: SessionId) -> Session:
    """The session, if it can be given notes."""
    session = app.sessions.get(session_id)
    if session.report is not None:
        raise ThenqError("This row is a script's report, which takes no notes. Choose an agent's session.")
    return session


def _require_destination(app: App, session: SessionId | None) -> None:
    """Whether a remote's session takes notes is for that machine to say."""
    if session is not None and (is_shared_tab(session) or not machine_of(session)):
        require_takes_notes(app, session)
    remote_rules.require_machine(app, session)


def release(app: App, note: Note) -> Note:
    """A kept note whose remote has refused it, or is removed, goes to the ideabox."""
    return _rehome(app, replace(note, in_transfer=False, conditions=replace(note.conditions, after=None)), None)


def _rehome(app: App, note: Note, session: SessionId | None) -> Note:
    # No receipt from the new session may settle what went to the old one.
    note = replace(_without_missed_time(_disarmed(note)), check_run=None, cleared=None, wire=None, in_box=False)
    note = replace(note, session=session, pool=None, retry=None)
    return _save_as(app, replace(note, position=app.notes.end_of(note.tab)), "moved")


def _save_as(app: App, note: Note, happening: Happening) -> Note:
    app.log.add(time.time(), note, happening)
    return app.notes.save(note)


def _outside_plans(note: Note) -> Note:
    """A plan decides where its items run, and after what."""
    if note.plan is not None:
        raise ThenqError(
            "The note {id} is an item of the plan {plan}, which decides where and when it runs. If it has "
            "failed, `thenq plan retry {id}` runs it again.",
            id=note.id,
            plan=note.plan,
        )
    return note


def _with_conditions(app: App, note: Note, conditions: Conditions) -> Note:
    if note.tab == IDEABOX and conditions.at not in (None, note.conditions.at):
        raise ThenqError("Nothing runs from the ideabox, so a note there cannot have a time. Give it a session.")
    awaited, machine = conditions.after, machine_of(note.tab)
    if awaited is not None and (other := app.notes.find(awaited)) and machine_of(other.tab) != machine:
        raise ThenqError("A note can wait only for one on the same machine. Choose another note to wait for.")
    # A remote checks those that it has.
    while awaited is not None and (machine is None or app.notes.find(awaited) or awaited == note.id):
        if awaited == note.id:
            raise ThenqError(
                "That would make a cycle: the note would wait for itself. Choose another note to wait for."
            )
        awaited = app.notes.get(awaited).conditions.after
    is_newly_fresh = conditions.fresh and not note.conditions.fresh
    if is_newly_fresh and is_session_tab(note.tab) and not app.sessions.get(note.tab).can_clear:
        raise ThenqError(
            "thenq cannot clear this conversation. A fresh context needs tmux, and an agent whose clear "
            "thenq can confirm. Leave that condition out."
        )
    return replace(note, conditions=conditions, check_run=None, cleared=None)


def _with_checkpoint_due(app: App, note: Note) -> Note:
    """For a note that is closed in the middle of its turn, whose end will not concern it."""
    is_mid_turn = note.status == "running" and note.session is not None and app.sessions.get(note.session).turn.is_open
    return replace(spans.with_last(note, after=None), files_due=True) if is_mid_turn and note.change else note


def _disarmed(note: Note) -> Note:
    return lifecycle.moved(note, "call_back", time.time()) if note.status == "armed" else note


def _without_missed_time(note: Note) -> Note:
    """A note whose time has passed would go the moment it lands in a running session."""
    missed = note.conditions.at is not None and note.conditions.at <= time.time()
    return replace(note, conditions=replace(note.conditions, at=None)) if missed else note


def _require_changeable(app: App, note: Note) -> Note:
    """An unconfirmed note may be changed only when no agent is left that could still take it."""
    is_stranded = note.status == "unconfirmed" and (note.session is None or app.sessions.get(note.session).ended)
    return note if is_stranded else _require(note, *WAITING, "cut_short")


def _not_as_it_stands(note: Note) -> ThenqError:
    match note.shown_status:
        case "deleted":
            return ThenqError("The note {id} is deleted, so that does not apply. Restore it first.", id=note.id)
        case "done":
            return ThenqError("The note {id} is done, so that does not apply. Restore it first.", id=note.id)
        case "cut_short":
            return ThenqError(
                "The note {id} is cut short, so that does not apply. Resend it, or mark it done.", id=note.id
            )
        case "queued" | "armed":
            return ThenqError(
                "The note {id} is still in the queue, so that does not apply. Look for it there.", id=note.id
            )
    return ThenqError(
        "The note {id} has gone to its agent, so that does not apply. Wait for it to end, or add a new note.",
        id=note.id,
    )


def _require(note: Note, *statuses: Status) -> Note:
    if note.shown_status not in statuses:
        raise _not_as_it_stands(note)
    return note
