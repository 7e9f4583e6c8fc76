"""A scripted agent, which also plays the person in front of it: one who opens dialogs and types at the worst moments.

Usage: agent.py SEAT SEED [CONVERSATION]
"""

import json
import os
import random
import select
import signal
import socket
import string
import sys
import time
from pathlib import Path

from bench.faults.keyboard import Keyboard
from bench.faults.ledger import Ledger
from thenq.agents.stand_in.terminal import Terminal
from thenq.agents.stand_in.traces import Traces

# As high as the input box, so that on a full screen the cursor stays where it was.
DIALOG = [" Do you want to proceed?", " ❯ 1. Yes", " esc to cancel"]
# The share of moments, just before a paste or an Enter is due, at which the person does something.
MEDDLING = 0.07
# A note that has been in the box for this long is the person's to send or to wipe.
PATIENCE_SECONDS = 1.5


class Agent:
    def __init__(self, seat, seed, resumed=None):
        self.chance, self.ledger = random.Random(seed), Ledger(Path.home())
        self.terminal = Terminal(f"{seat}\n")
        self.terminal.draw()
        self.inbox = socket.create_server(str(Path.home() / f"run/inbox{os.getpid()}"), family=socket.AF_UNIX)
        self.traces = Traces(seat, resumed, self.inbox.getsockname())
        self.identity = {"seat": seat, "conversation": self.traces.conversation}
        self.keyboard = Keyboard(self.ledger, 1, **self.identity)
        self.messages, self.entered = [], False
        # The shell may have read the answer to the last query.
        signal.signal(signal.SIGCONT, lambda *_: self.keyboard.change(self.keyboard.state))

    def run(self):
        chance, terminal = self.chance, self.terminal
        while True:
            self.show("note" if terminal.draft else "free")
            meddles, pasted = chance.random() < MEDDLING, bool(terminal.draft)
            soon, later = (0.03, PATIENCE_SECONDS) if pasted else (0.1, chance.uniform(1, 20))
            if not self.messages and not self.listen(chance.uniform(0, soon) if meddles else later, until_input=True):
                self.meddle() if meddles or not pasted else self.finish_draft()
            if self.entered:
                prompt, terminal.draft, self.entered = terminal.draft.strip(), "", False
                self.turn(prompt)
            elif self.messages:
                self.turn(self.messages.pop(0))

    def show(self, state, timed=False):
        footer, dialog = "esc to interrupt" if state == "turn" else "", DIALOG if state == "dialog" else None
        key = {"free": "paste", "note": "Enter"}[self.keyboard.state] if timed else None
        self.keyboard.change(state, lambda: self.terminal.draw(footer, dialog), key)

    def listen(self, seconds, until_input=False):
        """Returns whether anything came."""
        deadline, came = time.monotonic() + seconds, False
        while True:
            ready = select.select([self.keyboard, self.inbox], [], [], max(deadline - time.monotonic(), 0))[0]
            for key in self.keyboard.read():
                came = True
                self.press(key)
            if self.inbox in ready:
                came = True
                self.read_inbox()
            if (came and until_input) or time.monotonic() >= deadline:
                return came

    def press(self, key):
        state = self.keyboard.state
        if key == "\r":
            self.entered |= state in ("free", "note", "draft") and bool(self.terminal.draft)
        elif state != "dialog":
            self.terminal.draft += key
            if state in ("draft", "turn"):
                self.terminal.draw("esc to interrupt" if state == "turn" else "")

    def read_inbox(self):
        with self.inbox.accept()[0] as connection, connection.makefile() as lines:
            for line in lines:
                self.messages.append(text := json.loads(line)["message"]["content"])
                self.ledger.add("message", text=text, **self.identity)

    def meddle(self):
        if self.chance.random() < 0.6:
            self.ledger.add("fault", name="dialog")
            # A menu, of which neither a hook nor the status file tells.
            self.show("dialog", timed=True)
            self.listen(self.chance.uniform(0.05, 0.5))
            return
        self.ledger.add("fault", name="draft")
        letters = self.chance.choices(string.ascii_lowercase, k=self.chance.randint(1, 6))
        if self.terminal.draft and self.chance.random() < 0.3:
            # The note is wiped for a word that begins as the note ended.
            self.terminal.draft, letters[0] = "", self.terminal.draft.strip()[-1]
        for count, letter in enumerate(letters):
            self.terminal.draft += letter
            self.terminal.draw() if count else self.show("draft", timed=True)
            self.listen(self.chance.uniform(0.03, 0.12))
        self.finish_draft()

    def finish_draft(self):
        self.entered |= self.chance.random() < 0.5
        if not self.entered:
            self.terminal.draft = ""

    def turn(self, prompt):
        self.take(prompt)
        self.show("turn")
        self.traces.begin_turn(prompt)
        continued = False
        while True:
            self.work()
            message = f"Finished step {self.chance.randrange(10**6)}."
            self.terminal.log.append(f"● {message}")
            self.traces.write("assistant", message={"content": message, "stop_reason": "end_turn"})
            calls = self.traces.start_hook("Stop", last_assistant_message=message, stop_hook_active=continued)
            if reply := b"".join(call.communicate()[0] for call in calls):
                self.take(text := json.loads(reply)["hookSpecificOutput"]["additionalContext"])
                context = {"type": "hook_additional_context", "hookEvent": "Stop", "content": [text]}
                self.traces.write("attachment", attachment=context)
            # Else a Stop hook of the user's own may keep the turn going.
            elif self.chance.random() > 0.05:
                break
            continued = True
        self.listen(0)
        self.traces.status("idle")

    def take(self, prompt):
        self.ledger.add("taken", text=prompt, **self.identity)
        self.terminal.log.append(f"❯ {prompt}")

    def work(self):
        self.listen(self.chance.uniform(0, 0.1))
        if self.chance.random() < 0.05:
            self.ledger.add("fault", name="dialog")
            self.traces.status("waiting")
            self.show("dialog")
            calls = self.traces.start_hook("PermissionRequest", tool_name="Bash", tool_input={"command": "make"})
            self.listen(self.chance.uniform(0.05, 0.7))
            for call in calls:
                call.kill()
                call.wait()
                call.stdout.close()
            self.traces.status("busy")
            self.show("turn")


Agent(*sys.argv[1:]).run()
