"""A preset's command line, in which the agent may stand behind a wrapper or inside a shell's script."""

import re
import shlex
from collections.abc import Iterator

from thenq.agents.base import Agent

_SHELL = re.compile(r"(.*/)?(ba|da|z|k|a|fi)?sh")
_SCRIPT_FLAG = re.compile(r"-[a-z]*c[a-z]*")
_PASSES_ARGUMENTS = re.compile(r"\$\{?[@*]|\$argv")
_WORD = r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|\$\((?:[^()]|\([^()]*\))*\)|\\.|[<>]&|&>|[^\s;&|()'"`\\])++"""
# A comment, a word, or what ends a command.
_TOKEN = re.compile(rf"#[^\n]*|\\\n|(?P<word>{_WORD})|(?P<end>[;&|()\n])", re.DOTALL)
# The word after one of these is the program.
_BEFORE_PROGRAM = re.compile(r"\w+=.*|exec|env|time|if|then|else|while|until|do|[{!]", re.DOTALL)
# These mention a program, or a folder of its name, without running it.
_NO_WRAPPERS = {"cd", "pushd", "echo", "printf", "which", "type", "mkdir", "source", ".", "test", "["}


def for_agent(program: list[str], arguments: list[str], agent: Agent, conversation: str | None) -> list[str]:
    """Only the agent's own words change: `-c` and `--` mean something else to a wrapper.

    A command that is not known to be an agent gets no arguments that it did not ask for, except to resume.
    """
    words = [*program, *arguments]
    script = _script_index(words, agent)
    if script is not None and (resuming := _resuming(words[script], agent, conversation)):
        return [*words[:script], resuming, *words[script + 1 :]]
    own = _agent_index(words, agent, script)
    if own is None and conversation is not None:
        if script is None:
            own = len(program) - 1
        elif _PASSES_ARGUMENTS.search(words[script]):
            # The first word after the script is its name, and no argument.
            words, own = words + ["thenq"] * (len(words) == script + 1), script + 1
    return words if own is None else [*words[: own + 1], *agent.launch_arguments(words[own + 1 :], conversation)]


def needs_arguments(program: list[str], arguments: list[str], agent: Agent) -> bool:
    """Whether the program is a wrapper that would start no agent without them."""
    words = [*program, *arguments]
    script = _script_index(words, agent)
    return (script or _agent_index(words, agent, None) or 0) >= len(program)


def _script_index(words: list[str], agent: Agent) -> int | None:
    """The place of SCRIPT in a command such as `bash -lc SCRIPT`."""
    shell = next((index for index, word in enumerate(words) if _SHELL.fullmatch(word)), len(words))
    for index, word in enumerate(words[:-1]):
        if agent.recognises([word]):
            break
        if index > shell and _SCRIPT_FLAG.fullmatch(word):
            return index + 1
    return None


def _agent_index(words: list[str], agent: Agent, script: int | None) -> int | None:
    """Behind a wrapper the last mention counts, since the wrapper may be given a folder of that name."""
    found = [index for index, word in enumerate(words) if index != script and agent.recognises([word])]
    return None if not found else 0 if found[0] == 0 else found[-1]


def _resuming(script: str, agent: Agent, conversation: str | None) -> str | None:
    """The script with the conversation in each of its commands that opens the agent. None if it has none."""
    changed = script
    for command in reversed(list(_commands(script))) if conversation else ():
        words = [token[0] for token in command]
        own = _agent_index([word.strip("'\"") for word in words], agent, None)
        if own is None or not agent.opens_session(given := words[own + 1 :]):
            continue
        wrapper = next((word for word in words[:own] if not _BEFORE_PROGRAM.fullmatch(word)), "")
        if wrapper not in _NO_WRAPPERS and words[:2] != ["command", "-v"]:
            arguments = agent.launch_arguments(given, conversation)
            wanted = (word if word in given else shlex.quote(word) for word in arguments)
            changed = f"{changed[: command[own].end()]} {' '.join(wanted)}{changed[command[-1].end() :]}"
    return None if changed == script else changed


def _commands(script: str) -> Iterator[list[re.Match[str]]]:
    """The words of each simple command, as they are written. `shlex` would lose their quotes and their places."""
    command: list[re.Match[str]] = []
    for token in _TOKEN.finditer(script + "\n"):
        if token["word"]:
            command.append(token)
        elif token["end"]:
            yield command
            command = []
