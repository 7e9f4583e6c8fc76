"""Typing a claimed note into its pane: paste, look again, then Enter."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from thenq.agents import registry
from thenq.core.errors import ThenqError
from thenq.core.events import Commanded
from thenq.core.note import Note
from thenq.core.screen import Screen
from thenq.core.session import Session
from thenq.services.app import App
from thenq.services.delivery import look
from thenq.services.tracking import poll, progress
from thenq.system import tmux

SHOW_SECONDS = 4
RECEIPT_SECONDS = 1.5
# A command such as a clear may leave the screen unreadable for a while.
COMMAND_SECONDS = 60
MAX_ENTERS = 3


def type_note(app: App, session: Session, note: Note) -> None:
    """Raises `TmuxError` only if nothing was typed."""
    try:
        look.write(session, registry.of(session).keystrokes(note.wire or ""))
    except tmux.TmuxTimeoutError:
        return
    if note.by_hand or not _submit(app, session, note):
        _leave_in_box(app, note)


def _submit(app: App, session: Session, note: Note) -> bool:
    """Returns False if the text never left the box."""
    agent = registry.of(session)
    time.sleep(app.settings.enter_delay)
    if not _soon(lambda: not _is_pending(app, note) or _may_press_enter(app, note), SHOW_SECONDS):
        return False
    if agent.enter_gap:
        time.sleep(agent.enter_gap)
    if registry.is_watched(session):
        _note_enter(app, note)
        if _is_pending(app, note) and not _may_press_enter(app, note):
            return False
    for _ in range(MAX_ENTERS):
        if not _is_pending(app, note):
            return True
        try:
            if not _press_enter(app, session, note):
                return False
        except ThenqError:
            return False
        if _soon(lambda: _was_taken(app, note), RECEIPT_SECONDS):
            return True
        if not _may_press_enter(app, note):
            if note.command:
                # Only a look can be its receipt, and nobody else would take one.
                _soon(lambda: app.stopping.is_set() or _was_taken(app, note), COMMAND_SECONDS)
            return True
    return False


def _press_enter(app: App, session: Session, note: Note) -> bool:
    """Straight after a look that allowed it. If the pane has changed since, another look has to."""

    def pressed() -> bool:
        try:
            look.write(session, "\r")
        except tmux.PaneChangedError:
            return False
        return True

    return pressed() or _soon(
        lambda: not _is_pending(app, note) or (_may_press_enter(app, note) and pressed()), SHOW_SECONDS
    )


def _may_press_enter(app: App, note: Note) -> bool:
    session = poll.refresh(app, app.sessions.get(note.tab))
    if session.ended or session.detached or session.status == "waiting":
        return False
    box = look.input_box(session)
    if not isinstance(box, Screen) or (box.special_mode and not note.command):
        return False
    return registry.of(session).box_holds(box.draft, note.wire or "")


def _was_taken(app: App, note: Note) -> bool:
    session = poll.refresh(app, app.sessions.get(note.tab))
    if note.command and _is_pending(app, note):
        # A command fires no prompt event. It leaves the box empty, opens a menu or ends the agent.
        box = look.input_box(session)
        if session.ended or box == "dialog" or (isinstance(box, Screen) and not box.draft):
            _confirm_command(app, note)
    return not _is_pending(app, note)


def _confirm_command(app: App, note: Note) -> None:
    with app.database.transaction():
        if _is_pending(app, note):
            progress.confirm(app, app.notes.get(note.id))
            progress.record(app, app.sessions.get(note.tab), [Commanded(at=time.time())])


def _note_enter(app: App, note: Note) -> None:
    with app.database.transaction(durable=False):
        if _is_pending(app, note):
            app.notes.save(replace(app.notes.get(note.id), entered_at=time.time()))


def _leave_in_box(app: App, note: Note) -> None:
    with app.database.transaction():
        if _is_pending(app, note):
            app.notes.save(replace(app.notes.get(note.id), in_box=True))
            app.log.add(time.time(), note, "in_box")


def _is_pending(app: App, note: Note) -> bool:
    return app.notes.get(note.id).status == "unconfirmed"


def _soon(condition: Callable[[], bool], seconds: float) -> bool:
    deadline, pause = time.monotonic() + seconds, 0.004
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause)
        pause = min(pause * 1.3, 0.1)
    return True
