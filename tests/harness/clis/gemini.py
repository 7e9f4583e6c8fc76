"""Gemini CLI against the mock."""

import json

from harness import isolation
from harness.clis import Cli

SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "model": {"name": "gemini-2.5-flash"},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
}


class Driver(Cli):
    def configure(self, cwd):
        home = self.world.home / ".gemini"
        home.mkdir(exist_ok=True)
        (home / "settings.json").write_text(json.dumps(SETTINGS | self.settings))
        (home / "trustedFolders.json").write_text(json.dumps({str(cwd): "TRUST_FOLDER"}))

    def command(self):
        cache = f"NODE_COMPILE_CACHE={isolation.shared_cache('gemini')}"
        return f"env {cache} GEMINI_API_KEY=made-up GOOGLE_GEMINI_BASE_URL={self.world.models.url} gemini"

    def wait_ready(self, pane):
        pane.wait_screen("(?s)Gemini CLI v.*Type your message" if not self.settings else "for NORMAL mode")
