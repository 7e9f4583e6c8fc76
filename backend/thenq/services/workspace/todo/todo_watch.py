"""Syncs a session when its TODO.md changes. The file is polled only while the session has a section in it."""

from functools import partial

from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.jobs import ChangeListener
from thenq.services.workspace import code_files
from thenq.services.workspace.todo import todo_file, todo_sync
from thenq.system import files

# A schedule is checked once more when it is due, and a flag when it is used.
SCHEDULE_SECONDS, FLAG_SECONDS = 1.0, 5.0


def listen(app: App) -> None:
    """Before it returns, it finishes interrupted sends and holds the schedules that the file has changed."""
    for session_id, link in app.todo_links.all().items():
        if link.filing or link.schedules:
            todo_sync.try_sync(app, session_id)
    listener = ChangeListener(app, "todo", partial(_sync_if_changed, app), partial(_may_have_file, app))
    listener.start(each.id for each in app.sessions.exited("lost"))


def _may_have_file(app: App, session: Session) -> bool:
    runtime, link = app.runtimes.of(session.id), app.todo_links.of(session.id)
    cwd, path = runtime.todo_path or (None, "")
    is_needed = runtime.todo_synced or link.schedules or link.filing
    return session.report is None and bool(cwd != session.first_cwd or is_needed or files.stamp(path))


def _sync_if_changed(app: App, session: Session) -> float | None:
    """Returns the seconds until the next poll, if one is needed."""
    runtime, link = app.runtimes.of(session.id), app.todo_links.of(session.id)
    # Finding the root runs git, which is too slow for every poll.
    if runtime.todo_path is None or runtime.todo_path[0] != session.first_cwd:
        runtime.todo_path = session.first_cwd, code_files.root_at(session.first_cwd) / todo_file.NAME
    stamp = files.stamp(runtime.todo_path[1])
    if stamp is None and not link.schedules and link.filing is None:
        runtime.todo_synced = None
        return None
    notes = [app.notes.find(each.note) for messages in (link.schedules, link.filed) for each in messages]
    state = (stamp, link, notes, session.conversation.id, session.disabled, session.ended)
    if runtime.todo_synced != state:
        runtime.todo_synced = state
        todo_sync.try_sync(app, session.id)
        link = app.todo_links.of(session.id)
    if session.ended or link.uuid is None:
        return None
    return SCHEDULE_SECONDS if link.schedules else FLAG_SECONDS
