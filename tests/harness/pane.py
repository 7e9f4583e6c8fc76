"""An agent in a pane of a private tmux server, driven as its user would."""

import json
import re
import time

from harness.waiting import wait_for

# Claude Code ignores keys, or undoes them, for some 150 ms after it draws a dialog. Nothing on its screen shows when
# that is over, so this is a pause, with a margin for a busy machine.
DIALOG_SECONDS = 1


class Pane:
    def __init__(self, world, server, pane_id, cwd):
        self.world, self.server, self.id, self.cwd = world, server, pane_id, cwd
        self.terminal = None

    def resize(self, columns, rows):
        self.terminal.resize(columns, rows + 1)
        size = ("display", "-p", "-t", self.id, "#{pane_width}x#{pane_height}")
        wait_for(lambda: self.tmux(*size).strip() == f"{columns}x{rows}", "the pane's new size")

    def tmux(self, *arguments, stdin=""):
        return self.world.tmux(*arguments, server=self.server, stdin=stdin)

    def keys(self, *keys):
        self.tmux("send-keys", "-t", self.id, *keys)

    def type(self, text):
        """Leave the text in the input box."""
        self.tmux(
            "load-buffer", "-b", "test", "-", ";", "paste-buffer", "-prd", "-b", "test", "-t", self.id, stdin=text
        )
        ending = "".join(text.split())[-12:]
        wait_for(lambda: ending in "".join(self.screen().rpartition("❯\xa0")[2].split()), self.screen)

    def prompt(self, text):
        self.type(text)
        self.keys("Enter")

    def answer(self, key):
        """Press a key in a dialog."""

        def is_open():
            return "esc to cancel" in self.screen().lower()

        wait_for(is_open, self.screen)
        time.sleep(DIALOG_SECONDS)
        self.keys(key)
        wait_for(lambda: not is_open(), lambda: f"the dialog to close:\n{self.screen()}")

    def wait_claude_ready(self):
        ready = r"─\n❯\xa0|\n\$\s*\Z"
        if "Yes, I trust this" in self.wait_screen(f"Yes, I trust this|{ready}"):
            time.sleep(DIALOG_SECONDS)
            self.keys("Down")
            self.wait_screen("❯ Yes")
            self.keys("Enter")
            self.wait_screen(ready)

    def screen(self):
        return self.tmux("capture-pane", "-p", "-t", self.id)

    def wait_screen(self, pattern):
        """Returns the screen that matched."""
        return wait_for(lambda: re.search(pattern, self.screen()), lambda: f"{pattern!r} in:\n{self.screen()}").string

    def session(self):
        """Its live session, as the running app sees it."""
        live = [each for each in self.world.state()["sessions"] if each["state"] != "ended"]
        return next((each for each in live if each["cwd"] == str(self.cwd)), None)

    @property
    def session_id(self):
        return wait_for(self.session, "its session")["id"]

    def wait_state(self, state):
        return wait_for(
            lambda: (found := self.session()) and found["state"] == state and found,
            lambda: f"the state {state}, not {self.session()}, with:\n{self.screen()}",
        )

    def add(self, text, *options):
        """Park a note for it, and return the note's id."""
        return self.world.thenq("add", "--target", self.session_id, *options, "--", text).stdout.strip()

    def prompts(self):
        """What it took as prompts, by its own transcripts."""
        folder = self.world.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(self.cwd))
        # What follows the last newline is still being written.
        records = [json.loads(line) for path in folder.glob("*.jsonl") for line in path.read_bytes().split(b"\n")[:-1]]
        prompts = [each for each in records if each["type"] == "user" and isinstance(each["message"]["content"], str)]
        return [each["message"]["content"] for each in sorted(prompts, key=lambda each: each["timestamp"])]

    def wait_prompts(self, count):
        """Claude Code writes its transcript in the background, so that may lag behind a turn's end."""
        return wait_for(
            lambda: len(found := [each for each in self.prompts() if not each.startswith("<")]) >= count and found,
            lambda: f"{count} prompts, not {self.prompts()}, with:\n{self.screen()}",
        )
