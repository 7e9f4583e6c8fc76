"""OpenCode."""

import re

from thenq.agents.base import Agent
from thenq.core.screen import Screen
from thenq.system.tmux import Capture


class OpenCode(Agent):
    id = "opencode"
    name = "OpenCode"
    program = "opencode"
    process_pattern = re.compile(r"(^|/)opencode$")
    home_folder = ".opencode"

    def read_screen(self, capture: Capture) -> Screen:
        return Screen("unknown")
