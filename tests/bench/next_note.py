"""From the real Claude Code's Stop until its next prompt is at the model: thenq's note, beside a blind paste.

A Stop hook of the benchmark's own notes the time. If there is a file `blind`, it pastes that and presses Enter.
"""

import itertools
import json
import time
from functools import partial

from bench.figures import compared, interleaved
from bench.scenes import CROWD, OPEN, allowed, among, fill, scene
from harness.review import make_checkout
from harness.waiting import wait_for

ROUNDS = 15
IN_GIT, BEHIND_PARKED = ", in a small git checkout", f", behind {OPEN:,} parked"
STOP_HOOK = """date +%s.%N >stopped; [ -f blind ] || exit 0
tmux load-buffer blind \\; paste-buffer -dp -t "$TMUX_PANE" \\; send-keys -t "$TMUX_PANE" Enter; rm blind"""


class Relay:
    """Each prompt keeps its turn open until the next one is ready."""

    def __init__(self, world):
        settings = json.loads(world.claude_settings.read_text())
        settings["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": STOP_HOOK}]})
        world.claude_settings.write_text(json.dumps(settings))
        self.world, self.pane, self.numbers = world, world.claude(), itertools.count()
        self.session_id = self.pane.session_id
        world.thenq("auto", self.session_id, "on")
        world.thenq("config", "set", "max_auto_advance", "1000")
        self.pane.prompt("Begin [[until turn0]]")
        self.pane.wait_state("busy")

    def by_thenq(self, text):
        self.world.api("/api/notes", {"text": text, "session": self.session_id})

    def blindly(self, text):
        (self.pane.cwd / "blind").write_text(text)

    def seconds(self, prepare):
        model, number = self.world.model, next(self.numbers)
        text = f"Go on [[until turn{number + 1}]]"
        prepare(text)
        time.sleep(0.4)
        model.release(f"turn{number}")
        [arrival] = wait_for(lambda: model.received(text), self.pane.screen)
        return model.rounds[arrival]["at"] - float((self.pane.cwd / "stopped").read_text())


def rows():
    for sessions, where in ((1, ""), (1, IN_GIT), (CROWD, ""), (1, BEHIND_PARKED)):
        with scene(sessions - 1) as (world, _):
            relay = Relay(world)
            if where == IN_GIT:
                make_checkout(world, relay.pane.cwd)
            if where == BEHIND_PARKED:
                fill(world, closed=0, parked=True)
            ways = {"thenq": relay.by_thenq, "blind": relay.blindly}
            taken = interleaved(ROUNDS, {name: partial(relay.seconds, way) for name, way in ways.items()})
        measure = f"Turn end to the next note at the model{among(sessions)}{where}"
        yield compared(measure, taken["thenq"], "a blind paste", taken["blind"], allowed(2, sessions))
