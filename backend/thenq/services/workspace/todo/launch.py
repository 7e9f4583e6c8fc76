"""What a TODO.md means for starting an agent: sections to take up again, and `> dangerous`."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from thenq.agents import registry
from thenq.agents.base import Agent
from thenq.core.ids import SessionId
from thenq.core.sessions.session import Session
from thenq.core.text import one_line
from thenq.services.app import App
from thenq.services.sessions import restorable
from thenq.services.workspace.todo import todo_file, trust

MAX_SECTIONS = 200


class Past(Struct, frozen=True):
    """A conversation to take up again."""

    id: str
    agent: str
    title: str
    cwd: str
    modified_at: float
    # Its agent still has it. If not, its section goes on with a new one.
    is_saved: bool
    tab: Session | None = None


def listed(app: App, directory: str, environment: Mapping[str, str]) -> list[Past]:
    """The sections with a uuid: at a project's root all, and below it those whose session ran there."""
    file = todo_file.readable(directory)
    if file is None or not file.sections:
        return []
    linked = {link.uuid: session_id for session_id, link in app.todo_links.all().items()}
    found: dict[str, Past] = {}
    for section in file.sections[-MAX_SECTIONS:]:
        uuid, label = section.uuid, one_line(todo_file.shown(section.label))
        if uuid is None or uuid in found or uuid != one_line(todo_file.shown(uuid)):
            continue
        tabs: list[Session | None] = [*app.sessions.of_conversation(uuid)] or [
            app.sessions.find(SessionId(linked.get(uuid, "")))
        ]
        here = (each for each in reversed(tabs) if each and Path(each.cwd).is_relative_to(file.root))
        if tab := min(here, key=lambda each: each.ended, default=None):
            found[uuid] = Past(
                uuid, tab.agent, label, tab.cwd, tab.since, restorable.conversation_of(app, tab) == uuid, tab
            )
        else:
            agent, root = registry.DEFAULT, str(file.root)
            is_saved = agent.has_conversation(agent.home(environment), root, uuid)
            found[uuid] = Past(uuid, agent.id, label, root, file.path.stat().st_mtime, is_saved)
    return [each for each in found.values() if directory in (each.cwd, str(file.root))]


def hand_on(app: App, tab: Session) -> None:
    """The tab is about to begin a new conversation, and keeps the section of its old one."""
    with app.todo_lock:
        app.todo_links.save(tab.id, replace(app.todo_links.of(tab.id), uuid=tab.conversation.id))


def permission_arguments(app: App, tab: Session, agent: Agent, warnings: list[str]) -> tuple[str, ...]:
    """Read at every start and never stored, so that taking the line out takes the flag away."""
    file = todo_file.readable(tab.first_cwd)
    section = todo_file.own_section(app, tab, file.sections if file else [])
    if file is None or section is None or not section.dangerous:
        return ()
    if agent.skip_permissions_flag is None:
        warnings.append(f"`> dangerous` in {file.path} is ignored: thenq knows no such flag of {agent.name}.")
    elif not trust.is_dangerous(app, file, section):
        warnings.append(
            f"`> dangerous` in {file.path} is ignored until you confirm it. See `thenq todo show {tab.id}`."
        )
    else:
        return (agent.skip_permissions_flag,)
    return ()
