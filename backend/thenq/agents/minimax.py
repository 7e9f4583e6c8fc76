"""MiniMax Code."""

import re

from thenq.agents.base import Agent
from thenq.core.screen import Screen
from thenq.system.tmux import Capture


class MiniMax(Agent):
    id = "minimax"
    name = "MiniMax Code"
    program = "mcode"
    process_pattern = re.compile(r"(^|/)mcode$")
    home_folder = ".minimax"

    def read_screen(self, capture: Capture) -> Screen:
        return Screen("unknown")
