"""A new session's first note, which a start that fails keeps and the next try takes up."""

from thenq.core import holds
from thenq.core.errors import ThenqError
from thenq.core.ids import NoteId
from thenq.core.notes.note import WAITING, Note, checked_text
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import send
from thenq.services.notes import queue

# By the directory that was asked for: the ideabox note that holds the text.
_KEPT = "first-note:"


def require_idea(app: App, note_id: NoteId) -> None:
    note = app.notes.get(note_id)
    if note.status not in WAITING or (note.session is not None and not _never_started(app.sessions.get(note.session))):
        raise ThenqError(f"The note {note.id} is not waiting in the ideabox.")


def keep(app: App, text: str, directory: str, worktree: str | None) -> Note:
    """For a start that has failed before there was a tab."""
    with app.database.transaction():
        note = _kept(app, text, directory, failed_tabs(app, worktree or directory))
        note = queue.add(app, text, None) if note is None else queue.move(app, note.id, None)
        app.choices.remember(_KEPT + directory, note.id)
        return note


def give(app: App, session: Session, directory: str, *, text: str | None, idea: NoteId | None) -> Note | None:
    """Inside a transaction. The tab of an earlier try goes, unless other notes are in it."""
    earlier = failed_tabs(app, session.cwd)
    note = None
    if idea is not None:
        require_idea(app, idea)
        note = queue.move(app, idea, session.id)
    elif text is not None and (kept := _kept(app, text, directory, earlier)):
        note = queue.move(app, kept.id, session.id)
        app.choices.remember(_KEPT + directory, None)
    elif text is not None:
        note = queue.add(app, text, session.id)
    for tab in earlier:
        if not app.notes.open(tab.id):
            queue.close_tab(app, tab.id)
    return note and send.mark_armed(app, note, holds.overridable(force=False, now=False))


def failed_tabs(app: App, directory: str) -> list[Session]:
    return [tab for tab in app.sessions.shown() if tab.cwd == directory and _never_started(tab)]


def _never_started(tab: Session) -> bool:
    is_new = tab.place.launch is not None and not tab.place.launch.restores and not tab.has_had_a_turn
    return is_new and tab.ended and tab.exit.start_failure is not None


def _kept(app: App, text: str, directory: str, tabs: list[Session]) -> Note | None:
    """The same words for another directory are another note."""
    idea = app.notes.find(NoteId(app.choices.recall(_KEPT + directory) or ""))
    notes = [idea] if idea is not None and idea.session is None else []
    notes += [note for tab in tabs for note in app.notes.open(tab.id)]
    return next((note for note in notes if note.status in WAITING and note.text == checked_text(text)), None)
