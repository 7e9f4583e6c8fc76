"""Starts a session in one step, with its preset, worktree and first note, or resumes a past conversation."""

import os
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.ids import NoteId, SessionId
from thenq.core.sessions.session import Session
from thenq.core.time_format import iso
from thenq.services.app import App
from thenq.services.projects import known_projects, presets
from thenq.services.projects.launch import launcher
from thenq.services.projects.launch.first_note import FirstNote, failed_tabs
from thenq.services.projects.launch.launcher import LaunchPlan
from thenq.services.projects.project_views import Conversation, Started
from thenq.services.projects.worktrees import creation
from thenq.services.projects.worktrees.worktree_list import Repository
from thenq.services.sessions import discovery, project_settings, restorable, tabs
from thenq.services.sessions.project_settings import Resolved
from thenq.services.workspace.todo import todo_launch
from thenq.services.workspace.todo.todo_launch import Resumable

# By its folder: a worktree that was made for a session whose container did not come up.
_UNUSED = "unused-worktree:"


class StartOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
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


def start(app: App, asked: StartOptions) -> Started:
    directory, branch = str(known_projects.existing_directory(asked.path)), asked.branch
    _validate(asked)
    note = FirstNote(app, directory, asked.text, asked.note)
    resolved = project_settings.of(app, directory)
    warnings = list(resolved.warnings)
    plan, tab = _plan(app, asked, directory, resolved, warnings)
    unused = None if branch is None else _unused_worktree(app, directory, branch)
    try:
        launcher.check(plan, directory)
    except ThenqError as error:
        raise note.failure(str(error), unused) from None
    if unused is not None:
        directory = unused
    elif branch is not None:
        made = creation.create(app, directory, branch, base=asked.base, copy_conversations=asked.copy_conversations)
        directory, warnings = str(known_projects.existing_directory(made.path)), [*warnings, *made.warnings]
    try:
        launcher.start_container(plan, directory)
    except ThenqError as error:
        made_already = f" The worktree {directory} stays, for the next try." if branch else ""
        app.choices.remember(_UNUSED + directory, branch)
        raise note.failure(f"{error}{made_already}", unused) from None
    app.choices.remember(_UNUSED + directory, None)
    tab = tab or tabs.blank_tab(app, plan.agent, directory)
    if tab.conversation.id != plan.conversation:
        todo_launch.keep_section(app, tab)
    session = launcher.launch(app, plan, tab, note=note)
    known_projects.mark_used(app, directory)
    return Started(session.id, session.cwd, note.id, list(dict.fromkeys(warnings)), resolved.trust_warning)


def conversations(app: App, path: str) -> list[Conversation]:
    directory = str(known_projects.existing_directory(path))
    found = sorted(_past_conversations(app, directory, dict(os.environ)), key=lambda each: -each.modified_at)
    return [Conversation(it.id, it.agent, it.title, it.cwd, iso(it.modified_at), _holder(app, it)) for it in found]


def _validate(asked: StartOptions) -> None:
    if asked.text is not None and asked.note is not None:
        raise ThenqError("Give the first note as text or as a note from the ideabox, not both.")
    if asked.conversation is not None and asked.branch is not None:
        raise ThenqError("A conversation is resumed in its own directory, not in a new worktree.")
    if asked.base is not None and asked.branch is None:
        raise ThenqError("A base needs a branch to make from it.")


def _plan(
    app: App, asked: StartOptions, cwd: str, resolved: Resolved, warnings: list[str]
) -> tuple[LaunchPlan, Session | None]:
    """With the tab of the conversation, if one is to be resumed."""
    environment, default = asked.environment or dict(os.environ), resolved.values.default_preset
    name, preset = presets.chosen(app, resolved, asked.preset)
    app.settings_file.require("presets", name)
    app.settings_file.require("projects")
    agent = presets.agent_of(app, preset)
    if default and asked.preset is None and not presets.find_name(default, [name]):
        warnings.append(f"default_preset is {default[:100]!r}, which is no preset here, so {name!r} is used.")
    if asked.conversation is None:
        return LaunchPlan(resolved.values, name, preset, agent, environment), None
    tab, conversation = _tab_to_resume(app, cwd, asked.conversation, environment)
    if asked.preset is not None and agent.id != tab.agent:
        raise ThenqError(f"The preset {name!r} does not start {tab.agent_name}, whose conversation that is.")
    agent, before = app.agents.of(tab), tab.place.launch
    if asked.preset is None:
        name, preset = presets.for_agent(app, resolved, agent, before.preset if before else name)
    plan = LaunchPlan(resolved.values, name, preset, agent, environment)
    return launcher.resuming(app, plan, tab, conversation, warnings), tab


def _unused_worktree(app: App, directory: str, branch: str) -> str | None:
    """The one that an earlier try has made, before its agent failed to start."""
    repository = Repository(directory)
    is_remote = branch in repository.branches and not repository.is_local(branch)
    tree = repository.tree_of(branch.partition("/")[2] if is_remote else branch)
    if tree is None or tree.is_main or tree.git_dir is None or repository.sessions_in(app, tree):
        return None
    path = str(tree.path)
    return path if app.choices.recall(_UNUSED + path) == branch or failed_tabs(app, path) else None


def _past_conversations(app: App, directory: str, environment: Mapping[str, str]) -> list[Resumable]:
    """The agents' own conversations, and the sections of the project's TODO.md, whose labels go first."""
    found = {
        past.id: Resumable(past.id, agent.id, past.title, directory, past.modified_at, is_saved=True)
        for agent in app.agents.by_id.values()
        for past in agent.past_conversations(agent.home(environment), directory)
    }
    for section in todo_launch.conversations(app, directory, environment):
        known = found.get(section.id)
        found[section.id] = replace(known, title=section.title or known.title) if known else section
    return list(found.values())


def _holder(app: App, past: Resumable) -> SessionId | None:
    live = past.tab if past.tab and not past.tab.ended else restorable.live_session_of(app, past.id)
    return live.id if live else None


def _tab_to_resume(app: App, directory: str, prefix: str, environment: Mapping[str, str]) -> tuple[Session, str | None]:
    """The tab that the conversation has had, or a new one; and the conversation, if it can still be opened."""
    discovery.catch_up(app)
    known = (past for past in _past_conversations(app, directory, environment) if past.cwd == directory)
    matches = [past for past in known if prefix and past.id.startswith(prefix)]
    matches = [past for past in matches if past.id == prefix] or matches
    if len(matches) != 1:
        how_many = "Several conversations" if matches else "No conversation"
        raise NotFoundError(f"{how_many} of {directory} match{'' if matches else 'es'} {prefix[:100]!r}.")
    past = matches[0]
    if (live := _holder(app, past)) is not None:
        raise ThenqError(f"That conversation is open already, in the session {live}.")
    earlier = (tab for tab in reversed(app.sessions.of_conversation(past.id)) if tab.cwd == directory)
    tab = next(earlier, past.tab) or tabs.blank_tab(app, app.agents.named(past.agent), directory)
    return tab.with_conversation(id=past.id), past.id if past.is_saved else None
