"""Transferring the notes that are kept for a remote: in queue order, one at a time, and each by its id.

A note is marked before its first byte leaves, and goes from this store only once the remote has answered that it has
it. Whatever breaks in between, the same note is offered again, which the remote knows by its id.
"""

import hashlib
import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from thenq.core.errors import ThenqError, UnreachableError
from thenq.core.ids import IDEABOX, NoteId, SessionId
from thenq.core.machines import bare, machine_of
from thenq.core.notes.note import Note, session_of
from thenq.services.app import App
from thenq.services.delivery import facts
from thenq.services.jobs import survived
from thenq.services.notes import keys, queue
from thenq.services.remotes import files, pause
from thenq.services.remotes.arrivals import Transfer
from thenq.services.remotes.machine import Machine
from thenq.services.views.note_views import NoteView

T = TypeVar("T")
_RETRY_SECONDS = 3
_KEPT_OUTCOMES = 200


class Outbox:
    def __init__(self, app: App) -> None:
        self._app, self._settled = app, threading.Condition()
        # Of the latest transfers: the remote's note, or its refusal.
        self._outcomes: dict[NoteId, NoteView | ThenqError] = {}
        self._noticed: set[NoteId] = set()

    def flush(self, machine: Machine) -> None:
        """In the background, in a lane for that machine alone."""
        job = f"transfer to {machine.name}"
        self._app.lanes.run(job, "all", survived(self._app, job)(partial(self._transfer_all, machine)))

    def wait(self, machine: Machine, note_id: NoteId, seconds: float) -> None:
        """For as long as the note is kept, and the machine is in reach."""

        def is_over() -> bool:
            note = self._app.notes.find(note_id)
            return note is None or machine_of(note.tab) != machine.name or not machine.is_online

        self.flush(machine)
        with self._settled:
            self._settled.wait_for(is_over, seconds)

    def take_outcome(self, note_id: NoteId) -> NoteView | None:
        """The remote's note, once. It raises the refusal of one that has gone to the ideabox."""
        with self._settled:
            outcome, note = self._outcomes.pop(note_id, None), self._app.notes.find(note_id)
        if note is not None and machine_of(note.tab):
            # That was an earlier transfer's.
            return None
        if isinstance(outcome, ThenqError):
            self._end_notice(note_id)
            raise outcome
        return outcome

    def end_notices(self) -> None:
        """A notice is shown for as long as its note lies in the ideabox."""
        for note_id in self._noticed.copy():
            if (note := self._app.notes.find(note_id)) is None or note.tab != IDEABOX or note.closed_at:
                self._end_notice(note_id)

    def give_up(self, name: str) -> None:
        """For a machine that has a new address, which need not lead to the one that has been offered these notes."""
        with self._app.database.transaction():
            unsure = [queue.release(self._app, note) for note in self._app.notes.kept(name) if note.in_transfer]
        for note in unsure:
            notice = ThenqError(
                "{name} may have got the note {summary!r} at its old address. It is in the ideabox: look there before "
                "you send it again.",
                name=name,
                summary=note.summary,
            )
            self._show_notice(note.id, notice)

    def _show_notice(self, note_id: NoteId, notice: ThenqError) -> None:
        self._noticed.add(note_id)
        self._app.report_fault(f"transfer of {note_id}", notice)

    def _end_notice(self, note_id: NoteId) -> None:
        self._noticed.discard(note_id)
        self._app.report_fault(f"transfer of {note_id}", None)

    def _transfer_all(self, machine: Machine) -> None:
        try:
            while machine.is_online:
                pause.tell(self._app, machine)
                if (note := self._next(machine)) is None:
                    break
                self._transfer(machine, note)
        except (ThenqError, OSError):
            # Such as a full disk on either side, which is shown. A broken link is shown as the machine's state.
            self._app.scheduler.run(("transfer", machine.name), partial(self.flush, machine), _RETRY_SECONDS)
            if machine.is_online:
                raise
        finally:
            with self._settled:
                self._settled.notify_all()

    def _next(self, machine: Machine) -> Note | None:
        """One that waits for another goes after it, since the remote refuses to wait for a note that it lacks."""
        kept = self._app.notes.kept(machine.name)
        ids = {note.id for note in kept}
        heads = {note.tab: note for note in reversed(kept) if note.conditions.after not in ids}
        # While a page has its edit open, it stays where the edit can be saved.
        ready = (note for note in heads.values() if note.in_transfer or not note.editing or note.edit_left)
        return min(ready, key=lambda note: (not note.in_transfer, note.created_at), default=None)

    def _transfer(self, machine: Machine, note: Note) -> None:
        app = self._app
        text = _or_refusal(partial(files.carried, machine, note.text))
        if isinstance(text, ThenqError) and note.in_transfer:
            # Its files went before it was first offered, and only the offer can tell whether it is there.
            text = note.text
        with app.database.transaction():
            if app.notes.find(note.id) != note:
                return
            if isinstance(text, str) and not note.in_transfer:
                app.notes.save(replace(note, in_transfer=True))
        outcome: NoteView | ThenqError = (
            text
            if isinstance(text, ThenqError)
            else _or_refusal(partial(machine.call, "POST", "/link/notes", _transfer_of(app, note, text), NoteView))
        )
        with self._settled:
            self._settle(machine, note, outcome)
            self._settled.notify_all()

    def _settle(self, machine: Machine, sent: Note, outcome: NoteView | ThenqError) -> None:
        app = self._app
        with app.database.transaction():
            note = app.notes.find(sent.id)
            # The machine may have been removed meanwhile.
            if note is None or note.tab != sent.tab:
                return
            if isinstance(outcome, NoteView):
                app.notes.hand_off(note)
                if note.origin is not None:
                    app.remotes.save_departed(note.origin)
                if len(note.id) == keys.ID_CHARS:
                    app.remotes.save_holder(note.id, machine.name)
            else:
                queue.release(app, note)
        self._outcomes = dict([*self._outcomes.items(), (note.id, outcome)][-_KEPT_OUTCOMES:])
        if isinstance(outcome, ThenqError):
            notice = ThenqError(
                "{name} did not take the note {summary!r}, so it is in the ideabox. {cause}",
                name=machine.name,
                summary=note.summary,
                cause=outcome,
            )
            self._show_notice(note.id, notice)


