"""Copilot CLI."""

import re

from thenq.agents.base import Agent
from thenq.core.screen import Screen
from thenq.system.tmux import Capture


class Copilot(Agent):
    id = "copilot"
    name = "Copilot CLI"
    program = "copilot"
    process_pattern = re.compile(r"(^|/)copilot$")
    home_folder = ".copilot"

    def read_screen(self, capture: Capture) -> Screen:
        return Screen("unknown")
