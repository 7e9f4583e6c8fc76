"""An agent that the user describes in the settings."""

import re
from itertools import takewhile

from thenq.agents.base import Agent
from thenq.agents.shared import styled
from thenq.agents.shared.pasting import PasteStep
from thenq.core.sessions.agent_description import Description
from thenq.core.sessions.screen import Screen
from thenq.system.tmux import Capture

# Older text further up must not count as the present state.
_STATE_LINES = 15
_MAX_LINE_CHARS = 500
_SCRIPT_RUNNER = re.compile(r"(.*/)?((ba|da|z)?sh|ruby|perl|php)")
_FRAME = " \xa0│┃"
_BOX_EDGE = re.compile(r"[\s─-▟]*$")


class Described(Agent):
    has_launcher = True
    enter_gap = 0.1
    one_off_flags = frozenset({"--help", "--version"})

    def __init__(self, agent_id: str, description: Description) -> None:
        self.id, self.name, self.program = agent_id, description.name or agent_id, description.process
        self.process_pattern = re.compile(rf"(^|/){re.escape(description.process)}$")
        self.description = description
        self._input = re.compile(description.input)

    def recognises(self, argv: list[str]) -> bool:
        is_script = len(argv) > 1 and _SCRIPT_RUNNER.fullmatch(argv[0])
        return super().recognises(argv[1:] if is_script else argv)

    def paste_steps(self, text: str) -> list[PasteStep]:
        # Without bracketed paste, a line break would be an Enter, and the next line could answer a dialog.
        one_line = " ".join(text.split())
        return super().paste_steps(text) if self.description.multiline else [PasteStep(f"{one_line} ", text)]

    def read_screen(self, capture: Capture) -> Screen:
        styled_lines = capture.text.removesuffix("\n").split("\n")
        lines = [styled.plain(line).rstrip()[:_MAX_LINE_CHARS] for line in styled_lines]
        ending = _ending(lines)
        busy = _is_in(self.description.busy, ending)
        if _is_in(self.description.dialog, ending):
            return Screen("dialog", busy=busy)
        row = capture.cursor_row
        prompts = [index for index, line in enumerate(lines[: row + 1]) if self._input.match(line + " ")]
        # A cursor on an empty line has left the input: what stands above it has been entered.
        if not prompts or not any(lines[row : row + 1]):
            return Screen("input", busy=True) if busy else Screen("unknown")
        top = prompts.pop()
        end = row + 1 + len(list(takewhile(lambda line: not _BOX_EDGE.match(line), lines[row + 1 :])))
        draft = self._typed(styled_lines[top:end])
        if busy:
            # Up to a cursor that is elsewhere, the lines are its output.
            return Screen("input", draft if row == top else "", busy=True)
        if row > top and not draft:
            return Screen("unknown")
        asked = next((index for index in reversed(prompts) if self._typed([lines[index]])), -1)
        said = lines[asked + 1 : top]
        # With the input this far up, nothing has scrolled off the screen.
        is_fresh = asked < 0 and top < len(lines) // 2
        return Screen(
            "input",
            draft,
            prompt=self._typed([lines[asked]]) if asked >= 0 else "",
            reply=self._reply("\n".join(said).strip()) or ("" if is_fresh else None),
            pause="error" if _is_in(self.description.error, _ending(said)) else None,
        )

    def _typed(self, lines: list[str]) -> str:
        first, *rest = map(styled.typed, lines)
        mark = self._input.match(first + " ")
        return "\n".join(line.strip(_FRAME) for line in [first[mark.end() if mark else 0 :], *rest]).strip()

    def _reply(self, said: str) -> str:
        found = list(re.finditer(self.description.reply, said, re.M)) if self.description.reply else []
        replies = ((match[1 if match.re.groups else 0] or "").strip() for match in reversed(found))
        return next(filter(None, replies), "")


def _ending(lines: list[str]) -> str:
    return "\n".join([*filter(None, lines)][-_STATE_LINES:])


def _is_in(pattern: str, text: str) -> bool:
    return bool(pattern) and re.search(pattern, text, re.M) is not None
