"""What a world's desktop was asked to show."""

import json
import subprocess
import sys
from pathlib import Path

from harness.waiting import wait_for


class Notifications:
    def __init__(self, world):
        self._log = world.home / "notifications.jsonl"
        program = [sys.executable, str(Path(__file__).with_name("notification_server.py"))]
        with self._log.open("w") as log:
            self._server = world.spawn(program, stdin=subprocess.PIPE, stdout=log, bufsize=0)
        wait_for(self._calls, "the notification service")

    def _calls(self):
        return [json.loads(line) for line in self._log.read_text().split("\n")[:-1]]

    def shown(self):
        return [call for call in self._calls() if "id" in call]

    def wait(self, title):
        return wait_for(
            lambda: next((each for each in self.shown() if each["title"] == title), None),
            lambda: f"{title!r} among {self.shown()}",
        )

    def wait_closed(self, notification):
        wait_for(lambda: {"closed": notification["id"]} in self._calls(), lambda: f"its closing: {self._calls()}")

    def click(self, notification, button=None):
        actions = notification["actions"]
        action = actions[actions.index(button) - 1] if button else "default"
        self._server.stdin.write(f"{notification['id']} {action}\n".encode())
