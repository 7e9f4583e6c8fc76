"""Runs the backend with the steps of a delivery wrapped, kills it at each in turn, and starts it again.

Usage: launcher.py SEED NOTES_BETWEEN_KILLS
"""

import contextlib
import mmap
import os
import random
import signal
import sys
import threading
import time
from pathlib import Path

import thenq.server.app  # noqa: F401 (imported once, so that a restart is only a fork)
from bench.faults.ledger import Ledger
from thenq import cli
from thenq.agents import registry
from thenq.core.notes import outcomes
from thenq.services.delivery import claims, screen_check
from thenq.services.sessions import transitions
from thenq.services.sessions.questions import classify
from thenq.store.settings.schema import Settings
from thenq.system import tmux

# The claim, the receipt and the closing are inside transactions, so after them is before their commit.
STEPS = (
    *("after the look", "before the claim", "after the claim"),
    *("before the paste", "during the paste", "after the paste"),
    *("before Enter", "during Enter", "after Enter"),
    *("before the inbox", "after the inbox", "before the Stop reply"),
    *("before the receipt", "after the receipt", "after the closing"),
)
# The share of keys that are held up after their look, as on a busy machine.
STALLED = 0.05


class Life:
    """One run of the backend. `done` has a byte for each step at which it was killed in this round."""

    def __init__(self, chance, ledger, done, notes):
        self.chance, self.ledger, self.done = chance, ledger, done
        self.claims_left = chance.randint(0, 2 * notes)
        self.looks = threading.local()
        self.wrap(screen_check, "before_typing", "the look")
        self.wrap(claims, "claim", "the claim")
        self.wrap(registry.DEFAULT, "post", "the inbox")
        self.wrap(registry.DEFAULT, "stop_reply", "the Stop reply")
        self.wrap(transitions, "confirm", "the receipt")
        self.wrap(outcomes, "_after_last_word", "the closing")
        self.real_capture, tmux.capture = tmux.capture, self.capture
        self.real_write, tmux.write = tmux.write, self.write

    def reach(self, step):
        self.claims_left -= step == "before the claim"
        if self.claims_left < 0 and step in STEPS and not self.done[STEPS.index(step)]:
            self.ledger.add("fault", name=f"backend killed {step}")
            self.done[STEPS.index(step)] = 1
            os.kill(os.getpid(), signal.SIGKILL)

    def wrap(self, owner, attribute, name):
        real = getattr(owner, attribute)

        def wrapped(*arguments, **options):
            self.reach(f"before {name}")
            result = real(*arguments, **options)
            self.reach(f"after {name}")
            return result

        setattr(owner, attribute, wrapped)

    def capture(self, pane):
        captured = self.real_capture(pane)
        self.looks.at = time.monotonic()
        return captured

    def write(self, pane, keys, glance):
        key, name = ("Enter", "Enter") if keys == "\r" else ("paste", "the paste")
        self.reach(f"before {name}")
        if stalled := self.chance.random() < STALLED:
            time.sleep(self.chance.uniform(0, 0.3))
        if self.claims_left < 0:
            threading.Timer(self.chance.uniform(0, 0.004), self.reach, [f"during {name}"]).start()
        try:
            self.real_write(pane, keys, glance)
        except tmux.PaneChangedError:
            self.ledger.add("withheld", key=key)
            raise
        if not stalled:
            self.ledger.add("gap", key=key, seconds=time.monotonic() - self.looks.at)
        self.reach(f"after {name}")


def main(seed, notes):
    chance, ledger, done = random.Random(seed), Ledger(Path.home()), mmap.mmap(-1, len(STEPS))
    classify("Loads the patterns?", Settings().question_patterns)
    while True:
        if all(done[:]):
            done[:] = bytes(len(STEPS))
        own_chance = random.Random(chance.random())
        if (pid := os.fork()) == 0:
            Life(own_chance, ledger, done, int(notes))
            sys.argv[1:] = ["serve"]
            with contextlib.suppress(SystemExit):
                cli.main()
            os._exit(1)
        ledger.add("started", seat="backend", pid=pid)
        if not os.WIFSIGNALED(os.waitpid(pid, 0)[1]):
            # It has refused to start on the full disk.
            time.sleep(0.2)


if __name__ == "__main__":
    main(*sys.argv[1:])
