"""A session that thenq has launched, until its agent shows an input box or gives up."""

import contextlib
import os
import time

from msgspec.structs import replace

from thenq.agents import registry
from thenq.agents.base import Agent
from thenq.core.errors import ThenqError
from thenq.core.sessions.events import Exited
from thenq.core.sessions.screen import Screen
from thenq.core.sessions.session import Launch, Process, Session
from thenq.core.text import one_line
from thenq.services.app import App
from thenq.services.sessions import exits, locations, resume_check, tabs, transitions
from thenq.system import tmux
from thenq.system.process import processes
from thenq.system.process.processes import Details
from thenq.system.tmux import sessions as tmux_sessions

# An agent whose screen is not recognised counts as started after this long.
PATIENCE_SECONDS = 60
# An agent is the pane's foreground job, or up to this many launchers below it.
_MAX_DEPTH = 4
_QUOTED_CHARS = 400


def advance(app: App, session_id: str) -> Session:
    with tabs.launching(app, session_id):
        session = app.sessions.get(session_id)
        launch = session.launch
        if not session.starting or launch is None:
            return session
        if launch.leader is None or session.pane is None:
            return fail(app, session, "thenq was stopped before it had started the agent.")
        if processes.current(launch.leader) is None:
            return _after_exit(app, session, launch)
        found = _own_agent(session, launch.leader)
        screen = Screen("unknown")
        with contextlib.suppress(ThenqError):
            screen = (found[0] if found else registry.of(session)).watch_screen(tmux.capture(session.pane))
        is_overdue = found and screen.kind == "unknown" and time.time() - session.since > PATIENCE_SECONDS
        if screen.kind != "input" and not is_overdue:
            return _change(app, session, status=screen.status, dialog=one_line(screen.reply or "", 500) or None)
        with contextlib.suppress(ThenqError):
            tmux_sessions.stop_keeping(session.pane)
        # It may have started between the search and the look.
        if session.process is None and (found := found or _own_agent(session, launch.leader)):
            session = tabs.join(app, session, found[0], locations.completed(app, *found))
        # With no agent to be seen below it, the pane's own process stands for one.
        wrapping = {"process": launch.leader, "wrapped": True, "clear_command": None} if session.process is None else {}
        # Behind a terminal of its own, as under `script`, the agent is not the session's process.
        agent = found or agent_below(launch.leader.pid)
        argv = agent[1].argv if agent else processes.command_line(launch.leader.pid)
        with app.database.transaction():
            checked = resume_check.checked(app, app.sessions.get(session.id), argv)
            return transitions.update(app, checked, starting=False, status="unknown", dialog=None, **wrapping)


def in_pane(session: Session, launch: Launch, info: tmux.PaneInfo) -> Session:
    # A program that has exited already still needs an identity, which no other process will match.
    leader = processes.status(info.pid)
    launch = replace(launch, leader=leader.process if leader else Process(info.pid, "gone"))
    return replace(tabs.in_pane(session, info), launch=launch, process=None)


def fail(app: App, session: Session, reason: str) -> Session:
    """Its tab stays, with the reason and its notes. A restore that has failed is offered again."""
    restores = session.launch is not None and session.launch.restores
    with app.database.transaction():
        failed = replace(
            resume_check.as_asked(app.sessions.get(session.id)), starting=False, dialog=None, start_failure=reason
        )
        return transitions.record(app, failed, [Exited("lost" if restores else "quit", at=time.time())])


def agent_below(pid: int | None, depth: int = 0) -> tuple[Agent, Details] | None:
    agent = registry.recognising(processes.command_line(pid)) if pid else None
    if pid and agent is not None and (process := processes.details(pid)) is not None:
        return agent, process
    children = processes.children(pid) if pid and depth < _MAX_DEPTH else []
    return next(filter(None, (agent_below(child, depth + 1) for child in children)), None)


def _own_agent(session: Session, leader: Process) -> tuple[Agent, Details] | None:
    found = None if session.wrapped else agent_below(leader.pid)
    return found if found and found[1].tty == session.tty and found[0].is_interactive(found[1]) else None


def _after_exit(app: App, session: Session, launch: Launch) -> Session:
    assert session.pane is not None
    status, words = exits.exit_status(launch), ""
    # A new server gives out the same pane ids.
    is_kept = session.host is not None and processes.current(session.host) is not None
    if is_kept or (session.host is None and status is not None):
        with contextlib.suppress(ThenqError):
            words = one_line(tmux_sessions.last_words(session.pane)[-_QUOTED_CHARS:], _QUOTED_CHARS)
            # Leaving a dialog, such as the one about trust, is the user's choice and no failure of the arguments.
            if status == 1 and launch.fallback is not None and session.status != "waiting":
                return _try_fallback(app, session, replace(launch, first_failure=words or "exit status 1"))
            tmux_sessions.close(session.pane)
    if status is None:
        with app.database.transaction():
            gone = replace(app.sessions.get(session.id), starting=False, dialog=None)
            return transitions.record(app, gone, [Exited(at=time.time())])
    reason = f"{session.agent_name} exited with status {status} as it started. {words}".strip()
    if launch.first_failure not in (None, words):
        reason += f" Before the fallback arguments were tried: {launch.first_failure}"
    return fail(app, session, reason)


def _try_fallback(app: App, session: Session, launch: Launch) -> Session:
    assert session.pane is not None
    command, launch = launch.fallback or (), replace(launch, fallback=None, exit_name=os.urandom(8).hex())
    info = tmux_sessions.start_again(session.pane, command, session.cwd, exits.exit_file(launch))
    with app.database.transaction():
        again = resume_check.as_asked(in_pane(app.sessions.get(session.id), launch, info))
        return app.sessions.save(replace(again, status="unknown", hooked=False, inbox=None))


def _change(app: App, session: Session, **fields: object) -> Session:
    if all(getattr(session, name) == value for name, value in fields.items()):
        return session
    with app.database.transaction(durable=False):
        return transitions.update(app, app.sessions.get(session.id), **fields)
