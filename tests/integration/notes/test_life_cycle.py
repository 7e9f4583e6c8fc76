"""Seeded random walks through the life cycle, on the real store and services.

A model keeps what really happened to each hand-over. After every step, the store has to tell the same story.
"""

import contextlib
import random
import time
from collections import Counter, defaultdict
from itertools import product
from typing import get_args

import pytest
from msgspec.structs import replace

from thenq.core.errors import ThenqError
from thenq.core.notes import lifecycle
from thenq.core.notes.conditions import Conditions
from thenq.core.notes.note import Note, Status
from thenq.core.sessions.events import CutShort, Exited, Polled, Prompted, Stopped
from thenq.core.sessions.session import Pane
from thenq.services.app import App
from thenq.services.delivery import deliver, paste, screen_check, send
from thenq.services.notes import queue
from thenq.services.sessions import poll, tabs, transitions
from thenq.system import tmux

STEPS = 250


class CrashError(Exception):
    pass


class Walk:
    def __init__(self, seed, home):
        self.random, self.now, self.home = random.Random(seed), 1e9, str(home)
        self.app = App()
        self.app.settings_file.values = replace(self.app.settings, max_auto_advance=1000, auto_advance=True)
        # By session: the note whose turn runs (None for the user's own prompt), and one whose Enter never came.
        self.turns, self.in_box = {}, {}
        self.tabs = [self.start_agent(), self.start_agent()]
        # By note: how often it was typed, how often it may be, and the closing message of each attempt that finished.
        self.typed, self.allowed, self.finished = Counter(), Counter(), defaultdict(dict)
        self.marked, self.seen = set(), {}

    def start_agent(self):
        tab = tabs.new_tab(self.app, "claude", "Claude", self.home)
        return self.app.sessions.save(
            tab.with_place(pane=Pane("", "%0")).with_turn(status="idle").with_conversation(id=tab.id)
        ).id

    def step(self):
        self.now += 2
        actions = [self.add, *[self.act_on_note] * 3, *[self.agent_moves] * 4]
        action = self.random.choice([self.restart, self.end_agent] if self.random.random() < 0.1 else actions)
        with contextlib.suppress(ThenqError):
            action(self.random.choice(self.tabs))
        try:
            for tab in self.tabs:
                deliver.deliver_next(self.app, tab)
        except CrashError:
            self.restart()
        for note in list(self.app.notes.every()):
            self.judge(note)
        assert self.seen.keys() == self.allowed.keys()

    def judge(self, note):
        earlier, self.seen[note.id] = self.seen.get(note.id, note), note
        assert note.history[: len(earlier.history)] == earlier.history
        assert {each.number: each.result for each in note.history if each.outcome == "done"} == self.finished[note.id]
        assert note.status != "done" or note.attempts in self.finished[note.id] or note.id in self.marked
        assert note.status != "queued" or not self.typed[note.id]
        assert self.typed[note.id] <= note.attempts <= self.allowed[note.id]

    def restart(self, _tab=None):
        settings = self.app.settings
        self.app.database.close()
        self.app = App()
        self.app.settings_file.values = settings

    def report(self, tab, *events):
        with self.app.database.transaction():
            transitions.record(self.app, self.app.sessions.get(tab), events)

    # The user

    def add(self, tab):
        after = self.random.choice([None, None, *list(self.allowed)[-1:]])
        self.allowed[queue.add(self.app, f"note <{len(self.allowed)}>", tab, conditions=Conditions(after=after)).id] = 1

    def act_on_note(self, tab):
        note = self.app.notes.get(self.random.choice(list(self.allowed)[-5:] or ["none"]))
        action = self.random.choice(["send", "resend", "disarm", "done", "delete", "restore", "move", "star"])
        match action:
            case "send":
                send.arm(self.app, note.id)
            case "resend" if send.arm(self.app, note.id, again=True).status == "armed":
                self.allowed[note.id] = note.attempts + 1
            case "disarm":
                queue.disarm(self.app, note.id)
            case "done":
                self.marked.add(queue.close(self.app, note.id).id)
            case "delete":
                queue.close(self.app, note.id, deleted=True)
            case "restore":
                restored = queue.restore(self.app, note.id)
                self.marked.discard(restored.id)
                if restored.id != note.id:
                    self.allowed[queue.edit(self.app, restored.id, text=f"copy <{len(self.allowed)}>").id] = 1
            case "move":
                queue.move(self.app, note.id, tab)
            case "star":
                queue.edit(self.app, note.id, starred=True)
        # The user has taken it out of thenq's hands, so its turn no longer counts for it.
        if note.status == "running" != self.app.notes.get(note.id).status and self.turns.get(note.tab) == note.id:
            self.turns[note.tab] = None

    def end_agent(self, tab):
        self.report(tab, Exited(self.random.choice(["quit", "lost"]), at=self.now))
        if self.random.random() < 0.5:
            queue.close_tab(self.app, tab)
        self.tabs[self.tabs.index(tab)] = self.start_agent()

    # The agents

    def agent_moves(self, tab):
        if tab not in self.turns:
            pasted = self.in_box.pop(tab, None)
            return self.begin_turn(tab, pasted if self.random.random() < 0.5 else None)
        note_id, message = self.turns.pop(tab), f"Finished at {self.now}."
        if self.random.random() < 0.3:
            return self.report(tab, CutShort(self.random.choice(["interrupted", "error", "refused"]), at=self.now))
        if note_id is not None:
            self.finished[note_id][self.app.notes.get(note_id).attempts] = message
        return self.report(tab, Stopped(message, at=self.now), Polled("idle", at=self.now))

    def begin_turn(self, tab, note):
        self.report(tab, Prompted(note.wire if note else "typed by the user", at=self.now, turn=str(self.now)))
        is_followed = note is not None and self.app.notes.get(note.id).status == "running"
        self.turns[tab] = note.id if is_followed else None

    def type_note(self, app, session, note, *_):
        assert session.id not in self.turns
        assert note.conditions.after is None or app.notes.get(note.conditions.after).status == "done"
        fate = self.random.choice([*["taken"] * 5, "not typed", "crash", "in the box"])
        if fate == "not typed":
            raise tmux.PaneChangedError("The pane has changed.")
        self.typed[note.id] += 1
        self.in_box[session.id] = note
        if fate == "crash":
            raise CrashError
        if fate == "taken":
            self.begin_turn(session.id, self.in_box.pop(session.id))


