"""An agent that the user describes in the settings."""

import re

from thenq.agents import styled
from thenq.agents.base import Agent
from thenq.core.description import Description
from thenq.core.screen import Screen
from thenq.system.tmux import Capture

# Older text further up must not count as the present state.
_STATE_LINES = 15
_MAX_LINE_CHARS = 500


class Described(Agent):
    has_launcher = True
    enter_gap = 0.1

    def __init__(self, agent_id: str, description: Description) -> None:
        self.id, self.name, self.program = agent_id, description.name or agent_id, description.process
        self.process_pattern = re.compile(rf"(^|/){re.escape(description.process)}$")
        self.description = description

    def read_screen(self, capture: Capture) -> Screen:
        patterns, styled_lines = self.description, capture.text.split("\n")
        lines = [styled.plain(line).rstrip()[:_MAX_LINE_CHARS] for line in styled_lines]
        ending = "\n".join([*filter(None, lines)][-_STATE_LINES:])
        busy = _is_in(patterns.busy, ending)
        if _is_in(patterns.dialog, ending):
            return Screen("dialog", busy=busy)
        row = min(capture.cursor_row, len(lines) - 1)
        prompts = [index for index in range(row + 1) if re.match(patterns.input, lines[index] + " ")]
        if not prompts or busy:
            return Screen("input", busy=True) if busy else Screen("unknown")
        top = prompts[-1]
        draft = self._typed("\n".join(styled_lines[top : row + 1]))
        if top < row and not lines[row].strip() and not draft.endswith("\n"):
            return Screen("unknown")
        earlier = prompts[-2] if len(prompts) > 1 else -1
        said = "\n".join(lines[earlier + 1 : top]).strip()
        replies = [found[found.lastindex or 0] for found in re.finditer(patterns.reply or "(?!)", said, re.M)]
        return Screen(
            "input",
            draft.strip(),
            prompt=self._typed(lines[earlier]) if earlier >= 0 else "",
            reply=replies[-1] if replies else "" if earlier < 0 and patterns.reply and not lines[-2:][0] else None,
            pause="error" if _is_in(patterns.error, said[-1000:]) else None,
        )

    def _typed(self, text: str) -> str:
        return re.sub(self.description.input, "", styled.typed(text) + " ", count=1)


def _is_in(pattern: str, text: str) -> bool:
    return bool(pattern) and re.search(pattern, text, re.M) is not None
