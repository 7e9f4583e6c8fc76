"""Bringing back the sessions that were lost, and saying which are not to come back."""

import contextlib
import os
import signal
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from thenq.core.errors import ThenqError
from thenq.core.ids import SessionId
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.projects import presets, project_settings
from thenq.services.projects.launch import launcher
from thenq.services.projects.project_views import Restorable, Restored
from thenq.services.sessions import discovery, exits, naming, resume_check
from thenq.services.sessions import restorable as offers
from thenq.services.workspace.todo import launch as todo_launch
from thenq.services.workspace.todo import sync as todo_sync
from thenq.system import threads
from thenq.system.process import processes
from thenq.system.tmux import sessions as tmux_sessions

# An agent reports its end a moment before its process is gone.
_EXIT_SECONDS = 5
# How long the answer waits for the agents to come up.
_START_SECONDS = 30


def restorable(app: App) -> list[Restorable]:
    _settle(app)
    return [
        Restorable(
            each.id,
            naming.label(app, each),
            each.agent_name,
            each.cwd,
            len(app.notes.open(each.id)),
            offers.conversation_of(app, each) is not None,
        )
        for each in offers.offered(app)
    ]


def restore(app: App, ids: list[SessionId] | None, environment: Mapping[str, str] | None = None) -> list[Restored]:
    """One that is running is left alone. One that cannot be started says why, and the others still come back."""
    with app.restore_lock:
        offered = _current_offers(app)
        wanted = offered if ids is None else [app.sessions.get(each) for each in dict.fromkeys(ids)]
        if any(session.report is not None for session in wanted):
            raise ThenqError("This row is a script's report, which has no agent to start.")
        begun = [_bring_back(app, each, environment or dict(os.environ)) for each in wanted if each.ended]
    threads.until(lambda: all(_has_settled(app.sessions.get(each.session)) for each in begun), _START_SECONDS)
    return [each if each.failure else _outcome(app, each) for each in begun]


def decline(app: App, ids: list[SessionId] | None) -> None:
    """Their tabs and notes stay."""
    ids = [session.id for session in _current_offers(app)] if ids is None else ids
    with app.database.transaction():
        for session in map(app.sessions.get, ids):
            if session.ended:
                app.sessions.save(session.with_exit(kind="quit"))


def disable(app: App, session_id: SessionId, on: bool) -> None:
    with app.database.transaction():
        app.sessions.save(replace(app.sessions.get(session_id), disabled=on))


def quit_agent(app: App, session_id: SessionId) -> None:
    """A pane that thenq has made is closed. In the user's own, only the agent ends."""
    with app.database.transaction():
        session = app.sessions.get(session_id)
        if session.ended or session.place.pane is None:
            raise ThenqError("Only an agent that is running in tmux can be quit from here.")
        app.sessions.save(session.with_exit(kind="quit"))
    if session.place.launch and session.place.launch.leader and processes.current(session.place.launch.leader):
        tmux_sessions.close(session.place.pane)
    elif session.place.process and processes.current(session.place.process):
        with contextlib.suppress(ProcessLookupError):
            os.kill(session.place.process.pid, signal.SIGTERM)
            # A suspended one would not hear it.
            os.kill(session.place.process.pid, signal.SIGCONT)


def _current_offers(app: App) -> list[Session]:
    discovery.catch_up(app)
    _settle(app)
    return offers.offered(app)


def _settle(app: App) -> None:
    for session in app.sessions.exited("unclear"):
        exits.settle(app, session)
    for session in app.sessions.exited("lost"):
        todo_sync.try_sync(app, session.id)


def _bring_back(app: App, session: Session, environment: Mapping[str, str]) -> Restored:
    warnings: list[str] = []
    trust_warning = None
    try:
        if not Path(session.cwd).is_dir():
            raise ThenqError(f"Its directory {session.cwd} is gone.")
        resolved = project_settings.of(app, session.cwd)
        plan = _plan(app, session, resolved, environment, warnings)
        app.settings_file.require("presets", session.place.launch.preset if session.place.launch else plan.preset_name)
        app.settings_file.require("projects")
        trust_warning = resolved.trust_warning if resolved.trust_warning in warnings else None
        launcher.check(plan, session.cwd)
        _await_exit(session)
        launcher.bring_up(plan, session.cwd)
        launched = launcher.launch(app, plan, session, restores=True)
    except ThenqError as error:
        return _failed(app, Restored(session.id, session.cwd, None, warnings, trust_warning), str(error))
    if plan.conversation is None and launched.outcome.failure == resume_check.not_saved(app, launched):
        warnings.append(f"{naming.label(app, launched)}: {launched.outcome.failure}")
    return Restored(session.id, session.cwd, None, warnings, trust_warning)


def _has_settled(session: Session) -> bool:
    return not session.starting or session.turn.status == "waiting"


def _outcome(app: App, begun: Restored) -> Restored:
    session = app.sessions.get(begun.session)
    if session.ended:
        return _failed(app, begun, session.exit.start_failure or app.text("launch.gone"))
    if cause := resume_check.failure_of(session):
        return _with_failure(begun, f"{naming.label(app, session)}: {cause}")
    return replace(begun, starting=session.starting)


def _failed(app: App, begun: Restored, cause: str) -> Restored:
    with app.database.transaction():
        if (stored := app.sessions.get(begun.session)).ended:
            app.sessions.save(stored.with_exit(start_failure=cause))
    return _with_failure(begun, app.text("restore.failed", tab=naming.label(app, stored), cause=cause))


def _with_failure(begun: Restored, failure: str) -> Restored:
    return replace(begun, failure=failure, warnings=[*begun.warnings, failure])


def _plan(
    app: App, session: Session, resolved: project_settings.Resolved, environment: Mapping[str, str], warnings: list[str]
) -> launcher.Plan:
    """The command line of an agent that thenq did not start is never replayed: it may hold a prompt."""
    agent, before = app.agents.named(session.agent), session.place.launch
    settings = resolved.values
    if before is None or not before.in_container:
        settings = replace(settings, devcontainer_up=None, devcontainer_exec=None)
    name, preset = presets.for_agent(app, resolved, agent, before.preset if before else None)
    if before is not None and before.in_container and not settings.devcontainer_exec:
        raise ThenqError("It ran in a devcontainer, and the project's devcontainer_exec is gone or no longer trusted.")
    if before is not None and name != before.preset:
        warnings += [f"The preset {before.preset!r} is not there any more, so {name!r} is used.", *resolved.warnings]
    if agent.home_variable and session.place.agent_home not in (None, str(agent.home(environment))):
        environment = {**environment, agent.home_variable: str(session.place.agent_home)}
    return launcher.Plan(
        settings=settings,
        preset_name=name,
        preset=preset,
        agent=agent,
        environment=environment,
        extra_arguments=before.extra_arguments if before else (),
        passing_arguments=todo_launch.permission_arguments(app, session, agent, warnings),
        conversation=offers.conversation_of(app, session),
    )


def _await_exit(session: Session) -> None:
    process = session.place.process
    if process is not None and not threads.until(lambda: processes.current(process) is None, _EXIT_SECONDS):
        raise ThenqError(f"Its agent is still running, as process {process.pid}.")
