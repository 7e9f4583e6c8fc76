"""The agents that thenq knows."""

from collections.abc import Mapping

from thenq.agents.base import Agent
from thenq.agents.claude.agent import Claude
from thenq.agents.cline.agent import Cline
from thenq.agents.codex.agent import Codex
from thenq.agents.copilot.agent import Copilot
from thenq.agents.cursor.agent import Cursor
from thenq.agents.described.agent import Described
from thenq.agents.gemini.agent import Gemini
from thenq.agents.kimi.agent import Kimi
from thenq.agents.minimax.agent import MiniMax
from thenq.agents.opencode.agent import OpenCode
from thenq.core.errors import NotFoundError
from thenq.core.sessions.agent_description import Description
from thenq.core.sessions.session import Session

BUILT_IN: tuple[Agent, ...] = (
    Claude(),
    Codex(),
    Gemini(),
    OpenCode(),
    Copilot(),
    Cline(),
    Cursor(),
    Kimi(),
    MiniMax(),
)
DEFAULT = BUILT_IN[0]
AGENTS: dict[str, Agent] = {agent.id: agent for agent in BUILT_IN}
_NEVER = "(?!)"
_FORGOTTEN = Description(process="\0", input=_NEVER, busy=_NEVER, dialog=_NEVER)
_descriptions: Mapping[str, Description] = {}


def describe(descriptions: Mapping[str, Description]) -> None:
    """Take the user's own agents from the settings. A built-in one keeps its id."""
    global AGENTS, _descriptions
    if descriptions != _descriptions:
        built_in = {agent.id: agent for agent in BUILT_IN}
        own = {key: Described(key, each) for key, each in descriptions.items() if key not in built_in}
        AGENTS, _descriptions = {**built_in, **own}, descriptions


def named(agent_id: str) -> Agent:
    if agent_id not in AGENTS:
        raise NotFoundError(f"There is no agent {agent_id!r}. The agents are: {', '.join(AGENTS)}.")
    return AGENTS[agent_id]


def of(session: Session) -> Agent:
    """One whose description has left the settings recognises no screen, so nothing is typed into it."""
    return AGENTS.get(session.agent) or Described(session.agent, _FORGOTTEN)


def is_watched(session: Session) -> bool:
    """Whether its state comes from its screen."""
    return session.wrapped or of(session).is_watched


def recognising(argv: list[str]) -> Agent | None:
    return next((agent for agent in AGENTS.values() if agent.recognises(argv)), None)
