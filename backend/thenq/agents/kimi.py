"""Kimi Code."""

import re

from thenq.agents.base import Agent
from thenq.core.screen import Screen
from thenq.system.tmux import Capture


class Kimi(Agent):
    id = "kimi"
    name = "Kimi Code"
    program = "kimi"
    process_pattern = re.compile(r"(^|/)kimi$")
    home_folder = ".kimi"

    def read_screen(self, capture: Capture) -> Screen:
        return Screen("unknown")
