"""The agents that thenq knows."""

from thenq.agents.base import Agent
from thenq.agents.claude.agent import Claude
from thenq.core.errors import NotFoundError

AGENTS: dict[str, Agent] = {agent.id: agent for agent in (Claude(),)}
DEFAULT: Agent = AGENTS[Claude.id]


def named(agent_id: str) -> Agent:
    if agent_id not in AGENTS:
        raise NotFoundError(f"There is no agent {agent_id!r}. The agents are: {', '.join(AGENTS)}.")
    return AGENTS[agent_id]
