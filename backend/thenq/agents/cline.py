"""Cline."""

import re

from thenq.agents.base import Agent
from thenq.core.screen import Screen
from thenq.system.tmux import Capture


class Cline(Agent):
    id = "cline"
    name = "Cline"
    program = "cline"
    process_pattern = re.compile(r"(^|/)cline$")
    home_folder = ".cline"

    def read_screen(self, capture: Capture) -> Screen:
        return Screen("unknown")
