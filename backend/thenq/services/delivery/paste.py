"""Typing a claimed note into its pane: paste, read the screen again, then press Enter."""

import contextlib
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from thenq.agents.shared.pasting import PasteStep
from thenq.core.errors import ThenqError
from thenq.core.notes import outcomes
from thenq.core.notes.note import Note
from thenq.core.sessions.events import Commanded
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import screen_check
from thenq.services.sessions import poll, transitions
from thenq.system import tmux
from thenq.system.threads import until

SHOW_SECONDS = 4
# How fast an agent draws a long paste, and how long it may take to scale an image, on a loaded machine.
_CHARS_A_SECOND = 1000
IMAGE_SECONDS = 30
RECEIPT_SECONDS = 1.5
# A command such as a clear may leave the screen unreadable for a while.
COMMAND_SECONDS = 60
MAX_ENTERS = 3


def type_note(app: App, session: Session, note: Note, glance: tmux.Glance) -> bool:
    """Returns whether Enter was pressed. After any failure but `NotTypedError`, the note stays unconfirmed."""
    steps = app.agents.of(session).paste_steps(note.wire or "")
    try:
        screen_check.write(session, steps[0].keys, glance)
    except tmux.TmuxTimeoutError:
        return False
    if _type_rest(app, note, steps) and not note.by_hand and _submit(app, session, note):
        return True
    _mark_in_box(app, note)
    return False


def submit_left_in_box(app: App, session: Session, note: Note) -> bool:
    """For a note that was pasted by a thenq that was then killed. Returns whether Enter was pressed."""
    return _await_in_box(app, note, RECEIPT_SECONDS) is not None and _submit(app, session, note)


def await_receipt(app: App, session: Session, note: Note) -> None:
    """Enter is pressed again only while the box still holds the note, and nothing else."""
    for enters in range(1, MAX_ENTERS + 1):
        if until(lambda: _has_receipt(app, note), RECEIPT_SECONDS):
            return
        if (glance := _glance_if_in_box(app, note)) is None:
            if note.goes_as_command:
                # Its only receipt is what the screen shows, and nobody else would check that.
                until(lambda: app.stopping.is_set() or _has_receipt(app, note), COMMAND_SECONDS)
            elif app.agents.is_watched(session):
                until(lambda: app.stopping.is_set() or _is_enter_decided(app, note), COMMAND_SECONDS)
            return
        if enters == MAX_ENTERS or not _press_enter(app, session, note, glance):
            break
    _mark_in_box(app, note)


def _type_rest(app: App, note: Note, steps: list[PasteStep]) -> bool:
    """Types each further step once the box shows the one before it. Returns False if that does not happen."""
    earlier = ""

    def type_following(done: PasteStep, following: PasteStep) -> bool:
        nonlocal earlier
        session, box = _read_box(app, note)
        if box is None or not app.agents.of(session).has_finished(done, box.screen.draft, earlier):
            return False
        with contextlib.suppress(tmux.PaneChangedError):
            screen_check.write(session, following.keys, box.glance)
            earlier = box.screen.draft
            return True
        return False

    def shows_last_image() -> bool:
        """The box looks whole before a last image has come, and Enter would overtake it."""
        session, box = _read_box(app, note)
        is_shown = box is not None and app.agents.of(session).has_finished(steps[-1], box.screen.draft, earlier)
        return is_shown or not _is_unconfirmed(app, note)

    waits: list[Callable[[], bool]] = [partial(type_following, *pair) for pair in pairwise(steps)]
    if steps[-1].is_image:
        waits.append(shows_last_image)
    try:
        return all(until(wait, IMAGE_SECONDS + _time_to_show(note)) for wait in waits)
    except ThenqError:
        return False


def _time_to_show(note: Note) -> float:
    return SHOW_SECONDS + len(note.wire or "") / _CHARS_A_SECOND


