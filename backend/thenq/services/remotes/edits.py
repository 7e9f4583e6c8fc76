"""One page's open edit, which holds its note on whichever machine has it."""

import contextlib

from thenq.core.errors import ThenqError
from thenq.core.ids import NoteId, SessionId
from thenq.core.machines import bare
from thenq.services.app import App
from thenq.services.notes.editing import Editors
from thenq.services.remotes.machine import Machine
from thenq.services.remotes.machines import Machines
from thenq.system.link import Channel


class _RemoteEdit:
    """It is opened again after a break. Its steps run in a lane, so that a slow machine holds up no other edit."""

    def __init__(self, app: App, machine: Machine, note_id: NoteId) -> None:
        self._app, self._machine, self._note_id = app, machine, note_id
        self._channel: Channel | None = None
        self._dropped: bool | None = None

    def step(self) -> None:
        self._app.lanes.run(f"edits on {self._machine.name}", str(id(self)), self._step)

    def close(self, *, dropped: bool) -> None:
        self._dropped = dropped
        self.step()

    def _step(self) -> None:
        with contextlib.suppress(ThenqError, OSError):
            if self._channel is None or self._channel.has_ended:
                self._channel = self._machine.open(f"/link/editing/{bare(self._note_id)}")
            if self._dropped is not None:
                self._channel.send("true" if self._dropped else "false")
                self._channel.close()


class PageEdit:
    def __init__(self, app: App, machines: Machines, editors: Editors) -> None:
        self._app, self._machines, self._editors = app, machines, editors
        self._open: NoteId | _RemoteEdit | None = None

    def change_to(self, note_id: NoteId | None, *, dropped: bool) -> None:
        """`dropped` is for the edit that was open until now."""
        before, self._open = self._open, None
        if note_id is not None and (machine := self._machines.known_owner(note_id)):
            self._open = _RemoteEdit(self._app, machine, note_id)
            self._open.step()
        elif note_id is not None:
            self._editors.open(note_id)
            self._open = note_id
        if isinstance(before, _RemoteEdit):
            before.close(dropped=dropped)
        elif before is not None:
            self._editors.close(before, dropped=dropped)

    def follow(self, tab: SessionId | None) -> None:
        """A machine that is back is told of all its tabs at once."""
        if tab is None and isinstance(edit := self._open, _RemoteEdit):
            edit.step()
