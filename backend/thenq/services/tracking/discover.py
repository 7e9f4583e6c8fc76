"""Finding agents that no hook has told us of: in their own folders, and in tmux panes."""

import contextlib
import os
from collections.abc import Iterator
from functools import lru_cache

from thenq.agents import registry
from thenq.agents.base import Agent
from thenq.core.errors import ThenqError
from thenq.core.session import Session
from thenq.services.app import App
from thenq.services.hooking import installs
from thenq.services.tracking import poll, starting, tabs
from thenq.system import files, processes, tmux
from thenq.system.processes import Details

# By socket: its file, the server's pid, and its panes as last listed.
_listed: dict[str, tuple[files.Stamp | None, int | None, list[tmux.PaneInfo]]] = {}


def search(app: App) -> None:
    shown = app.sessions.shown()
    for agent, pid in _announced(shown):
        if not _is_known(app, pid):
            _admit(app, agent, processes.details(pid))
            shown = app.sessions.shown()
    taken = {session.tty for session in shown if not session.ended and not session.suspended}
    for info in _running_panes(_sockets(shown)):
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
    return [info for socket in _sockets(app.sessions.shown()) for info in _panes(socket)]


def _sockets(shown: list[Session]) -> list[str]:
    """The servers in tmux's own folder, and those that agents were seen under."""
    seen = (session.pane.socket for session in shown if session.pane is not None)
    own = filter(None, [tmux.socket_of(os.environ)])
    return list(dict.fromkeys([*tmux.default_sockets(), *own, *seen]))


def _panes(socket: str) -> list[tmux.PaneInfo]:
    with contextlib.suppress(ThenqError):
        return tmux.panes(socket) if tmux.is_listening(socket) else []
    return []


def _running_panes(sockets: list[str]) -> Iterator[tmux.PaneInfo]:
    """A pane's process is its server's child, so tmux is asked again only when the server has a new child."""
    for socket in _listed.keys() - sockets:
        _listed.pop(socket, None)
    for socket in sockets:
        stamp, (listed_stamp, server, panes) = files.stamp(socket), _listed.get(socket, (None, None, []))
        children = set(processes.children(server)) if server and stamp == listed_stamp else set()
        if children and children <= {info.pid for info in panes}:
            yield from (info for info in panes if info.pid in children)
            continue
        panes = _panes(socket)
        leader = next(filter(None, (processes.status(info.pid) for info in panes)), None)
        _listed[socket] = stamp, leader.parent if leader else None, panes
        yield from panes


def _announced(shown: list[Session]) -> Iterator[tuple[Agent, int]]:
    known = {session.process.pid for session in shown if session.process and not session.ended}
    seen = {(session.agent, session.agent_home) for session in shown}
    default = {(agent.id, _default_home(agent)) for agent in registry.AGENTS.values()}
    for agent_id, home in seen | default | set(installs.homes()):
        if home is not None and (agent := registry.AGENTS.get(agent_id)) is not None:
            yield from ((agent, pid) for pid in agent.announced(home, known))


@lru_cache(maxsize=64)
def _default_home(agent: Agent) -> str:
    return str(agent.home(os.environ))


def _is_known(app: App, pid: int) -> bool:
    found = processes.status(pid)
    return found is None or app.sessions.of_process(found.process) is not None


def _admit(app: App, agent: Agent, process: Details | None) -> None:
    if process is not None and not _is_known(app, process.process.pid) and agent.is_interactive(process):
        poll.refresh(app, tabs.admit(app, agent, process, None))
