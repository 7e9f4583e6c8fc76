"""Noticing changes of a TODO.md. A session with no section in one is looked at only when it changes itself."""

from functools import lru_cache

from thenq.core.ids import SessionId
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.jobs import ChangeListener
from thenq.services.workspace import code_files
from thenq.services.workspace.todo import sync, todo_file
from thenq.system import files

# A schedule is checked once more when it is due, and the flags when they are used.
SCHEDULE_SECONDS, FLAG_SECONDS = 1.0, 5.0
_root_at = lru_cache(maxsize=512)(code_files.root_at)


class TodoWatch:
    def __init__(self, app: App) -> None:
        self._app = app
        self._seen: dict[SessionId, object] = {}

    def start(self) -> None:
        """Finishes interrupted sends, and holds what has changed meanwhile, before it returns."""
        owing = [id_ for id_, link in self._app.todo_links.all().items() if link.filing or link.schedules]
        for session_id in owing:
            sync.try_sync(self._app, session_id)
        ChangeListener(self._app, "todo", self._look).start(each.id for each in self._app.sessions.exited("lost"))

    def _look(self, session: Session) -> float | None:
        if session.report is not None:
            return None
        stamp, link = files.stamp(_root_at(session.first_cwd) / todo_file.NAME), self._app.todo_links.of(session.id)
        if stamp is None and not link.schedules and link.filing is None:
            self._seen.pop(session.id, None)
            return None
        notes = [self._app.notes.find(each.note) for each in link.schedules]
        notes += [self._app.notes.find(each.note) for each in link.filed]
        state = (stamp, link, notes, session.conversation.id, session.disabled, session.ended)
        if self._seen.get(session.id) != state:
            self._seen[session.id] = state
            sync.try_sync(self._app, session.id)
            link = self._app.todo_links.of(session.id)
        if session.ended and not link.schedules and link.filing is None:
            del self._seen[session.id]
        if session.ended or link.uuid is None:
            return None
        return SCHEDULE_SECONDS if link.schedules else FLAG_SECONDS
