"""What a session is called, its colour, and finding it by what the user typed."""

import os
from pathlib import PurePath

from thenq.core.ids import IDEABOX, SessionId, is_session_tab, is_shared_tab
from thenq.core.machines import machine_of, on_machine
from thenq.core.sessions import colors, targets
from thenq.core.sessions.colors import ColorSource
from thenq.core.sessions.session import GIVEN_NAME, Session
from thenq.services.app import App
from thenq.store.settings.schema import SessionSettings
from thenq.system import paths


def settings_of(app: App, session: Session) -> SessionSettings:
    """The entry under `sessions` in the settings, if one is meant for this session."""
    if not (entries := app.settings.sessions):
        return SessionSettings()
    pane, address = session.place.pane and session.place.pane.id, session.place.pane_address or ""
    keys = session.id, pane, address, address.partition(":")[0], session.first_cwd, _own_name(session), folder(session)
    return next((entries[key] for key in keys if key in entries), SessionSettings())


def label(app: App, session: Session) -> str:
    name = _own_name(session) if app.settings.use_claude_session_name else folder(session)
    return settings_of(app, session).label or session.appearance.titles.get(GIVEN_NAME) or name


def labels_of(app: App, session_ids: set[SessionId | None]) -> dict[SessionId | None, str]:
    return {each: IDEABOX if each is None else tab_label(app, each) for each in session_ids}


def tab_label(app: App, tab: SessionId) -> str:
    """For any tab. A pool goes by its project's name, and a plan by its id."""
    if is_session_tab(tab):
        return label(app, app.sessions.get(tab))
    if machine_of(tab) and not is_shared_tab(tab):
        return app.remotes.label_of(tab)
    kind, _, name = tab.partition(":")
    short = PurePath(name).name or name
    return f"{kind} {on_machine(machine, short) if (machine := machine_of(tab)) else short}".rstrip()


def color(app: App, session: Session) -> tuple[str, ColorSource]:
    settings = app.settings
    choices: dict[ColorSource, str | None] = {
        "settings": settings_of(app, session).color,
        "agent": colors.parse(session.appearance.agent_color) if settings.use_claude_agent_color else None,
        "theme": session.appearance.theme_color if settings.use_claude_theme_color else None,
    }
    chosen = ((value, source) for source, value in choices.items() if value)
    return next(chosen, (session.appearance.palette_color, "palette"))


def resolve(app: App, target: str) -> Session:
    sessions = app.sessions.shown()
    if (known := app.sessions.find(SessionId(target))) is not None:
        return known
    labels = {session.id: label(app, session) for session in sessions}
    return targets.resolve(target, _folders(target), sessions, labels)


def as_directory(target: str) -> str | None:
    """Its real path, if it names a directory."""
    path = paths.from_user(target)
    return str(path.resolve()) if target and os.path.isdir(path) else None  # noqa: PTH112 (pathlib raises for a long name)


def resolve_tab(app: App, target: str) -> SessionId:
    return IDEABOX if target == IDEABOX else resolve(app, target).id


def _folders(target: str) -> list[str]:
    """A path also stands for the folders above it, up to its checkout's root: past that lies another project."""
    directory = as_directory(target)
    folders = [directory] if directory else []
    for parent in PurePath(directory).parents if directory and targets.is_path(target) else ():
        if os.path.lexists(PurePath(folders[-1], ".git")):
            break
        folders.append(str(parent))
    return folders


def _own_name(session: Session) -> str:
    return next((title for _, title in sorted(session.appearance.titles.items()) if title), folder(session))


def folder(session: Session) -> str:
    return PurePath(session.first_cwd).name or session.first_cwd
