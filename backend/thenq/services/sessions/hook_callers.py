"""Whose hook call it is."""

from thenq.agents.base import Agent, HookCall
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.sessions import locations, screen_watch, tabs
from thenq.system import threads
from thenq.system.process import processes
from thenq.system.process.processes import Details

# For the other screens, once one has shown a call's words. The hook gives up after a second.
_LINGER_SECONDS = 0.5


def session_of(app: App, agent: Agent, pid: int, call: HookCall) -> Session | None:
    """A nested one-off run has its own process, so it never speaks for its parent."""
    process = processes.beyond_shells(pid)
    if process is None:
        return None
    session = app.sessions.of_process(process)
    if session is None:
        details = processes.details(process.pid)
        # Some agents run another's hook entries.
        if details is None or app.agents.recognising(details.argv) not in (None, agent):
            return None
        if agent.is_shared_server(details):
            return _served(app, agent, call)
        details = locations.completed(app, agent, details)
        if not agent.is_interactive(details):
            return None
        first = locations.completed(app, agent, _launcher(agent, details))
        session = app.sessions.of_process(first.process) or tabs.admit(app, agent, first, call.conversation)
    return session if session.agent == agent.id else None


def _launcher(agent: Agent, process: Details) -> Details:
    status = processes.current(process.process) if agent.has_launcher else None
    parent = processes.details(status.parent) if status else None
    return _launcher(agent, parent) if parent and agent.recognises(parent.argv) and parent.tty else process


def _served(app: App, agent: Agent, call: HookCall) -> Session | None:
    """By the conversation, or else the one session in that directory whose screen shows the call's own words."""
    live = [session for session in app.sessions.live() if session.agent == agent.id]
    for session in live:
        named = call.conversation is not None and session.conversation.id == call.conversation
        if named and screen_watch.is_source(agent, session, call.event) is not False:
            return session
    nearby = [each for each in live if each.cwd == call.cwd]
    shown = threads.matching(nearby, lambda each: screen_watch.is_source(agent, each, call.event), _LINGER_SECONDS)
    return shown[0] if len(shown) == 1 else None
