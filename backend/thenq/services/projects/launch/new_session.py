"""A new session in one step: preset, worktree, first note. Or a past conversation, taken up again."""

import os
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.ids import NoteId
from thenq.core.notes.note import Note, checked_text
from thenq.core.sessions.session import Session
from thenq.core.time_format import iso
from thenq.services.app import App
from thenq.services.projects import presets, project_settings, projects
from thenq.services.projects.launch import first_note, launcher
from thenq.services.projects.project_views import Conversation, Started
from thenq.services.projects.worktrees import creation as worktrees
from thenq.services.projects.worktrees.listing import Repository
from thenq.services.sessions import discovery, restorable, tabs
from thenq.services.workspace.todo import launch as todo_launch
from thenq.services.workspace.todo.launch import Past

# By its folder: a worktree that was made for a session whose container did not come up.
_UNUSED = "unused-worktree:"


class Wish(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    path: str
    preset: str | None = None
    branch: str | None = None
    base: str | None = None
    copy_conversations: bool | None = None
    # The first note: its text, or the id of a note in the ideabox.
    text: str | None = None
    note: NoteId | None = None
    conversation: str | None = None
    # The caller's, so that the agent starts as it would in the caller's shell. By default, thenq's own.
    environment: dict[str, str] | None = None


def start(app: App, wish: Wish, extra_arguments: tuple[str, ...] = ()) -> Started:
    directory = asked_for = str(projects.directory_of(wish.path))
    _validate(app, wish)
    environment = wish.environment or dict(os.environ)
    resolved = project_settings.of(app, directory)
    name, preset = presets.chosen(app, resolved, wish.preset)
    app.settings_file.require("presets", name)
    app.settings_file.require("projects")
    agent, tab, conversation, warnings = presets.agent_of(app, preset), None, None, list(resolved.warnings)
    if (default := resolved.values.default_preset) and wish.preset is None and not presets.spelled(default, [name]):
        warnings.append(f"default_preset is {default[:100]!r}, which is no preset here, so {name!r} is used.")
    if wish.conversation is not None:
        tab, conversation = _adopted(app, directory, wish.conversation, environment)
        if wish.preset is None:
            name, preset = presets.for_agent(
                app, resolved, app.agents.of(tab), tab.place.launch.preset if tab.place.launch else name
            )
        elif agent.id != tab.agent:
            raise ThenqError(f"The preset {name!r} does not start {tab.agent_name}, whose conversation that is.")
        agent = app.agents.of(tab)
    plan = launcher.Plan(
        settings=resolved.values,
        preset_name=name,
        preset=preset,
        agent=agent,
        environment=environment,
        extra_arguments=extra_arguments,
        passing_arguments=todo_launch.permission_arguments(app, tab, agent, warnings) if tab else (),
        conversation=conversation,
    )
    unused = None if wish.branch is None else _unused_worktree(app, directory, wish.branch)
    try:
        launcher.check(plan, directory)
    except ThenqError as error:
        raise _keeping_text(app, wish, asked_for, unused, str(error)) from None
    if unused is not None:
        directory = unused
    elif wish.branch is not None:
        made = worktrees.create(app, directory, wish.branch, base=wish.base, copy_conversations=wish.copy_conversations)
        directory, warnings = str(projects.directory_of(made.path)), [*warnings, *made.warnings]
    try:
        launcher.bring_up(plan, directory)
    except ThenqError as error:
        made_already = f" The worktree {directory} stays, for the next try." if wish.branch else ""
        app.choices.remember(_UNUSED + directory, wish.branch)
        raise _keeping_text(app, wish, asked_for, unused, f"{error}{made_already}") from None
    app.choices.remember(_UNUSED + directory, None)
    notes: list[Note | None] = []
    tab = tab or tabs.blank_tab(app, agent, directory)
    if tab.conversation.id != conversation:
        todo_launch.hand_on(app, tab)

    def furnish(opened: Session) -> None:
        notes.append(first_note.give(app, opened, asked_for, text=wish.text, idea=wish.note))

    session = launcher.launch(app, plan, tab, furnish=furnish)
    projects.mark_used(app, directory)
    note = next((note.id for note in notes if note), None)
    return Started(session.id, session.cwd, note, list(dict.fromkeys(warnings)), resolved.trust_warning)


def conversations(app: App, path: str) -> list[Conversation]:
    directory = str(projects.directory_of(path))
    found = sorted(_known(app, directory, dict(os.environ)), key=lambda each: -each.modified_at)
    return [
        Conversation(each.id, each.agent, each.title, each.cwd, iso(each.modified_at), live.id if live else None)
        for each in found
        for live in [_holder(app, each)]
    ]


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
        first_note.require_idea(app, wish.note)


def _unused_worktree(app: App, directory: str, branch: str) -> str | None:
    """The one that an earlier try has made, before its agent failed to start."""
    repository = Repository(directory)
    is_remote = branch in repository.branches and not repository.is_local(branch)
    tree = repository.tree_of(branch.partition("/")[2] if is_remote else branch)
    if tree is None or tree.is_main or tree.git_dir is None or repository.sessions_in(app, tree):
        return None
    path = str(tree.path)
    return path if app.choices.recall(_UNUSED + path) == branch or first_note.failed_tabs(app, path) else None


def _keeping_text(app: App, wish: Wish, directory: str, worktree: str | None, cause: str) -> ThenqError:
    if wish.text is None:
        return ThenqError(cause)
    note = first_note.keep(app, wish.text, directory, worktree)
    return ThenqError(f"{cause} The note is kept in the ideabox as {note.id}.")


def _known(app: App, directory: str, environment: Mapping[str, str]) -> list[Past]:
    """The agents' own conversations, and the sections of the project's TODO.md, whose labels go first."""
    found = {
        past.id: Past(past.id, agent.id, past.title, directory, past.modified_at, is_saved=True)
        for agent in app.agents.by_id.values()
        for past in agent.past_conversations(agent.home(environment), directory)
    }
    for section in todo_launch.listed(app, directory, environment):
        known = found.get(section.id)
        found[section.id] = replace(known, title=section.title or known.title) if known else section
    return list(found.values())


def _holder(app: App, past: Past) -> Session | None:
    return past.tab if past.tab and not past.tab.ended else restorable.holder(app, past.id)


def _adopted(app: App, directory: str, prefix: str, environment: Mapping[str, str]) -> tuple[Session, str | None]:
    """The tab that the conversation has had, or a new one; and the conversation, if it can still be opened."""
    discovery.catch_up(app)
    known = (past for past in _known(app, directory, environment) if past.cwd == directory)
    matches = [past for past in known if prefix and past.id.startswith(prefix)]
    matches = [past for past in matches if past.id == prefix] or matches
    if len(matches) != 1:
        how_many = "Several conversations" if matches else "No conversation"
        raise NotFoundError(f"{how_many} of {directory} match{'' if matches else 'es'} {prefix[:100]!r}.")
    past = matches[0]
    if (live := _holder(app, past)) is not None:
        raise ThenqError(f"That conversation is open already, in the session {live.id}.")
    earlier = (tab for tab in reversed(app.sessions.of_conversation(past.id)) if tab.cwd == directory)
    tab = next(earlier, past.tab) or tabs.blank_tab(app, app.agents.named(past.agent), directory)
    return tab.with_conversation(id=past.id), past.id if past.is_saved else None
