"""Finding agents that no hook has told us of: in their own folders, and in tmux panes."""

from collections.abc import Iterator

from msgspec.structs import replace

from thenq.agents.base import Agent
from thenq.core.session import Session
from thenq.services.app import App
from thenq.services.tracking import poll, starting, tabs, whereabouts
from thenq.system import files, processes, tmux
from thenq.system.processes import Details

# By socket: its file, the server's pid, and its panes as last listed.
_listed: dict[str, tuple[files.Stamp | None, int | None, list[tmux.PaneInfo]]] = {}


def search(app: App) -> None:
    _search_folders(app)
    _search_panes(app)


def catch_up(app: App) -> None:
    """Without waiting for the next poll and search."""
    for session in app.sessions.live():
        poll.refresh(app, session)
    search(app)


def all_panes(app: App) -> list[tmux.PaneInfo]:
    return [info for socket in whereabouts.sockets(app.sessions.shown()) for info in whereabouts.panes(socket)]


def _search_folders(app: App) -> None:
    shown = app.sessions.shown()
    live = {session.process.pid: session for session in shown if session.process and not session.ended}
    for agent, home in whereabouts.homes(shown):
        # The folder of one whose environment is hidden was a guess, until its status was read there.
        settled = {
            pid for pid, each in live.items() if each.polled or each.agent != agent.id or each.agent_home == home
        }
        for pid in agent.announced(home, settled):
            if pid in live:
                _correct(app, live[pid], agent_home=home)
            elif not _is_known(app, pid) and (process := processes.details(pid)) is not None:
                _admit(app, agent, whereabouts.completed(app, agent, process))


def _search_panes(app: App) -> None:
    shown = app.sessions.shown()
    taken = {session.tty: session for session in shown if not session.ended and not session.suspended}
    for info in _running_panes(whereabouts.sockets(shown)):
        if (session := taken.get(info.tty)) is not None:
            # Its environment named no server, or another one.
            if session.pane is None and session.unplaced_in is None and processes.status(info.pid):
                _correct(app, session, unplaced_in=info.pane.socket)
        elif (found := starting.agent_below(processes.foreground_group(info.pid))) is not None:
            agent, process = found
            if not _is_known(app, process.process.pid):
                process = whereabouts.completed(app, agent, process)
                process.environment["TMUX"] = info.pane.socket
                _admit(app, agent, process)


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
        panes = whereabouts.panes(socket)
        leader = next(filter(None, (processes.status(info.pid) for info in panes)), None)
        _listed[socket] = stamp, leader.parent if leader else None, panes
        yield from panes


def _is_known(app: App, pid: int) -> bool:
    found = processes.status(pid)
    return found is None or app.sessions.of_process(found.process) is not None


def _admit(app: App, agent: Agent, process: Details) -> None:
    if agent.is_interactive(process):
        poll.refresh(app, tabs.admit(app, agent, process, None))


def _correct(app: App, session: Session, **fields: str) -> None:
    if session.starting or session.report or session.process is None or processes.current(session.process) is None:
        return
    with app.database.transaction(durable=False):
        stored = app.sessions.find(session.id)
        if stored is None or stored.ended or stored.process != session.process:
            return
        stored = app.sessions.save(replace(stored, **fields))
    poll.refresh(app, stored)
