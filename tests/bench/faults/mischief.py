"""The faults that come from outside."""

import contextlib
import fcntl
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import time

import psutil

from bench.faults.seats import HERE
from harness.waiting import wait_for

ON_THENQ = ("backend_killed", "backend_suspended", "disk_full")
ON_AGENTS = ("agent_killed", "agent_suspended", "tmux_killed", "tmux_suspended")
HOOK_FATES = ("dropped", "repeated", "delayed", "reordered")
_FAULTY_HOOK_CALLS = 0.2


class Mischief:
    """Each method is a fault, and returns when that is over."""

    def __init__(self, stage, seed):
        self.stage, self.chance = stage, random.Random(seed)

    def run(self, faults, notes_between):
        """One round of them after another, each shuffled."""
        stage = self.stage
        while True:
            for fault in self.chance.sample(faults, len(faults)):
                due = len(stage.score.taken) + self.chance.randint(1, 2 * notes_between)
                while len(stage.score.taken) < due and not stage.calm.wait(0.05):
                    pass
                if stage.calm.is_set():
                    return
                with contextlib.suppress(ProcessLookupError):
                    getattr(self, fault)()
                    stage.ledger.add("fault", name=fault.replace("_", " "))

    def backend_killed(self):
        os.kill(self.stage.score.pids["backend"], signal.SIGKILL)

    def backend_suspended(self):
        # Now and then for longer than a hook waits.
        self._suspend(self.stage.score.pids["backend"], self.chance.uniform(0.1, 1.4))

    def disk_full(self):
        data = self.stage.world.data
        # The write-ahead log would otherwise have room to spare.
        with contextlib.closing(sqlite3.connect(data / "thenq.db")) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with contextlib.suppress(OSError), (data / "filler").open("wb", buffering=0) as filler:
            # A little is left, so that the disk runs out at any step.
            os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(data).free - self.chance.randrange(150_000))
        time.sleep(self.chance.uniform(0.5, 1.5))
        (data / "filler").unlink()

    def agent_killed(self):
        seat = self.chance.choice(self.stage.seats)
        seat.prepare()
        os.kill(seat.pid, signal.SIGKILL)

    def agent_suspended(self):
        """Its shell brings it back."""
        os.kill(self.chance.choice(self.stage.seats).pid, signal.SIGSTOP)

    def tmux_killed(self):
        pid, seats = self._server()
        for seat in seats:
            seat.collect(self.stage.ledger)
        doomed = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
        for process in doomed:
            with contextlib.suppress(psutil.Error):
                process.kill()
        wait_for(lambda: not any(map(_is_alive, doomed)))
        # The same pane ids come back, with other agents in them.
        for seat in self.chance.sample(seats, len(seats)):
            seat.open()

    def tmux_suspended(self):
        # Now and then for longer than thenq waits for tmux.
        self._suspend(self._server()[0], self.chance.choice([0.2, 0.5, 1, 3.3]))

    def _server(self):
        server = self.chance.choice(self.stage.seats).server
        pid = int(self.stage.world.tmux("display", "-p", "#{pid}", server=server))
        return pid, [seat for seat in self.stage.seats if seat.server == server]

    @staticmethod
    def _suspend(pid, seconds):
        os.kill(pid, signal.SIGSTOP)
        time.sleep(seconds)
        os.kill(pid, signal.SIGCONT)


def _is_alive(process):
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@contextlib.contextmanager
def small_disk(folder):
    """The mount is seen only inside `tests/isolate.sh`, which has a mount namespace of its own."""
    folder.mkdir(parents=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=128m,mode=700", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextlib.contextmanager
def faulty_hook_calls(world, chance):
    """Puts `curl.sh` in the way of every hook, with a deck for 200,000 calls."""
    (world.home / "bin/real-curl").symlink_to(shutil.which("curl"))
    shutil.copyfile(HERE / "curl.sh", world.home / "bin/curl")
    (world.home / "bin/curl").chmod(0o700)
    os.mkfifo(world.home / "fates")
    fates = (
        f"{chance.choice(HOOK_FATES)} {chance.uniform(0, 1.2) ** 2:.2f}" if chance.random() < _FAULTY_HOOK_CALLS else ""
        for _ in range(5000)
    )
    with (world.home / "fates").open("r+b", buffering=0) as deck:
        fcntl.fcntl(deck, fcntl.F_SETPIPE_SZ, 1 << 20)
        deck.write("".join(f"{fate}\n" for fate in fates).encode() * 40)
        yield
