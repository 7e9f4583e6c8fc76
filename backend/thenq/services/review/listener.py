"""After each turn of a note: its checkpoint first, and then its verify command, whose traces are not the note's."""

from functools import partial

from thenq.core.notes.note import Note
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.jobs import ChangeListener
from thenq.services.review import recording, verifying


def listen(app: App) -> None:
    listener = ChangeListener(app, "review", partial(_on_change, app), partial(_due, app), is_slow=True)
    listener.start({*(each.id for each in app.sessions.shown()), *(note.tab for note in app.notes.with_files_due())})


def _due(app: App, session: Session) -> list[Note]:
    return app.notes.with_files_due(session.id) or _to_verify(app, session)


def _to_verify(app: App, session: Session) -> list[Note]:
    """A plan verifies its items as it lands them."""
    return [note for note in app.notes.with_status(session.id, "verifying") if note.plan is None]


def _on_change(app: App, session: Session) -> None:
    for note in app.notes.with_files_due(session.id):
        recording.complete(app, note)
    for note in _to_verify(app, session):
        if not note.files_due:
            verifying.verify(app, note)
