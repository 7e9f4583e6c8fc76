"""Cursor Agent."""

import re

from thenq.agents.base import Agent
from thenq.core.screen import Screen
from thenq.system.tmux import Capture


class Cursor(Agent):
    id = "cursor"
    name = "Cursor Agent"
    program = "cursor-agent"
    process_pattern = re.compile(r"(^|/)cursor-agent$")
    home_folder = ".cursor"

    def read_screen(self, capture: Capture) -> Screen:
        return Screen("unknown")
