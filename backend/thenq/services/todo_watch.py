"""Noticing changes of a TODO.md. A session with no section in one is looked at only when it changes itself."""

from pathlib import Path

from thenq.core.session import Session
from thenq.services import code_files, todo_file, todo_sync
from thenq.services.app import App
from thenq.services.follower import Follower

# A schedule is checked once more when it is due, and the flags when they are used.
SCHEDULE_SECONDS, FLAG_SECONDS = 1.0, 5.0


class TodoWatch:
    def __init__(self, app: App) -> None:
        self._app = app
        self._roots: dict[str, Path] = {}
        self._seen: dict[str, object] = {}

    def start(self) -> None:
        """Finishes interrupted sends, and holds what has changed meanwhile, before it returns."""
        owing = [id_ for id_, link in self._app.todo_links.all().items() if link.filing or link.schedules]
        for session_id in owing:
            todo_sync.try_sync(self._app, session_id)
        Follower(self._app, "todo", self._look).start(each.id for each in self._app.sessions.parted("lost"))

    def _look(self, session: Session) -> float | None:
        if session.report is not None:
            return None
        if session.cwd not in self._roots:
            self._roots[session.cwd] = code_files.root_at(session.cwd)
        stamp, link = _stamp(self._roots[session.cwd] / todo_file.NAME), self._app.todo_links.of(session.id)
        if stamp is None and not link.schedules and link.filing is None:
            return None
        notes = [self._app.notes.find(schedule.note) for schedule in link.schedules]
        state = (stamp, link, notes, session.conversation, session.disabled)
        if self._seen.get(session.id) != state:
            self._seen[session.id] = state
            todo_sync.try_sync(self._app, session.id)
            link = self._app.todo_links.of(session.id)
        if session.ended or link.uuid is None:
            return None
        return SCHEDULE_SECONDS if link.schedules else FLAG_SECONDS


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
