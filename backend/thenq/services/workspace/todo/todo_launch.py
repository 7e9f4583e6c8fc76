"""What a TODO.md adds to an agent's start: conversations to resume, and `> dangerous`."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from thenq.agents import registry
from thenq.agents.base import Agent
from thenq.core.sessions.session import Session
from thenq.core.text import one_line
from thenq.services.app import App
from thenq.services.sessions import restorable
from thenq.services.workspace.todo import todo_file

MAX_SECTIONS = 200


class Resumable(Struct, frozen=True):
    """A past conversation."""

    id: str
    agent: str
    title: str
    cwd: str
    modified_at: float
    # Whether its agent still has it. If not, its section goes on with a new conversation.
    is_saved: bool
    tab: Session | None = None


def conversations(app: App, directory: str, environment: Mapping[str, str]) -> list[Resumable]:
    """The sections with a uuid: at a project's root all, and below it those whose session ran there."""
    file = todo_file.readable(directory)
    if file is None or not file.sections:
        return []
    linked = {link.uuid: [session_id] for session_id, link in app.todo_links.all().items()}
    found: dict[str, Resumable] = {}
    for section in file.sections[-MAX_SECTIONS:]:
        uuid, label = section.uuid, one_line(todo_file.shown(section.label))
        if uuid is None or uuid in found or uuid != one_line(todo_file.shown(uuid)):
            continue
        tabs = app.sessions.of_conversation(uuid)[::-1] or map(app.sessions.find, linked.get(uuid, ()))
        here = (each for each in tabs if each and Path(each.cwd).is_relative_to(file.root))
        if tab := min(here, key=lambda each: each.ended, default=None):
            is_saved = restorable.conversation_of(app, tab) == uuid
            found[uuid] = Resumable(uuid, tab.agent, label, tab.cwd, tab.since, is_saved, tab)
        else:
            agent, root = registry.DEFAULT, str(file.root)
            is_saved = agent.has_conversation(agent.home(environment), root, uuid)
            found[uuid] = Resumable(uuid, agent.id, label, root, file.path.stat().st_mtime, is_saved)
    return [each for each in found.values() if directory in (each.cwd, str(file.root))]


def keep_section(app: App, tab: Session) -> None:
    """The tab is about to begin a new conversation, and keeps the section of its old one."""
    with app.todo_lock:
        app.todo_links.update(tab.id, uuid=tab.conversation.id)


def permission_arguments(app: App, tab: Session, agent: Agent, warnings: list[str]) -> tuple[str, ...]:
    """Read at every start and never stored, so that taking the line out takes the flag away."""
    file = todo_file.readable(tab.first_cwd)
    section = todo_file.own_section(app, tab, file.sections if file else [])
    if file is None or section is None or not section.dangerous:
        return ()
    ignored = f"`> dangerous` in {file.path} is ignored"
    if agent.skip_permissions_flag is None:
        warnings.append(f"{ignored}: thenq knows no such flag of {agent.name}.")
    elif not todo_file.allows_danger(app, file, section):
        warnings.append(f"{ignored} until you confirm it. See `thenq todo show {tab.id}`.")
    else:
        return (agent.skip_permissions_flag,)
    return ()
