"""All that a page needs to begin with, and what `/api/state` returns."""

from typing import Any

import msgspec
from msgspec import Struct

from thenq.services.app import App
from thenq.services.sessions import restorable
from thenq.services.views import note_views, session_views
from thenq.services.views.machine_views import MachineView
from thenq.services.views.note_views import NoteView
from thenq.services.views.session_views import SessionView


class StateView(Struct):
    sessions: list[SessionView]
    notes: list[NoteView]
    settings: dict[str, Any]
    # Faults that the user should know of, such as a broken settings file.
    problems: list[str]
    # The tab to which a page last added a note.
    last_used: str | None
    paused: bool
    # How many sessions are offered for a restore.
    restorable: int = 0
    machines: list[MachineView] = []


def of(app: App) -> StateView:
    return StateView(
        sessions=session_views.shown(app),
        notes=note_views.open_notes(app),
        settings=msgspec.to_builtins(app.settings),
        problems=[app.error_text(each) for each in app.problems],
        last_used=app.choices.recall("last_used"),
        paused=app.choices.is_paused(),
        restorable=len(restorable.offered(app)),
    )
