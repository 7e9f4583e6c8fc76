"""Seeded random walks over events, conditions, the clock and restarts, on the real store and services.

The agents are a model that knows its own state, and judges each note at the moment at which it is typed.
"""

import contextlib
import random
import time
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from harness.sessions import changed
from thenq.core.errors import ThenqError
from thenq.core.notes.conditions import CheckRun, Conditions
from thenq.core.sessions.events import CutShort, DialogOpened, Polled, Prompted, Stopped
from thenq.core.sessions.session import Pane
from thenq.services.app import App
from thenq.services.delivery import checks, deliver, paste, schedule, screen_check, send
from thenq.services.notes import queue
from thenq.services.sessions import poll, tabs, transitions
from thenq.system.tmux import Glance

STEPS = 400


class CrashError(Exception):
    pass


class Walk:
    def __init__(self, seed, home):
        self.random, self.now = random.Random(seed), 1e9
        self.app = App()
        self.app.settings_file.values = replace(self.app.settings, max_auto_advance=1000)
        self.agents = {}
        for folder in (str(home / "a"), str(home / "b")):
            Path(folder).mkdir()
            tab = tabs.new_tab(self.app, "claude", "Claude", folder)
            fields = {"pane": Pane("", "%0"), "status": "idle", "clear_command": "/clear", "conversation": folder}
            self.app.sessions.save(changed(tab, **fields))
            self.agents[tab.id] = SimpleNamespace(state="idle", draft=False, blank=False, checked=set(), auto=False)
        # By note id: what the user asked for, and how often the agents have had it.
        self.wanted, self.sent, self.times_allowed, self.typed = {}, set(), Counter(), Counter()
        self.paused, self.closed, self.crashes = False, set(), 0.05

    def step(self):
        self.now += 2
        tab = self.random.choice(list(self.agents))
        action = self.random.choice(
            [self.add, self.add, self.act_on_note, self.agent_moves, self.agent_moves, self.other]
        )
        with contextlib.suppress(ThenqError):
            action(tab)
        schedule.arm_due(self.app, self.now)
        try:
            for each in self.agents:
                deliver.deliver_next(self.app, each)
        except CrashError:
            self.restart()

    def restart(self):
        settings = self.app.settings
        self.app.database.close()
        self.app = App()
        self.app.settings_file.values = settings

    def report(self, tab, *events):
        with self.app.database.transaction(durable=False):
            transitions.record(self.app, self.app.sessions.get(tab), events)

    # The user

    def add(self, tab):
        def rarely(value):
            return value if self.random.random() < 0.15 else None

        earlier = self.random.choice([*self.wanted][-4:] or [None])
        wanted = Conditions(
            parked=bool(rarely(True)),
            at=rarely(self.now + 60),
            after=rarely(earlier),
            fresh=bool(rarely(True)),
            check=rarely("make"),
        )
        note = queue.add(self.app, f"note {len(self.wanted)}", tab, conditions=wanted)
        self.wanted[note.id], self.times_allowed[note.id] = wanted, 1

    def act_on_note(self, tab):
        notes = [note for note in self.app.notes.open(tab) if not note.command]
        note = self.random.choice(notes) if notes else self.app.notes.get("none")
        match self.random.choice(["send", "send", "resend", "close", "undo", "reorder"]):
            case "send" if note.status in ("queued", "armed"):
                self.sent.add(send.arm(self.app, note.id).id)
            case "resend" if note.status in ("cut_short", "unconfirmed"):
                self.resend(note)
            case "close":
                self.closed.add(queue.close(self.app, note.id, deleted=self.random.random() < 0.5).id)
            case "undo" if self.wanted[note.id].at is None:
                queue.restore(self.app, queue.close(self.app, note.id, deleted=True).id)
                self.sent.discard(note.id)
            case "reorder":
                queue.reorder(self.app, note.id, 1)

    def other(self, tab):
        agent, mostly = self.agents[tab], self.random.random() < 0.8
        match self.random.choice(["auto", "pause", "draft", "restart", "sleep", "resend", "resend"]):
            case "auto":
                agent.auto = mostly
                self.app.choices.set_auto(self.app.sessions.get(tab).cwd, mostly)
            case "pause":
                self.paused = not mostly
                self.app.choices.set_paused(self.paused)
            case "draft":
                agent.draft = not mostly
            case "restart":
                self.restart()
            case "sleep":
                self.now += 3600
            case "resend":
                for note in self.app.notes.with_status(tab, "unconfirmed"):
                    self.resend(note)

    def resend(self, note):
        self.sent.add(send.arm(self.app, note.id, again=True).id)
        self.times_allowed[note.id] += 1

    def drain(self):
        """With nothing in its way any more, every note that still waits must go."""
        self.paused, self.crashes, self.now = False, 0, self.now + 2
        self.app.choices.set_paused(False)
        for tab, agent in self.agents.items():
            vars(agent).update(auto=True, draft=False)
            self.app.choices.set_auto(self.app.sessions.get(tab).cwd, True)
            for note in self.app.notes.with_status(tab, "queued", "armed", "unconfirmed"):
                self.wanted[note.id] = Conditions()
                self.app.notes.save(replace(note, conditions=Conditions()))
                if note.command:
                    del self.wanted[queue.close(self.app, note.id).id]
                elif note.status == "unconfirmed":
                    self.resend(note)
            self.begin_turn(tab, "typed by the user")
            while agent.state == "busy":
                self.now += 2
                agent.state = "idle"
                self.report(tab, Stopped("Done.", at=self.now), Polled("idle", at=self.now))
                deliver.deliver_next(self.app, tab)

    # The agents

    def agent_moves(self, tab):
        agent, at = self.agents[tab], self.now
        if agent.state == "dialog":
            agent.state = "busy"
            self.report(tab, Polled("busy", at=at))
        elif agent.state != "busy":
            self.begin_turn(tab, "typed by the user")
        else:
            agent.state = self.random.choice([*["idle"] * 6, "asking", "dialog", "limited", "error", "interrupted"])
            events = {
                "idle": [Stopped("Done.", at=at), Polled("idle", at=at)],
                "asking": [Stopped("Which?", "Which?", at=at), Polled("idle", at=at)],
                "dialog": [DialogOpened(at=at)],
            }
            self.report(tab, *events.get(agent.state) or [CutShort(agent.state, at=at)])

    def begin_turn(self, tab, text):
        vars(self.agents[tab]).update(state="busy", blank=False, checked=set())
        self.report(tab, Prompted(text, at=self.now, turn=str(self.now)))

    def run_check(self, app, session, note):
        passed = self.random.random() < 0.6
        self.agents[session.id].checked |= {note.id} if passed else set()
        app.notes.save(replace(note, check_run=CheckRun(session.turn.ended_at, "passed" if passed else "failed")))

    def type_note(self, app, session, note, _glance):
        agent = self.agents[session.id]
        assert agent.state not in ("busy", "dialog", "asking") and not agent.draft and not self.paused
        if self.random.random() < self.crashes:
            raise CrashError
        if note.command:
            vars(agent).update(state="idle", blank=True)
            with app.database.transaction():
                tabs.follow(app, app.sessions.get(session.id), f"{session.id}{self.now}", resumed=False)
            return
        wanted, by_user = self.wanted[note.id], note.id in self.sent
        assert by_user or (agent.state == "idle" and not wanted.parked and (agent.auto or wanted.at))
        assert wanted.at is None or wanted.at <= self.now
        assert wanted.after is None or app.notes.get(wanted.after).status == "done"
        assert agent.blank or not wanted.fresh
        assert note.id in agent.checked or not wanted.check
        self.typed[note.id] += 1
        assert self.typed[note.id] <= self.times_allowed[note.id]
        self.begin_turn(session.id, note.wire)


@pytest.mark.parametrize("seed", range(12))
def test_no_note_is_lost_doubled_or_sent_while_held(seed, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    walk = Walk(seed, tmp_path)
    monkeypatch.setattr(time, "time", lambda: walk.now)
    monkeypatch.setattr(poll, "refresh", lambda app, session: session)
    monkeypatch.setattr(
        screen_check,
        "before_typing",
        lambda _app, tab, _text: ("draft" if walk.agents[tab.id].draft else None, Glance()),
    )
    monkeypatch.setattr(paste, "type_note", walk.type_note)
    monkeypatch.setattr(checks, "start", walk.run_check)
    for _ in range(STEPS):
        walk.step()

    assert walk.typed.total() > 10

    walk.drain()
    assert walk.wanted.keys() - walk.closed <= walk.typed.keys()
