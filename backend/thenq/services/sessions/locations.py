"""The tmux servers and settings folders that thenq knows, and which of them a process belongs to."""

import contextlib
import os
from functools import lru_cache

from msgspec.structs import replace

from thenq.agents.base import Agent
from thenq.core.errors import ThenqError
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.store import hook_installs
from thenq.system import threads, tmux
from thenq.system.process import processes
from thenq.system.process.processes import Details


def sockets(shown: list[Session]) -> list[str]:
    """The servers in tmux's own folder, and those that agents were seen under."""
    seen = (session.place.pane.socket for session in shown if session.place.pane is not None)
    own = filter(None, [tmux.socket_of(os.environ)])
    return list(dict.fromkeys([*tmux.default_sockets(), *own, *seen]))


def panes(socket: str) -> list[tmux.PaneInfo]:
    with contextlib.suppress(ThenqError):
        return tmux.panes(socket) if tmux.is_listening(socket) else []
    return []


def homes(app: App, shown: list[Session]) -> list[tuple[Agent, str]]:
    seen = {(session.agent, session.place.agent_home) for session in shown}
    default = {(agent.id, _default_home(agent)) for agent in app.agents.by_id.values()}
    found = seen | default | set(hook_installs.homes())
    return [(app.agents.by_id[agent], home) for agent, home in found if home is not None and agent in app.agents.by_id]


def with_environment(app: App, agent: Agent, process: Details, server: str | None = None) -> Details:
    """Fills in an environment that the system hides, or that the process has overwritten with its title."""
    if process.environment:
        return process
    shown = app.sessions.shown()
    # thenq's own environment stands in for the user's, except for the tmux server that thenq may run under.
    environment = {**os.environ, "TMUX": server or _server_of(process, shown) or ""}
    for each, home in homes(app, shown):
        if each is agent and process.process.pid in agent.listed_pids(home, ()):
            environment[agent.home_variable] = home
    return replace(process, environment=environment)


def _server_of(process: Details, shown: list[Session]) -> str | None:
    def has_it(socket: str) -> bool:
        # A dead pane goes on naming its terminal, which another may have by now.
        return any(info.tty == process.tty and processes.status(info.pid) for info in panes(socket))

    programs = (processes.command_line(each.pid)[:1] for each in processes.lineage(process.process.pid))
    is_under_tmux = process.tty is not None and any("tmux" in "".join(program) for program in programs)
    return next(iter(threads.matching(sockets(shown), has_it)), None) if is_under_tmux else None


@lru_cache(maxsize=64)
def _default_home(agent: Agent) -> str:
    return str(agent.home(os.environ))
