"""Gemini CLI."""

from thenq.agents.gemini.agent import Gemini

__all__ = ["Gemini"]
