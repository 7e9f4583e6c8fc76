"""Does the message that ended a turn wait for the user? docs/internals/questions.md explains the rules."""

from thenq.core.sessions.questions.patterns import Language, Patterns
from thenq.core.sessions.questions.rules import Verdict, decide

__all__ = ["Language", "Patterns", "Verdict", "decide"]
