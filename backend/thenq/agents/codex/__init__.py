"""Codex."""

from thenq.agents.codex.agent import Codex

__all__ = ["Codex"]
