"""Finding agents that no hook has told us of: in their own folders, and in tmux panes."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from thenq.agents import registry
from thenq.agents.base import Agent
from thenq.core.errors import ThenqError
from thenq.services import installs, poll, starting, tabs
from thenq.services.app import App
from thenq.system import processes, tmux
from thenq.system.processes import Details


def search(app: App) -> None:
    for agent, pid in _announced(app):
        if not _is_known(app, pid):
            _admit(app, agent, processes.details(pid))
    taken = {session.tty for session in app.sessions.live() if not session.suspended}
    for info in all_panes(app):
        if info.tty not in taken and (found := starting.agent_below(processes.foreground_group(info.pid))) is not None:
            agent, process = found
            process.environment["TMUX"] = info.pane.socket
            _admit(app, agent, process)


def catch_up(app: App) -> None:
    """Without waiting for the next poll and search."""
    for session in app.sessions.live():
        poll.refresh(app, session)
    search(app)


def all_panes(app: App) -> list[tmux.PaneInfo]:
    """Of the servers in tmux's own folder, and of those that agents were seen under."""
    seen = (session.pane.socket for session in app.sessions.shown() if session.pane is not None)
    own = filter(None, [tmux.socket_of(dict(os.environ))])
    panes = []
    for socket in filter(tmux.is_listening, dict.fromkeys([*tmux.default_sockets(), *own, *seen])):
        with contextlib.suppress(ThenqError):
            panes += tmux.panes(socket)
    return panes


def _announced(app: App) -> Iterator[tuple[Agent, int]]:
    seen = {(session.agent, session.agent_home) for session in app.sessions.shown()}
    default = {(agent.id, str(agent.home(os.environ))) for agent in registry.AGENTS.values()}
    for agent_id, home in seen | default | set(installs.homes()):
        if home is not None and (agent := registry.AGENTS.get(agent_id)) is not None:
            yield from ((agent, pid) for pid in agent.announced(Path(home)))


def _is_known(app: App, pid: int) -> bool:
    found = processes.status(pid)
    return found is None or app.sessions.of_process(found.process) is not None


def _admit(app: App, agent: Agent, process: Details | None) -> None:
    if process is not None and not _is_known(app, process.process.pid) and agent.is_interactive(process):
        poll.refresh(app, tabs.admit(app, agent, process, None))
