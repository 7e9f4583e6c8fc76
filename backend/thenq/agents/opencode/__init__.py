"""OpenCode."""

from thenq.agents.opencode.agent import OpenCode

__all__ = ["OpenCode"]
