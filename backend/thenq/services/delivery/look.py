"""Looking at a session's pane, to see what is in the way of typing."""

import time

from thenq.agents import registry
from thenq.core.errors import ThenqError
from thenq.core.holds import Hold
from thenq.core.screen import Screen, as_hooks_see_it
from thenq.core.session import Session
from thenq.system import processes, tmux

# Someone who has just emptied the box is probably about to type again.
DRAFT_PAUSE_SECONDS = 2
_drafts_seen: dict[str, float] = {}
_glances: dict[str, tmux.Glance] = {}


def input_box(session: Session, room_for: str | None = None) -> Screen | Hold:
    """The agent's input box, if keys would reach it, or else why they would not."""
    if session.pane is None or session.process is None:
        return "no_route"
    try:
        capture = tmux.capture(session.pane)
    except ThenqError:
        return "no_route"
    _glances[session.id] = capture.glance
    return box_in(capture, session, room_for)


def box_in(capture: tmux.Capture, session: Session, room_for: str | None) -> Screen | Hold:
    assert session.process is not None
    # After the capture, so that this check is the one closest to the keys.
    if capture.tty != session.tty or not processes.in_foreground(session.process):
        return "no_agent"
    agent = registry.of(session)
    screen = agent.watch_screen(capture) if session.wrapped else agent.read_screen(capture)
    if screen.kind == "dialog":
        return "dialog"
    if capture.in_mode and not screen.draft:
        return "copy_mode"
    if room_for is not None and not agent.has_room(capture, room_for):
        return "small_pane"
    return screen if screen.kind == "input" else "unknown_screen"


def obstacle(session: Session, text: str) -> Hold | None:
    box = input_box(session, text)
    if not isinstance(box, Screen):
        return box
    if box.draft or box.special_mode:
        _drafts_seen[session.id] = time.monotonic()
    if time.monotonic() - _drafts_seen.get(session.id, float("-inf")) < DRAFT_PAUSE_SECONDS:
        return "draft"
    if box.busy:
        return "busy"
    return "unknown_screen" if as_hooks_see_it(session, box).hides_turn else None


def write(session: Session, keys: str) -> None:
    """Raises `PaneChangedError` if the pane is no longer as the last look found it."""
    assert session.pane is not None and session.process is not None
    # tmux knows the agent only by name, which one that has taken its place would share.
    if not processes.in_foreground(session.process):
        raise tmux.PaneChangedError(f"The agent has left the pane {session.pane.id}.")
    tmux.write(session.pane, keys, _glances[session.id])


def forget(session: Session) -> None:
    _drafts_seen.pop(session.id, None)
    _glances.pop(session.id, None)