def release(app: App, machine: str) -> list[Note]:
    """Moves the notes that are kept for a machine to the ideabox. Returns them as they were."""
    with app.database.transaction():
        kept = app.notes.kept(machine)
        for note in kept:
            queue.release(app, note)
    return kept


def release_orphans(app: App) -> None:
    """A restored note, or a restored backup, can name a machine that has been removed."""
    for name in {machine_of(note.tab) or "" for note in app.notes.kept()}:
        if not app.remotes.has(name):
            release(app, name)


def _or_refusal(ask: Callable[[], T]) -> T | ThenqError:
    try:
        return ask()
    except UnreachableError:
        raise
    except ThenqError as refusal:
        return refusal


def _transfer_of(app: App, note: Note, text: str) -> Transfer:
    # A kept note that was marked done never goes there, and holds this one no longer.
    awaited = facts.awaited(app, note)
    after = (
        None if awaited and awaited.status == "done" else note.conditions.after and NoteId(bare(note.conditions.after))
    )
    return Transfer(
        id=note.id,
        text=text,
        digest=hashlib.sha256(note.text.encode()).hexdigest()[:16],
        session=session_of(note.session and SessionId(bare(note.session))),
        pool=note.pool and bare(note.pool),
        created_at=note.created_at,
        command=note.command,
        starred=note.starred,
        project=note.project,
        conditions=replace(note.conditions, after=after),
        by_agent=note.author is not None,
        editing=note.editing,
        is_sent=note.status == "armed",
        sent_by=note.sent_by,
    )
