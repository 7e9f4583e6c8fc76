"""A new session in one step: preset, worktree, first note. Or a past conversation, taken up again."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from thenq.agents import registry
from thenq.core import holds
from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.note import IDEABOX, WAITING, Note, checked_text
from thenq.core.session import Session
from thenq.services import (
    discover,
    launcher,
    naming,
    offers,
    present,
    presets,
    project_settings,
    projects,
    queue,
    send,
    tabs,
    worktrees,
)
from thenq.services.app import App
from thenq.services.project_views import Conversation, Started
from thenq.system import launch


class Wish(Struct, frozen=True, kw_only=True):
    path: str
    preset: str | None = None
    branch: str | None = None
    base: str | None = None
    copy_conversations: bool | None = None
    # The first note: its text, or the id of a note in the ideabox.
    text: str | None = None
    note: str | None = None
    conversation: str | None = None
    # The caller's, so that the agent starts as it would in the caller's shell. By default, thenq's own.
    environment: dict[str, str] | None = None


def start(app: App, wish: Wish, extra_arguments: tuple[str, ...] = ()) -> Started:
    directory = directory_of(wish.path)
    _validate(app, wish)
    environment = wish.environment or launch.child_environment()
    resolved = project_settings.of(app, directory)
    name, preset = presets.chosen(resolved, wish.preset)
    agent, tab, warnings = presets.agent_of(preset), None, resolved.warnings
    if wish.conversation is not None:
        tab = _adopted(app, directory, wish.conversation, environment)
        if wish.preset is None:
            name, preset = presets.for_agent(resolved, registry.of(tab), tab.launch.preset if tab.launch else name)
        elif agent.id != tab.agent:
            raise ThenqError(f"The preset {name!r} does not start {tab.agent_name}, whose conversation that is.")
        agent = registry.of(tab)
    plan = launcher.Plan(
        settings=resolved.values,
        preset_name=name,
        preset=preset,
        agent=agent,
        environment=environment,
        extra_arguments=extra_arguments,
        conversation=tab.conversation if tab else None,
    )
    try:
        launcher.check(plan, directory)
    except ThenqError as error:
        raise _keeping_text(app, wish, error) from None
    if wish.branch is not None:
        made = worktrees.create(app, directory, wish.branch, base=wish.base, copy_conversations=wish.copy_conversations)
        directory, warnings = directory_of(made.path), [*warnings, *made.warnings]
    try:
        launcher.bring_up(plan, directory)
    except ThenqError as error:
        made_already = f" The worktree {directory} stays." if wish.branch else ""
        raise _keeping_text(app, wish, ThenqError(f"{error}{made_already}")) from None
    notes: list[Note] = []
    tab = tab or tabs.blank_tab(app, agent, directory)
    session = launcher.launch(app, plan, tab, furnish=lambda opened: notes.extend(_first_note(app, wish, opened)))
    projects.mark_used(app, directory)
    return Started(session.id, session.cwd, notes[0].id if notes else None, list(dict.fromkeys(warnings)))


def conversations(app: App, path: str) -> list[Conversation]:
    directory, environment = directory_of(path), launch.child_environment()
    found = [
        (past, agent, offers.holder(app, past.id))
        for agent in registry.AGENTS.values()
        for past in agent.past_conversations(agent.home(environment), directory)
    ]
    return [
        Conversation(past.id, agent.id, past.title, directory, present.iso(past.modified_at), live.id if live else None)
        for past, agent, live in sorted(found, key=lambda each: -each[0].modified_at)
    ]


def directory_of(path: str) -> str:
    directory = None if "\0" in path else naming.as_directory(path)
    if directory is None:
        raise NotFoundError(f"{path[:300]!r} is not a directory.")
    return directory


def _validate(app: App, wish: Wish) -> None:
    if wish.text is not None and wish.note is not None:
        raise ThenqError("Give the first note as text or as a note from the ideabox, not both.")
    if wish.conversation is not None and wish.branch is not None:
        raise ThenqError("A conversation is resumed in its own directory, not in a new worktree.")
    if wish.base is not None and wish.branch is None:
        raise ThenqError("A base needs a branch to make from it.")
    if wish.text is not None:
        checked_text(wish.text)
    if wish.note is not None:
        _require_idea(app, wish.note)


def _require_idea(app: App, note_id: str) -> None:
    note = app.notes.get(note_id)
    if note.session is not None or note.status not in WAITING:
        raise ThenqError(f"The note {note.id} is not waiting in the ideabox.")


def _first_note(app: App, wish: Wish, session: Session) -> list[Note]:
    if wish.note is not None:
        _require_idea(app, wish.note)
        note = queue.move(app, wish.note, session.id)
    elif wish.text is not None:
        note = queue.add(app, wish.text, session.id)
    else:
        return []
    return [send.mark_armed(app, note, holds.overridable(force=False, now=False))]


def _keeping_text(app: App, wish: Wish, error: ThenqError) -> ThenqError:
    if wish.text is None:
        return error
    kept = next((note for note in app.notes.open(IDEABOX) if note.text == checked_text(wish.text)), None)
    return ThenqError(f"{error} The note is kept in the ideabox as {(kept or queue.add(app, wish.text, None)).id}.")


def _adopted(app: App, directory: str, prefix: str, environment: Mapping[str, str]) -> Session:
    """The tab that the conversation has had, or a new one."""
    matches = [
        (agent, past)
        for agent in registry.AGENTS.values()
        for past in agent.past_conversations(agent.home(environment), directory)
        if prefix and past.id.startswith(prefix)
    ]
    if len(matches) != 1:
        how_many = "Several conversations" if matches else "No conversation"
        raise NotFoundError(f"{how_many} of {directory} match{'' if matches else 'es'} {prefix[:100]!r}.")
    agent, past = matches[0]
    discover.catch_up(app)
    if (live := offers.holder(app, past.id)) is not None:
        raise ThenqError(f"That conversation is open already, in the session {live.id}.")
    earlier = (tab for tab in reversed(app.sessions.of_conversation(past.id)) if tab.cwd == directory)
    return next(earlier, None) or replace(tabs.blank_tab(app, agent, directory), conversation=past.id)
