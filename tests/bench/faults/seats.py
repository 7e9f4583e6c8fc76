"""A seat is a terminal with a shell, in which one agent after another runs."""

import contextlib
import json
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
# thenq does not look at this tmux server, so its agents are in a plain terminal.
PLAIN = "../hidden"


class Seat:
    # A scripted agent enters a prompt in the ledger before it tells anyone else of it.
    has_exact_ledger = True

    def __init__(self, world, name, server, folder, chance):
        self.world, self.name, self.server, self.folder, self.chance = world, name, server, folder, chance
        self.pid = self.pane = None

    def open(self):
        self.prepare()
        outside = ["-u", "TMUX", "-u", "TMUX_PANE"] if self.server == PLAIN else []
        shell = [self.world.home / "bin/shell", HERE / "shell.py", self.name, self.chance.random()]
        command = shlex.join(["exec", "env", *outside, f"PYTHONPATH={HERE.parents[1]}", *map(str, shell)])
        self.pane = self.world.open_pane(command, self.folder, self.server)

    def prepare(self):
        """Settles what its shell starts next: mostly the same conversation again."""
        resumed = self.conversation() if self.chance.random() < 0.7 else None
        partial = self.world.home / f"{self.name}.partial"
        partial.write_text(json.dumps(self.command(resumed)))
        partial.replace(partial.with_suffix(".command"))

    def command(self, resumed):
        return [sys.executable, str(HERE / "agent.py"), self.name, str(self.chance.random()), *filter(None, [resumed])]

    def conversation(self):
        with contextlib.suppress(OSError, ValueError):
            return json.loads((self.world.home / f".claude/sessions/{self.pid}.json").read_text())["sessionId"]
        return None

    def note_text(self, name):
        return name + self.chance.choice(
            [" run the tests and fix all that fails", "\nthen tidy up the changelog, café"]
        )

    def attend(self, ledger, over):
        """What the person in front of it does until the campaign is `over`. A scripted agent plays that itself."""

    def collect(self, ledger):
        """Enters in the ledger what its agent cannot enter by itself."""

    def screen(self):
        with contextlib.suppress(subprocess.CalledProcessError):
            return self.pane.screen()
        return ""
