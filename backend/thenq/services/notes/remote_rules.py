"""Which notes may be given to another machine."""

from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.machines import machine_of
from thenq.core.notes.note import Note
from thenq.services.app import App


def require_machine(app: App, place: str | None) -> None:
    if (machine := machine_of(place)) and not app.remotes.has(machine):
        raise NotFoundError("There is no machine {name!r}. `thenq remote list` shows them.", name=machine)


def require_free_to_leave(app: App, note: Note) -> None:
    if note.offered_as is not None:
        # That machine may offer it again, and this one must then know it.
        raise ThenqError(
            "The note {id} has come from another machine, so it stays on this one. Add a new note.", id=note.id
        )
    if note.attempts:
        raise ThenqError(
            "The note {id} has gone out here before, so it stays on this machine. Add a new note.", id=note.id
        )
    if app.todo_links.names(note.id):
        raise ThenqError(
            "The note {id} is a message of a TODO.md here, so it stays on this machine. Add a new note.", id=note.id
        )
    if note.conditions.after or app.notes.is_awaited(note.id):
        raise ThenqError(
            "The note {id} waits for another, or another waits for it, and that works only on one machine. Take "
            "that condition off first.",
            id=note.id,
        )
