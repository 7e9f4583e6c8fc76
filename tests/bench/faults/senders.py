"""Who gets the notes to the agents: a user of thenq, or for comparison a sender that never looks."""

import contextlib
import http.client
import itertools
import json
import subprocess
import time

from bench.faults.ledger import NOTE
from bench.faults.seats import PLAIN
from harness.puppet import call

QUEUE_LENGTH = 4
# The user looks into an unconfirmed note after this long.
UNCONFIRMED_SECONDS = 2
_NEEDS_SEND = ("auto_off", "interrupted", "exited", "unread_turn", "error")


class User:
    """Keeps the queues filled, and does what docs/guide/troubleshooting.md says about a note that is held up."""

    def __init__(self, stage):
        self.stage, self.score, self.world = stage, stage.score, stage.world
        self._numbers, self._seats, self._since = itertools.count(), {}, {}
        self.state, self._is_connected = None, False

    def step(self, *, adds):
        """Returns whether any note is still on its way."""
        try:
            if not self._is_connected:
                # A restart may have had to take another port.
                self.world.url = json.loads(call(self.world, "/control/url"))["url"]
            self._is_connected = False
            self.state = self.world.state()
            self._is_connected = True
            live = {each["pid"]: each for each in self.state["sessions"] if each["state"] != "ended"}
            for seat in self.stage.seats:
                notes = [note for note in self.state["notes"] if self._seats[_name(note)] is seat]
                if (tab := live.get(seat.pid)) and (conversation := seat.conversation()):
                    self._tend(seat, tab, conversation, notes, adds)
        except (OSError, http.client.HTTPException, ValueError):
            # The backend is dead or the disk is full, or a note has moved on meanwhile.
            return True
        return any(note["status"] != "running" for note in self.state["notes"])

    def _tend(self, seat, tab, conversation, notes, adds):
        for note in notes:
            name, status = _name(note), note["status"]
            if status == "unconfirmed":
                self._look_into(seat, tab, note)
            elif status == "cut_short" and not self._is_owed(seat, note):
                self._post(note, "done")
            elif status != "running" and note["session"] != tab["id"]:
                self.score.meant[name].add(conversation)
                self._post(note, "move", session=tab["id"])
            elif status == "cut_short":
                self.score.resent[name].add(note["sent_at"])
                self._post(note, "resend")
            elif status in ("queued", "armed") and note["hold"] in _NEEDS_SEND:
                self._post(note, "send")
        for _ in range(QUEUE_LENGTH - len(notes) if adds else 0):
            self._seats[name := f"note-{next(self._numbers):05}"] = seat
            self.score.meant[name].add(conversation)
            self.world.api("/api/notes", {"text": seat.note_text(name), "session": tab["id"], "send": not tab["auto"]})
            self.score.accepted.add(name)

    def _look_into(self, seat, tab, note):
        name, waited = _name(note), self._waited(note)
        if waited < UNCONFIRMED_SECONDS or (tab["id"] == note["session"] and tab["state"] in ("busy", "waiting")):
            return
        self.stage.catch_up(seat)
        if not self.score.taken[name]:
            self.score.resent[name].add(note["sent_at"])
            self._post(note, "resend")
        elif waited > 3 * UNCONFIRMED_SECONDS:
            self.score.closed_by_hand.add(name)
            self._post(note, "done")

    def _is_owed(self, seat, note):
        """A resend that was called off is; and so is a prompt that the real client died too soon to write down."""
        self.stage.catch_up(seat)
        asked_again = note["sent_at"] in self.score.resent[_name(note)]
        return not self.score.taken[_name(note)] and (asked_again or not seat.has_exact_ledger)

    def _waited(self, note):
        return time.monotonic() - self._since.setdefault((note["id"], note["sent_at"]), time.monotonic())

    def _post(self, note, action, **body):
        self.world.api(f"/api/notes/{note['id']}/{action}", body)


class BlindSender:
    """Pastes into the pane that it first saw an agent in and presses Enter, once more if nothing shows."""

    state = None

    def __init__(self, stage):
        self.stage, self.score = stage, stage.score
        self._numbers, self._panes = itertools.count(), {}

    def step(self, *, adds):
        for seat in self.stage.seats if adds else ():
            if seat.server != PLAIN and (conversation := seat.conversation()):
                self.score.meant[name := f"note-{next(self._numbers):05}"].add(conversation)
                self.score.accepted.add(name)
                pane = self._panes.setdefault(seat, seat.pane)
                with contextlib.suppress(subprocess.CalledProcessError):
                    if f"❯ {name}" not in self._type(pane, name):
                        self._type(pane, name)
        return False

    @staticmethod
    def _type(pane, name):
        """Returns the screen, too soon to show it."""
        commands = f"load-buffer - ; paste-buffer -pd -t {pane.id} ; send-keys -t {pane.id} Enter ; capture-pane -p"
        return pane.tmux(*commands.split(), "-t", pane.id, stdin=f"{name} run the tests")


def _name(note):
    return NOTE.search(note["text"])[0]
