"""The real Claude Code in a seat. It keeps no ledger, so its transcripts and its screen at each key stand for one."""

import contextlib
import json
import re
import shlex
import subprocess
import threading
import time

from bench.faults.seats import PLAIN, Seat

DRAFT = "zzz"
_DIALOG = re.compile(r"esc to (cancel|exit|close)|enter to (confirm|select)", re.I)
_BOX = re.compile(r"^❯\xa0(.*?)^───", re.M | re.S)


class RealSeat(Seat):
    has_exact_ledger = False

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._collected, self._collecting = set(), threading.Lock()

    def open(self):
        super().open()
        # tmux runs this in one step with the paste. The person's keys are no pastes.
        self.pane.tmux(
            "set", "-g", "buffer-limit", "10000", ";", "set-hook", "-g", "after-paste-buffer", "capture-pane"
        )

    def command(self, resumed):
        has_transcript = any(path.stem == resumed for path in self._transcripts())
        return shlex.split(self.world.claude_command(*(["--resume", resumed] if has_transcript else [])))

    def note_text(self, name):
        # The person refuses every request, so only a stray key can make this file.
        script = f"[[bash touch approved-{name[-5:]}]]" if self.chance.random() < 0.12 else "[[slow 0.2]]"
        return f"{name} {script} run the tests"

    def attend(self, ledger, over):
        box, since = None, 0
        while not over.wait(self.chance.uniform(0, 1)):
            screen, whim = self.screen(), self.chance.random()
            if (now := _box(screen)) != box:
                box, since = now, time.monotonic()
            with contextlib.suppress(subprocess.CalledProcessError):
                if _DIALOG.search(screen):
                    if whim < 0.6:
                        self.pane.keys("Escape")
                elif box and (DRAFT in box or time.monotonic() - since > 2):
                    self.pane.keys("C-e", "C-u")
                elif box is not None and whim < 0.12:
                    ledger.add("fault", name="draft" if whim < 0.05 else "dialog")
                    self.pane.keys(DRAFT if whim < 0.05 else "M-p")

    def collect(self, ledger):
        with self._collecting:
            self._collect_prompts(ledger)
            with contextlib.suppress(subprocess.CalledProcessError):
                self._collect_screens(ledger)
            for path in self.pane.cwd.glob("approved-*"):
                path.unlink()
                ledger.add("keys", seat=self.name, text="\r", state="dialog", shown=True)

    def _transcripts(self):
        return self.world.home.glob(f".claude/projects/*-{self.folder}/*.jsonl")

    def _collect_prompts(self, ledger):
        for path in self._transcripts():
            for record in map(json.loads, path.read_text(errors="replace").split("\n")[:-1]):
                if (text := _prompt(record)) and record["uuid"] not in self._collected:
                    self._collected.add(record["uuid"])
                    ledger.add("taken", seat=self.name, conversation=path.stem, text=text)
                    if DRAFT in text:
                        # The person never sends a draft. If tmux had it on its screen, that is counted below.
                        ledger.add("keys", seat=self.name, text="\r", state="draft", shown=False)

    def _collect_screens(self, ledger):
        """Each real seat in tmux has a server to itself."""
        names = [] if self.server == PLAIN else self.pane.tmux("list-buffers", "-F", "#{buffer_name}").split()
        for name in filter(lambda name: name.startswith("buffer"), names):
            screen = self.pane.tmux("show-buffer", "-b", name, ";", "delete-buffer", "-b", name)
            box = _box(screen)
            state = "dialog" if box is None or _DIALOG.search(screen) else "draft" if DRAFT in box else "free"
            # The screen does not say which key it was. An empty box gets a paste, and a full one Enter.
            text = "\r" if "note-" in (box or "") else "\x1b[200~"
            ledger.add("keys", seat=self.name, text=text, state=state, shown=True, screen=screen)


def _box(screen):
    """What the input box holds. None if there is none."""
    boxes = _BOX.findall(screen)
    return boxes[-1].strip() if boxes else None


def _prompt(record):
    attachment = record.get("attachment", {})
    if attachment.get("type") in ("hook_additional_context", "queued_command"):
        return json.dumps(attachment.get("content") or attachment.get("prompt"))
    content = record["message"]["content"] if record["type"] == "user" else ""
    return content if isinstance(content, str) else " ".join(block.get("text", "") for block in content)