@pytest.fixture
def moves(monkeypatch):
    made, checked = Counter(), lifecycle._with_attempt_updated

    def counted(note, move, now):
        made[move] += 1
        return checked(note, move, now)

    monkeypatch.setattr(lifecycle, "_with_attempt_updated", counted)
    return made


@pytest.mark.parametrize("seed", range(8))
def test_the_store_tells_what_happened(seed, tmp_path, monkeypatch, moves):
    monkeypatch.setenv("HOME", str(tmp_path))
    walk = Walk(seed, tmp_path)
    monkeypatch.setattr(time, "time", lambda: walk.now)
    monkeypatch.setattr(poll, "refresh", lambda app, session: session)
    monkeypatch.setattr(screen_check, "before_typing", lambda *_: (None, tmux.Glance()))
    monkeypatch.setattr(paste, "type_note", walk.type_note)
    for _ in range(STEPS):
        walk.step()
    assert moves.keys() >= {"claim", "receive", "finish", "mark_done", "delete", "resend"}


@pytest.mark.parametrize(("status", "move"), list(product(get_args(Status), lifecycle.MOVES)))
def test_only_the_table_decides(status, move):
    note, rule = Note(id="n", text="go", session="s", created_at=0, status=status, attempts=1), lifecycle.MOVES[move]
    if status not in rule.sources:
        with pytest.raises(lifecycle.IllegalMoveError):
            lifecycle.moved(note, move, 1)
    elif move != "take_back":
        reached = lifecycle.moved(note, move, 1).status
        assert reached in rule.targets and (reached == "done") == (move in ("finish", "mark_done"))


def test_the_store_refuses_a_way_around_the_table(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    app = App()
    queued = queue.add(app, "go", None)
    with pytest.raises(lifecycle.IllegalMoveError):
        app.notes.save(replace(queued, status="done"))
    running = lifecycle.moved(lifecycle.moved(queued, "claim", 1), "receive", 2)
    cut = app.notes.save(lifecycle.cut(running, "error", 3))
    for wrong in (queued, replace(cut, history=()), replace(cut, history=(replace(cut.history[0], outcome="done"),))):
        with pytest.raises(lifecycle.IllegalMoveError):
            app.notes.save(wrong)
    assert app.notes.get(cut.id) == cut
