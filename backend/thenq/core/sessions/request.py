"""What an agent's dialog asks for."""

from typing import Literal

from msgspec import Struct


class Option(Struct, frozen=True):
    label: str
    description: str = ""


class Choice(Struct, frozen=True):
    question: str
    options: tuple[Option, ...] = ()
    multiple: bool = False


class Request(Struct, frozen=True, kw_only=True):
    # Ours, and new for every request, so that an answer cannot reach another one.
    id: str = ""
    at: float = 0
    # The subagent that asks, if it is not the agent itself.
    asker: str | None = None
    tool: str
    # The command, path or question.
    subject: str
    # All that Allow would approve.
    detail: str = ""
    format: Literal["text", "diff", "markdown"] = "text"
    choices: tuple[Choice, ...] = ()
    # Its hook call is still open, so an answer of ours can reach it.
    answerable: bool = False


class Answer(Struct, frozen=True, kw_only=True):
    allow: bool
    # For a denial: what the agent is told.
    message: str = ""
    # One for each of the request's choices.
    picks: tuple[str, ...] = ()
