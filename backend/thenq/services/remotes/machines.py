"""All remotes together: their sessions and notes as one list, and which of them has what."""

import os
import threading
from functools import partial

from msgspec.structs import replace

from thenq.core.errors import NotFoundError, StaleError, ThenqError, UnreachableError
from thenq.core.ids import IDEABOX, NoteId, SessionId, is_shared_tab
from thenq.core.machines import bare, machine_of, on_machine
from thenq.core.remotes import failures
from thenq.core.remotes.remote import MAX_REMOTES, Remote, checked
from thenq.services.app import App, Changes
from thenq.services.jobs import survived
from thenq.services.remotes import outbox
from thenq.services.remotes.adoption import UnfitError, checked_id
from thenq.services.remotes.connection import CONNECT_SECONDS
from thenq.services.remotes.machine import Machine
from thenq.services.remotes.outbox import Outbox
from thenq.services.remotes.owners import Owners
from thenq.services.views import note_views
from thenq.services.views.machine_views import MachineView, RemovedMachineView
from thenq.services.views.note_views import NoteView
from thenq.services.views.session_views import SessionView
from thenq.store import remotes
from thenq.system import threads

_ASK_SECONDS = 3


class Machines:
    """Until it is started, it shows what was saved of each."""

    def __init__(self, app: App) -> None:
        self._app, self._owners, self._lock = app, Owners(app), threading.Lock()
        # Not the app's own, whose listeners run the status hook and the approval judge.
        self.changes = Changes()
        self.outbox = Outbox(app)
        # This backend's mark, by which it knows itself at the other end of a link.
        self.run = os.urandom(8).hex()
        self._by_name = {each.name: self._machine(each) for each in app.remotes.listed()}
        self._joining: set[str] = set()

    def start(self) -> None:
        self._app.changes.subscribe(self._on_own_change)
        self.changes.subscribe(lambda tab: None if tab else self._flush())
        self._look_after_notes()
        for machine in self.all():
            machine.start()

    def stop(self) -> None:
        for machine in self.all():
            with survived(self._app, f"copy of {machine.name}"):
                machine.stop()

    def all(self) -> list[Machine]:
        return sorted(self._by_name.values(), key=lambda each: each.name)

    def find(self, name: str | None) -> Machine | None:
        return self._by_name.get((name or "").lower())

    def get(self, name: str) -> Machine:
        if (machine := self.find(name)) is None:
            raise NotFoundError("There is no machine {name!r}. `thenq remote list` shows them.", name=name[:60])
        return machine

    def sessions(self) -> list[SessionView]:
        return [machine.dated(each) for machine in self.all() for each in machine.mirror.sessions.values()]

    def find_session(self, session_id: SessionId) -> SessionView | None:
        machine = self.find(machine_of(session_id))
        session = machine and machine.mirror.sessions.get(session_id)
        return machine.dated(session) if machine and session else None

    def notes(self, tab: SessionId | None = None) -> list[NoteView]:
        """The open ones, with those that are kept here after them. For the ideabox: those in the remotes' own."""
        if tab is None:
            tabs = [tab for machine in self.all() for tab in machine.mirror.sessions]
            tabs += [note.tab for note in self._app.notes.kept()]
            tabs = [tab for tab in tabs if not is_shared_tab(tab) and bare(tab) != IDEABOX]
            return [note for each in dict.fromkeys([*tabs, IDEABOX]) for note in self.notes(each)]
        if tab == IDEABOX:
            boxes = (SessionId(on_machine(machine.name, IDEABOX)) for machine in self.all())
            return [replace(note, session=None) for box in boxes for note in self.notes(box)]
        # In this order: a note is in the mirror before it leaves the store.
        kept, machine = note_views.open_notes(self._app, tab), self.find(machine_of(tab))
        there = machine.mirror.notes.get(IDEABOX if bare(tab) == IDEABOX else tab, []) if machine else []
        arrived = {note.id for note in there}
        return [*there, *(note for note in kept if note.id not in arrived)]

    def views(self) -> list[MachineView]:
        return [self.view(machine) for machine in self.all()]

    def view(self, machine: Machine) -> MachineView:
        mirror, is_first_try = machine.mirror, not machine.tried.is_set()
        return MachineView(
            name=machine.name,
            target=machine.remote.target,
            command=machine.remote.command,
            state="online" if machine.is_online else "connecting" if is_first_try else "offline",
            problem=None if machine.is_online or is_first_try else self._app.error_text(machine.problem),
            stale_since=machine.stale_since,
            version=machine.version,
            hooked=mirror.hooked,
            paused=mirror.paused,
            faults=mirror.faults,
            sessions=len(mirror.sessions),
            restorable=mirror.restorable,
            kept=self._app.notes.count_kept(machine.name),
        )

    def known_owner(self, an_id: str) -> Machine | None:
        """For a note or a plan that has been shown. It asks no machine."""
        owner = self.find(self._owners.find(an_id))
        return None if owner is None or self._owners.is_here(an_id) else owner

    def owner_of(self, an_id: str) -> Machine | None:
        """For a note or a plan. None: this machine has it, or none has."""
        if not self._by_name:
            return None
        if name := machine_of(an_id):
            return self.get(name)
        self._await_arrival(NoteId(an_id))
        owner = self.find(self._owners.find(an_id))
        if owner is not None and self._owners.is_here(an_id, but_for=owner.name):
            # The same key was used there first. From now on, that one goes by its machine's name.
            self._owners.drop(an_id)
            owner.reconnect()
            raise StaleError("Two machines have a note {id}. Look again, and choose one.", id=an_id)
        return None if self._owners.is_here(an_id) else owner or self._ask_for(an_id)

    def add(self, given: Remote) -> Machine:
        """It is saved only once it has answered. Adding the same again is no error."""
        remote = checked(given)
        with self._lock:
            if (known := self.find(remote.name)) is not None and known.remote == remote and known.is_online:
                return known
            self._require_room(remote)
            self._joining.add(remote.name)
        try:
            return self._join(remote, known)
        finally:
            self._joining.discard(remote.name)

    def remove(self, name: str) -> RemovedMachineView:
        """Its sessions and its own notes stay as they are, there."""
        machine, app = self.get(name), self._app
        with app.database.transaction():
            kept = outbox.release(app, machine.name)
            app.remotes.remove(machine.name)
        self._by_name = {key: each for key, each in self._by_name.items() if each is not machine}
        self._discard(machine)
        return RemovedMachineView([note.id for note in kept], [note.id for note in kept if note.in_transfer])

    def _machine(self, remote: Remote) -> Machine:
        return Machine(self._app, remote, self._owners, self.changes, self._vet)

    def _vet(self, machine: Machine, run: str) -> None:
        """A note that was transferred to this very store would be taken for one that has arrived."""
        if run == self.run:
            raise ThenqError(
                "{target} is this machine, whose sessions are listed already.", target=machine.remote.target
            )
        if self.find(machine.name) is not machine:
            for other in (each for each in self.all() if each.run == run and each.name != machine.name):
                raise ThenqError("That machine is added already, as {name}. Use that name.", name=other.name)

    def _require_room(self, remote: Remote) -> None:
        known = self.find(remote.name)
        # One that is out of reach may have a new address, and keeps its notes.
        if remote.name in self._joining or (known is not None and known.is_online):
            raise ThenqError(
                "There is a machine {name} already. Remove it first, or choose another name.", name=remote.name
            )
        if known is None and len(self._by_name) >= MAX_REMOTES:
            raise ThenqError("There are {limit} machines already, which is the limit. Remove one.", limit=MAX_REMOTES)

    def _join(self, remote: Remote, known: Machine | None) -> Machine:
        machine = self._machine(remote)
        machine.start()
        try:
            if not machine.tried.wait(CONNECT_SECONDS + 10):
                raise failures.of_exit(remote, None, "")
            if not machine.is_online:
                raise UnreachableError("{name} was not added. {cause}", name=remote.name, cause=machine.problem)
            if known is not None and known.remote.target != remote.target:
                self.outbox.give_up(remote.name)
            with self._app.database.transaction():
                self._app.remotes.save(remote)
                if known is None and self._app.choices.is_paused():
                    self._app.remotes.want_pause(remote.name, True)
        except BaseException:
            (Machine.stop if known else self._discard)(machine)
            raise
        self._by_name = {**self._by_name, remote.name: machine}
        if known is not None:
            known.stop()
        self.changes.publish(None)
        return machine

    def _discard(self, machine: Machine) -> None:
        machine.stop()
        with self._app.database.transaction():
            self._app.remotes.remove(machine.name)
        remotes.mirror_file(machine.name).unlink(missing_ok=True)
        self._owners.forget(machine.name)
        self._app.report_fault(f"transfer to {machine.name}", None)
        self.changes.publish(None)

    def _await_arrival(self, note_id: NoteId) -> None:
        """In reach, a note is kept here only for a moment, and what is asked of it is better asked there."""
        note = self._app.notes.find(note_id)
        if note and not note.editing and not note.closed_at and (machine := self.find(machine_of(note.tab))):
            self.outbox.wait(machine, note_id, _ASK_SECONDS)

    def _ask_for(self, an_id: str) -> Machine | None:
        """For one that has not been seen since the start, such as a closed note."""
        try:
            path = f"/link/has/{checked_id(an_id)}"
        except UnfitError:
            return None
        found = threads.matching([each for each in self.all() if each.is_online], partial(_has, path), 0.2)
        if len(found) > 1:
            names = ", ".join(sorted(f"{each.name}:{an_id}" for each in found))
            raise ThenqError("Several machines have {id}. Name one of: {names}", id=an_id, names=names)
        if not found and (away := [each.name for each in self.all() if not each.is_online]):
            raise UnreachableError(
                "There is no {id} here, and it may be on a machine that is out of reach: {names}. Try again later.",
                id=an_id,
                names=", ".join(away),
            )
        return found[0] if found else None

    def _on_own_change(self, tab: SessionId | None) -> None:
        if tab is None or tab == IDEABOX or machine_of(tab):
            self._app.scheduler.run("kept notes", survived(self._app, "kept notes")(self._look_after_notes))
        if machine := self.find(machine_of(tab)):
            machine.try_now()
        for machine in self.all() if tab is None else ():
            self._app.scheduler.run(
                ("language", machine.name), survived(self._app, "language")(machine.follow_language)
            )

    def _look_after_notes(self) -> None:
        outbox.release_orphans(self._app)
        self.outbox.end_notices()
        self._flush()

    def _flush(self) -> None:
        for machine in self.all():
            self.outbox.flush(machine)


def _has(path: str, machine: Machine) -> bool:
    try:
        return bool(machine.call("GET", path, answer=bool, seconds=_ASK_SECONDS))
    except ThenqError:
        return False
