"""Finding the session that a hook call comes from."""

from thenq.agents.base import Agent, HookCall
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.sessions import locations, screen_watch, tabs
from thenq.system import threads
from thenq.system.process import processes
from thenq.system.process.processes import Details

# How long to wait for the other screens once one has shown the call's text. The hook gives up after a second.
_LINGER_SECONDS = 0.5


def session_of(app: App, agent: Agent, pid: int, call: HookCall) -> Session | None:
    """A nested one-off run has its own process, so its calls never count for the agent that started it."""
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
            return _behind_shared_server(app, agent, call)
        details = locations.with_environment(app, agent, details)
        if not agent.is_interactive(details):
            return None
        first = locations.with_environment(app, agent, _outermost_launcher(agent, details))
        session = app.sessions.of_process(first.process) or tabs.admit(app, agent, first, call.conversation)
    return session if session.agent == agent.id else None


def _outermost_launcher(agent: Agent, process: Details) -> Details:
    status = processes.current(process.process) if agent.has_launcher else None
    parent = processes.details(status.parent) if status else None
    return _outermost_launcher(agent, parent) if parent and agent.recognises(parent.argv) and parent.tty else process


def _behind_shared_server(app: App, agent: Agent, call: HookCall) -> Session | None:
    """By the conversation, or else the one session in that directory whose screen shows the call's own words."""
    live = [session for session in app.sessions.live() if session.agent == agent.id]
    for session in live:
        named = call.conversation is not None and session.conversation.id == call.conversation
        if named and screen_watch.is_source(agent, session, call.event) is not False:
            return session
    nearby = [each for each in live if each.cwd == call.cwd]
    shown = threads.matching(nearby, lambda each: screen_watch.is_source(agent, each, call.event), _LINGER_SECONDS)
    return shown[0] if len(shown) == 1 else None
