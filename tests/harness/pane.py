"""An agent in a pane of a private tmux server, driven as its user would."""

import contextlib
import json
import re

from harness.waiting import wait_for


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
        """Press a key in a dialog. For its first moments, a dialog ignores keys."""

        def is_open():
            return "esc to cancel" in self.screen().lower()

        wait_for(is_open, self.screen)
        for _ in range(10):
            self.keys(key)
            with contextlib.suppress(TimeoutError):
                return wait_for(lambda: not is_open(), timeout=2)
        raise TimeoutError(f"The dialog stays open:\n{self.screen()}")

    def wait_claude_ready(self):
        def is_ready():
            screen = self.screen()
            if "Yes, I trust this" in screen:
                self.keys("Enter" if "❯ Yes" in screen else "Down")
                with contextlib.suppress(TimeoutError):
                    wait_for(lambda: self.screen() != screen, timeout=1)
            return "─\n❯\xa0" in screen or screen.rstrip().endswith("\n$")

        wait_for(is_ready, self.screen)

    def screen(self):
        return self.tmux("capture-pane", "-p", "-t", self.id)

    def wait_screen(self, pattern):
        wait_for(lambda: re.search(pattern, self.screen()), lambda: f"{pattern!r} in:\n{self.screen()}")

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
        records = [json.loads(line) for path in folder.glob("*.jsonl") for line in path.read_text().splitlines()]
        prompts = [each for each in records if each["type"] == "user" and isinstance(each["message"]["content"], str)]
        return [each["message"]["content"] for each in sorted(prompts, key=lambda each: each["timestamp"])]

    def wait_prompts(self, count):
        """Claude Code writes its transcript in the background, so that may lag behind a turn's end."""
        return wait_for(
            lambda: len(found := [each for each in self.prompts() if not each.startswith("<")]) >= count and found,
            lambda: f"{count} prompts, not {self.prompts()}, with:\n{self.screen()}",
        )
