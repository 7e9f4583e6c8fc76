"""Gemini CLI."""

import re

from thenq.agents.base import Agent
from thenq.core.screen import Screen
from thenq.system.tmux import Capture


class Gemini(Agent):
    id = "gemini"
    name = "Gemini CLI"
    program = "gemini"
    process_pattern = re.compile(r"(^|/)gemini$")
    home_folder = ".gemini"

    def read_screen(self, capture: Capture) -> Screen:
        return Screen("unknown")
