"""Finding agents that no hook has told us of: in their own folders, and in tmux panes."""

from collections.abc import Iterator
from functools import partial

from thenq.agents.base import Agent
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.jobs import survived
from thenq.services.sessions import locations, poll, startup, tabs
from thenq.system import files, tmux
from thenq.system.process import processes
from thenq.system.process.processes import Details
from thenq.system.threads import Job, Ticket


def search(app: App) -> None:
    for _, done in begin_search(app):
        done.wait()


def begin_search(app: App) -> list[Ticket]:
    """Work that waits for a tmux server runs in that server's lane, so that one that hangs delays no other."""
    shown = app.sessions.shown()
    sockets = locations.sockets(shown)
    for gone in app.listed_panes.copy().keys() - sockets:
        app.listed_panes.pop(gone, None)
    tickets = list(_search_folders(app, shown))
    return tickets + [_run_in_lane(app, socket, "panes", partial(_search_panes, app, socket)) for socket in sockets]


def catch_up(app: App) -> None:
    """Polls and searches now. It does not wait for a tmux server that hangs."""
    tickets = []
    for session in app.sessions.live():
        if (server := poll.tmux_server_needed(app, session)) is None:
            poll.refresh(app, session)
        else:
            job = survived(app, f"poll of {session.id}")(partial(poll.refresh, app, session))
            tickets.append(app.lanes.run(f"poll of {server}", f"catching up with {session.id}", job))
    app.lanes.wait(tickets)
    app.lanes.wait(begin_search(app))


def all_panes(app: App) -> list[tmux.PaneInfo]:
    return [info for socket in locations.sockets(app.sessions.shown()) for info in locations.panes(socket)]


def _run_in_lane(app: App, server: str | None, about: str, job: Job) -> Ticket:
    lane = f"search of {server or 'plain terminals'}"
    return app.lanes.run(lane, about, survived(app, lane)(job))


def _search_folders(app: App, shown: list[Session]) -> Iterator[Ticket]:
    live = {session.place.process.pid: session for session in shown if session.place.process and not session.ended}
    for agent, home in locations.homes(app, shown):
        guessed = {pid for pid, each in live.items() if _has_guessed_home(each, agent, home)}
        for pid in agent.listed_pids(home, live.keys() - guessed):
            if pid in live:
                job = partial(_correct_place, app, live[pid], agent_home=home)
                yield _run_in_lane(app, poll.tmux_server_needed(app, live[pid]), str(pid), job)
            elif not _is_known(app, pid) and (process := processes.details(pid)) is not None:
                server = tmux.socket_of(process.environment)
                yield _run_in_lane(app, server, str(pid), partial(_admit, app, agent, process, server))


def _has_guessed_home(session: Session, agent: Agent, other_home: str) -> bool:
    """The folder of an agent whose environment is hidden is a guess, until its status has been read there."""
    return session.agent == agent.id and not session.turn.polled and session.place.agent_home != other_home


def _search_panes(app: App, socket: str) -> None:
    running = _running_panes(app, socket)
    live = app.sessions.live() if running else []
    taken = {session.place.tty: session for session in live if not session.suspended}
    for info in running:
        if (session := taken.get(info.tty)) is not None:
            # Its environment named no server, or another one.
            if session.place.pane is None and session.place.unplaced_in is None and processes.status(info.pid):
                _correct_place(app, session, unplaced_in=socket)
        elif (found := startup.agent_below(app.agents, processes.foreground_group(info.pid))) is not None:
            _admit(app, *found, socket)


def _running_panes(app: App, socket: str) -> list[tmux.PaneInfo]:
    """A pane's process is its server's child, so tmux is asked again only when the server has a new child."""
    stamp, (listed_stamp, server, panes) = files.stamp(socket), app.listed_panes.get(socket, (None, None, []))
    children = set(processes.children(server)) if server and stamp == listed_stamp else set()
    if children and children <= {info.pid for info in panes}:
        return [info for info in panes if info.pid in children]
    panes = locations.panes(socket)
    leader = next(filter(None, (processes.status(info.pid) for info in panes)), None)
    app.listed_panes[socket] = stamp, leader.parent if leader else None, panes
    return panes


def _is_known(app: App, pid: int) -> bool:
    found = processes.status(pid)
    return found is None or app.sessions.of_process(found.process) is not None


def _admit(app: App, agent: Agent, process: Details, server: str | None) -> None:
    if _is_known(app, process.process.pid):
        return
    process = locations.with_environment(app, agent, process, server)
    if server is not None:
        process.environment["TMUX"] = server
    if agent.is_interactive(process):
        poll.refresh(app, tabs.admit(app, agent, process, None))


def _correct_place(app: App, session: Session, **fields: str) -> None:
    if session.starting or session.report or not tabs.is_alive(session.place.process):
        return
    with app.database.transaction(durable=False):
        stored = app.sessions.find(session.id)
        if stored is None or stored.ended or stored.place.process != session.place.process:
            return
        stored = app.sessions.save(stored.with_place(**fields))
    poll.refresh(app, stored)