def _submit(app: App, session: Session, note: Note) -> bool:
    agent = app.agents.of(session)
    time.sleep(app.settings.enter_delay)
    glance = _await_in_box(app, note, _time_to_show(note))
    if glance is not None and agent.enter_gap:
        time.sleep(agent.enter_gap)
    if glance is not None and app.agents.is_watched(session):
        _set_entered_at(app, note, time.time())
        glance = _glance_if_in_box(app, note)
    return _press_enter(app, session, note, glance)


def _press_enter(app: App, session: Session, note: Note, glance: tmux.Glance | None) -> bool:
    """If the pane has changed since its screen was read, the screen is read again first."""
    deadline = time.monotonic() + SHOW_SECONDS
    while glance is not None and _is_unconfirmed(app, note):
        try:
            screen_check.write(session, "\r", glance)
        except tmux.PaneChangedError:
            left = deadline - time.monotonic()
            glance = _await_in_box(app, note, left) if left > 0 else None
        except ThenqError:
            return False
        else:
            return True
    return False


def _await_in_box(app: App, note: Note, seconds: float) -> tmux.Glance | None:
    """None if the box does not come to hold the note in time, or the user has submitted it."""
    found = until(lambda: not _is_unconfirmed(app, note) or _glance_if_in_box(app, note), seconds)
    return found if isinstance(found, tmux.Glance) else None


def _glance_if_in_box(app: App, note: Note) -> tmux.Glance | None:
    """The glance that pressing Enter needs, if the box holds the note and nothing else."""
    session, box = _read_box(app, note)
    is_in_box = box is not None and app.agents.of(session).box_holds(box.screen.draft, note.wire or "")
    return box.glance if box and is_in_box else None


def _read_box(app: App, note: Note) -> tuple[Session, screen_check.Box | None]:
    """The box is None if keys would go elsewhere than into the input box."""
    session = poll.refresh(app, app.sessions.get(note.tab))
    if session.ended or session.place.detached or session.turn.status == "waiting":
        return session, None
    box = screen_check.input_box(app, session)
    return session, box if isinstance(box, screen_check.Box) and (
        note.goes_as_command or not box.screen.special_mode
    ) else None


def _has_receipt(app: App, note: Note) -> bool:
    session = poll.refresh(app, app.sessions.get(note.tab))
    if note.goes_as_command and _is_unconfirmed(app, note):
        # A command fires no prompt event. It leaves the box empty, opens a menu or ends the agent.
        box = screen_check.input_box(app, session)
        if session.ended or box == "dialog" or (isinstance(box, screen_check.Box) and not box.screen.draft):
            _confirm_command(app, note)
    return not _is_unconfirmed(app, note)


def _is_enter_decided(app: App, note: Note) -> bool:
    """The turn after our Enter counts as the note's, whatever a screen shows, unless the user has typed instead."""
    session, box = _read_box(app, note)
    draft = box.screen.draft if box is not None and not box.screen.busy else ""
    if draft and not app.agents.of(session).box_holds(draft, note.wire or ""):
        _set_entered_at(app, note, None)
    return not _is_unconfirmed(app, note) or not outcomes.was_just_entered(app.notes.get(note.id), time.time())


def _confirm_command(app: App, note: Note) -> None:
    with app.database.transaction():
        if _is_unconfirmed(app, note):
            transitions.confirm(app, app.notes.get(note.id))
            transitions.record(app, app.sessions.get(note.tab), [Commanded(at=time.time())])


def _set_entered_at(app: App, note: Note, at: float | None) -> None:
    with app.database.transaction(durable=False):
        if _is_unconfirmed(app, note):
            app.notes.save(replace(app.notes.get(note.id), entered_at=at))


def _mark_in_box(app: App, note: Note) -> None:
    with app.database.transaction():
        if _is_unconfirmed(app, note):
            app.notes.save(replace(app.notes.get(note.id), in_box=True))
            app.log.add(time.time(), note, "in_box")


def _is_unconfirmed(app: App, note: Note) -> bool:
    return app.notes.get(note.id).status == "unconfirmed"
