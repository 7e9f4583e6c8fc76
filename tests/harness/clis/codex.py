"""Codex, as it comes: its turns and hooks run in a background daemon that all its sessions share."""

import json
import subprocess
import time

from harness.clis import Cli
from harness.pane import DIALOG_SECONDS
from harness.waiting import wait_for

CONFIG = """\
model = "mock-model"
model_provider = "mock"
approval_policy = "on-request"
sandbox_mode = "read-only"
check_for_update_on_startup = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
"""


class Driver(Cli):
    def configure(self, cwd):
        config = self.world.home / ".codex/config.toml"
        if not config.exists():
            config.parent.mkdir(exist_ok=True)
            look = "".join(f"{key} = {json.dumps(value)}\n" for key, value in self.settings.items())
            config.write_text(CONFIG.format(url=self.world.models.url) + f"\n[tui]\n{look}")

        self.world.env["MOCK_KEY"] = "made-up"

    def command(self):
        self.start_daemon()
        return "codex"

    def start_daemon(self):
        """Left to start it, Codex first copies 400 MB of itself into its home."""
        socket = self.world.home / ".codex/app-server-control/app-server-control.sock"
        if not socket.exists():
            self.world.spawn(["codex", "app-server", "--listen", "unix://"], stdin=subprocess.DEVNULL)
            wait_for(socket.exists, "Codex's daemon")

    def wait_ready(self, pane):
        ready = "mock-model default|context left"
        if "Trust this folder?" in pane.wait_screen(f"› 1. (Trust and|Review hooks)|{ready}"):
            pane.keys("Enter")
        if "Hooks need review" in pane.wait_screen(f"› 1. Review hooks|{ready}"):
            # Like Claude Code, it drops a key that comes just as the dialog is drawn.
            time.sleep(DIALOG_SECONDS)
            pane.keys("Down")
            pane.wait_screen("› 2. Trust all")
            pane.keys("Enter")
        pane.wait_screen(ready)
