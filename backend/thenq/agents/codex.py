"""Codex."""

import re

from thenq.agents.base import Agent
from thenq.core.screen import Screen
from thenq.system.tmux import Capture


class Codex(Agent):
    id = "codex"
    name = "Codex"
    program = "codex"
    process_pattern = re.compile(r"(^|/)codex$")
    home_folder = ".codex"

    def read_screen(self, capture: Capture) -> Screen:
        return Screen("unknown")
