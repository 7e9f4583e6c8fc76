"""The real agent CLIs but Claude Code, each prepared to run against the mock.

A module here is named after its agent's id, and defines `Driver`.
"""

import importlib

from harness.waiting import wait_for

AGENTS = ("codex", "gemini", "opencode", "copilot", "cline")


class Cli:
    # The keys that stop a turn, and that refuse an approval.
    interrupt_keys = ("Escape",)
    refuse_keys = ("Escape",)

    def __init__(self, world, settings=None, arguments=""):
        """`settings` say how it draws."""
        self.world, self.settings, self.arguments = world, settings or {}, arguments

    def configure(self, cwd):
        """Write its settings for the mock. This comes before `install-hooks`."""

    def command(self):
        raise NotImplementedError

    def wait_ready(self, pane):
        """Answer its start-up dialogs, as its user would, until the input box shows."""
        raise NotImplementedError

    def start(self, project="project", *, hooks=False, **terminal):
        cwd = self.world.home / project
        cwd.mkdir(exist_ok=True)
        self.configure(cwd)
        if hooks:
            self.world.thenq("install-hooks", "--agent", type(self).__module__.rpartition(".")[2])
        pane = self.world.open_pane(f"exec {self.command()} {self.arguments}", project, **terminal)
        self.wait_ready(pane)
        return pane

    def type(self, pane, text):
        pane.keys("-l", text)
        pane.wait_screen(text)

    def erase(self, pane, text):
        for _ in text:
            pane.keys("BSpace")
        wait_for(lambda: text not in pane.screen(), pane.screen)

    def interrupt(self, pane):
        for key in self.interrupt_keys:
            pane.keys(key)

    def after_interrupt(self, pane):
        """Empty the input box, if the agent has put the prompt back into it."""

    def refuse(self, pane):
        for key in self.refuse_keys:
            pane.keys(key)


def driver(agent, world, *look):
    return importlib.import_module(f"harness.clis.{agent}").Driver(world, *look)
