"""Imports ccdo's auto switches and settings, unless the user has set their own or a waiting note would be sent."""

import shlex
from collections.abc import Sequence
from typing import Any

import msgspec

from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import facts
from thenq.services.sessions import naming
from thenq.store.ccdo.preferences import Choice
from thenq.system import files

_SEEN = "ccdo:"
_OWN = "You have made your own choice in thenq."


def apply(app: App, settings: Sequence[Choice], switches: Sequence[Choice]) -> dict[tuple[str, ...], object]:
    """Inside a transaction. Fills in each `skipped`, sets the switches, and returns the settings to write."""
    seen = app.choices.recall_all(_SEEN)
    for choice in (*settings, *switches):
        choice.skipped = choice.skipped or _reason_to_skip(app, choice, seen)
    wanted = [choice for choice in (*settings, *switches) if not choice.skipped]
    queued = _with_queued_notes(app)
    off = [session for session in queued if not facts.auto_is_on(app, session)]
    # Settings are judged before any switch is set, because the running app may read them before the commit.
    # Off comes before on, because a switch that is off shields its directory from a parent's.
    for choice in sorted(wanted, key=lambda each: (each.kind == "auto", each.value is True)):
        released = _try_switch(app, choice, off) if choice.kind == "auto" else _released_by(app, choice, queued)
        if released:
            tab = naming.label(app, released[0])
            choice.skipped = f"It would let notes go that wait in {tab}. To have it anyway: {_command(choice)}"
        app.choices.remember(_SEEN + _identity(choice), "seen")
    return {choice.key: choice.value for choice in settings if not choice.skipped}


def _reason_to_skip(app: App, choice: Choice, seen: dict[str, str]) -> str | None:
    if _identity(choice) in seen:
        return "An earlier import has dealt with it."
    if choice.kind == "auto":
        return None if app.choices.auto_for(choice.name) is None else _OWN
    written: Any = app.settings_file.written
    for part in choice.key:
        written = (written or {}).get(part)
    if written is not None:
        return _OWN
    return f"{app.settings_file.path} is read-only." if files.is_read_only(app.settings_file.path) else None


def _with_queued_notes(app: App) -> list[Session]:
    """Busy and ended ones too, whose notes would only go later."""
    return [
        session
        for session in app.sessions.shown()
        if any(not note.conditions.parked for note in app.notes.with_status(session.id, "queued"))
    ]


def _try_switch(app: App, choice: Choice, off: list[Session]) -> list[Session]:
    """Sets the switch, and takes it back if it turns auto on for any of these sessions. Returns those."""
    app.choices.set_auto(choice.name, choice.value)
    if released := [session for session in off if facts.auto_is_on(app, session)]:
        app.choices.set_auto(choice.name, None)
    return released


def _released_by(app: App, choice: Choice, queued: list[Session]) -> list[Session]:
    match choice.name:
        case "auto_advance":
            return [session for session in queued if app.choices.auto_for(session.first_cwd) is None]
        case "skip_advance_on_question":
            armed = [session for session in app.sessions.live() if app.notes.with_status(session.id, "armed")]
            return armed + [session for session in queued if facts.auto_is_on(app, session)]
    return []


def _command(choice: Choice) -> str:
    if choice.kind == "auto":
        return shlex.join(["thenq", "auto", choice.name, "on"])
    return shlex.join(["thenq", "config", "set", choice.name, msgspec.json.encode(choice.value).decode()])


def _identity(choice: Choice) -> str:
    return f"{choice.kind}:{choice.name}"
