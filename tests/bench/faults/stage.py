"""One run of the campaign: the seats, the backend, the faults and a sender, until enough notes have gone."""

import contextlib
import os
import random
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from bench.faults import launcher, mischief
from bench.faults.ledger import Ledger
from bench.faults.real_seat import RealSeat
from bench.faults.score import Score
from bench.faults.seats import HERE, PLAIN, Seat
from bench.faults.senders import BlindSender, User
from harness.waiting import wait_for
from harness.world import World

# With no note taken for this long, those that are left count as lost.
STUCK_SECONDS = 60
EVERY_FAULT = {
    *(f"backend killed {step}" for step in launcher.STEPS),
    *(name.replace("_", " ") for name in mischief.ON_THENQ + mischief.ON_AGENTS),
    *(f"hook call {fate}" for fate in mischief.HOOK_FATES),
    *("dialog", "draft"),
}
# The server and the folder of each seat. Auto is on in the folders that say so, and the others get Send.
SCRIPTED = [(server, folder) for server in ("one", "two") for folder in ("auto", "auto", "send")]
SCRIPTED += [(PLAIN, "auto"), (PLAIN, "send")]
REAL = [("one", "auto"), ("two", "send"), (PLAIN, "auto-plain")]


class Plan(NamedTuple):
    seed: int
    # At least. The run goes on until every fault has happened too.
    notes: int
    # The mean number of notes between two kills at a step, and between two faults of a kind from outside.
    kill_every: int
    fault_every: int
    places: list = SCRIPTED
    real: bool = False
    blind: bool = False


def run(plan):
    with World() as world, contextlib.ExitStack() as undo:
        stage = Stage(world, plan, undo)
        stage.play()
    return stage.score


def is_as_expected(plan, score):
    """A blind sender must fail on every count, and thenq on none, though every fault happened."""
    cases = score.failures().values()
    return all(cases) if plan.blind else not any(cases) and score.faults.keys() >= EVERY_FAULT


class Stage:
    def __init__(self, world, plan, undo):
        self.world, self.plan, self.undo, self.chance = world, plan, undo, random.Random(plan.seed)
        self.ledger, self.score = Ledger(world.home), Score()
        undo.callback(self.ledger.close)
        # No more faults from outside; and no more notes on their way.
        self.calm, self.over = threading.Event(), threading.Event()
        (world.home / "bin").mkdir()
        # tmux must be able to tell the shell from the agent by name, as it can a real one.
        (world.home / "bin/shell").symlink_to(Path(sys.executable).resolve())
        world.env["PATH"] = f"{world.home}/bin:{world.env['PATH']}"
        kind = RealSeat if plan.real else Seat
        self.seats = [kind(world, f"seat{number}", *place, self._chance()) for number, place in enumerate(plan.places)]

    def play(self):
        if not self.plan.blind:
            self._start_thenq()
        for seat in self.seats:
            seat.open()
        wait_for(lambda: self.catch_up() or all(seat.conversation() for seat in self.seats), "the agents", 120)
        kinds = [mischief.ON_AGENTS] if self.plan.blind else [mischief.ON_AGENTS, mischief.ON_THENQ]
        with ThreadPoolExecutor(len(self.seats) + len(kinds)) as pool:
            jobs = [pool.submit(seat.attend, self.ledger, self.over) for seat in self.seats]
            for faults in kinds:
                jobs.append(
                    pool.submit(mischief.Mischief(self, self.chance.random()).run, faults, self.plan.fault_every)
                )
            try:
                self._send(BlindSender(self) if self.plan.blind else User(self), jobs)
            finally:
                self.calm.set()
                self.over.set()
        self.catch_up(*self.seats)
        if not self.plan.blind:
            self._explain()

    def _explain(self):
        """thenq's side of the story, for the notes that went wrong."""
        failures = self.score.failures()
        if names := (failures["lost"] + failures["doubled"] + list(self.score.closed_by_hand))[:15]:
            log = self.world.thenq("log", 10_000).stdout.splitlines()
            print(*(line for name in names for line in log if name in line), sep="\n")

    def catch_up(self, *seats):
        for seat in seats:
            seat.collect(self.ledger)
        for entry in self.ledger.news():
            self.score.enter(entry)
        for seat in self.seats:
            seat.pid = self.score.pids.get(seat.name)

    def _send(self, sender, jobs):
        taken, deadline = 0, time.monotonic() + STUCK_SECONDS
        while sender.step(adds=not self.calm.is_set()) or not self.calm.is_set():
            time.sleep(0.15)
            self.catch_up(*(self.seats if self.chance.random() < 0.2 else ()))
            for job in filter(lambda job: job.done(), jobs):
                job.result()
            if self._has_seen_enough():
                self.calm.set()
            if len(self.score.taken) > taken:
                taken, deadline = len(self.score.taken), time.monotonic() + STUCK_SECONDS
            elif time.monotonic() > deadline:
                print("LastingDoubt:", sender.state, *(seat.screen().rstrip() for seat in self.seats), sep="\n")
                return
        # The real client writes a prompt down a moment after it has reported it.
        with contextlib.suppress(TimeoutError):
            patience = 0 if self.plan.blind else 5
            wait_for(lambda: self.catch_up(*self.seats) or not self.score.failures()["lost"], timeout=patience)

    def _has_seen_enough(self):
        score, notes = self.score, len(self.score.accepted)
        complete = all(score.failures().values()) if self.plan.blind else score.faults.keys() >= EVERY_FAULT
        return notes >= self.plan.notes and (complete or notes >= self.plan.notes + 2000)

    def _start_thenq(self):
        world = self.world
        self.undo.enter_context(mischief.small_disk(world.data))
        self.undo.enter_context(mischief.faulty_hook_calls(world, self._chance()))
        world.config.parent.mkdir(parents=True)
        world.config.write_text("max_auto_advance = 10000\n")
        world.install_hooks()
        for folder in {seat.folder for seat in self.seats if "auto" in seat.folder}:
            (world.home / folder).mkdir()
            world.thenq("auto", world.home / folder, "on")
        command = [sys.executable, HERE / "launcher.py", str(self.chance.random()), str(self.plan.kill_every)]
        with (world.home / "backend.log").open("a") as log:
            options = {"env": world.env | {"PYTHONPATH": str(HERE.parents[1])}, "stdout": log, "stderr": log}
            world.backend = world.spawn(command, start_new_session=True, **options)
        self.undo.callback(os.killpg, world.backend.pid, signal.SIGKILL)
        wait_for((world.data / "run/app.sock").exists, (world.home / "backend.log").read_text)

    def _chance(self):
        return random.Random(self.chance.random())
