"""Waiting for a condition, and running jobs side by side so that a tmux server that hangs delays no other."""

import heapq
import itertools
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

Job = Callable[[], object]
# A job's lane, and what is set once it has run.
Ticket = tuple[str, threading.Event]
# A job that takes longer has met a server that does not answer.
STALL_SECONDS = 2.0
T = TypeVar("T")


def until(probe: Callable[[], T], seconds: float) -> T:
    """The probe's first true value, or its last one when the time is up. Most waits are short, so pauses grow."""
    deadline, pause = time.monotonic() + seconds, 0.003
    while not (value := probe()) and time.monotonic() < deadline:
        time.sleep(pause := min(pause * 1.3, 0.05))
    return value


def matching(candidates: Sequence[T], matches: Callable[[T], object], linger: float = 0) -> list[T]:
    """Those that match. After the first, the answers of the rest are awaited for `linger` seconds each."""
    # Not at the top: every command imports this module.
    import queue

    answers = queue.SimpleQueue[list[T]]()

    def ask(candidate: T) -> None:
        answer = []
        try:
            answer = [candidate] if matches(candidate) else []
        finally:
            answers.put(answer)

    for candidate in candidates:
        threading.Thread(target=ask, args=(candidate,), daemon=True).start()
    found: list[T] = []
    for _ in candidates:
        try:
            found += answers.get(timeout=linger if found else None)
        except queue.Empty:
            break
    return found


class Scheduler:
    """Runs quick jobs one after the other, on one thread. Jobs catch their own errors."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._due: dict[Hashable, float] = {}
        self._heap: list[tuple[float, int, Hashable, Job]] = []
        self._count = itertools.count()

    def run(self, name: Hashable, job: Job, delay: float = 0) -> None:
        """Of two jobs of one name that have not begun, only the earlier runs."""
        due = time.monotonic() + delay
        with self._changed:
            if due < self._due.get(name, float("inf")):
                self._due[name] = due
                heapq.heappush(self._heap, (due, number := next(self._count), name, job))
                self._changed.notify()
                if number == 0:
                    threading.Thread(target=self._serve, name="scheduler", daemon=True).start()

    def _serve(self) -> None:
        while True:
            with self._changed:
                while (wait := self._heap[0][0] - time.monotonic() if self._heap else None) is None or wait > 0:
                    self._changed.wait(wait)
                due, _, name, job = heapq.heappop(self._heap)
                if self._due.get(name) != due:
                    continue
                del self._due[name]
            job()


class Lanes:
    """A lane runs its jobs in order, on a thread that ends when none is left. Jobs catch their own errors."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        # Of each lane that has a thread: its jobs to come by name, and when the current one began.
        self._waiting: dict[str, dict[str, tuple[Job, threading.Event]]] = {}
        self._began: dict[str, float] = {}
        self._stalled: set[str] = set()

    def run(self, lane: str, name: str, job: Job) -> Ticket:
        """It takes the place of a job of that name that has not begun, so that nothing piles up behind a hang."""
        with self._changed:
            if lane not in self._waiting:
                self._waiting[lane], self._began[lane] = {}, time.monotonic()
                threading.Thread(target=self._serve, args=(lane,), name=lane, daemon=True).start()
            earlier = self._waiting[lane].get(name)
            done = earlier[1] if earlier else threading.Event()
            self._waiting[lane][name] = job, done
        return lane, done

    def wait(self, tickets: Iterable[Ticket]) -> None:
        """Waits for these jobs, except for those in a lane that has stalled."""
        for lane, done in tickets:
            with self._changed:
                while not done.is_set() and (seconds := self._seconds_to_stall(lane)) > 0:
                    self._changed.wait(seconds)

    def _seconds_to_stall(self, lane: str) -> float:
        return 0 if lane in self._stalled else self._began[lane] + STALL_SECONDS - time.monotonic()

    def _serve(self, lane: str) -> None:
        while (taken := self._take(lane)) is not None:
            job, done = taken
            job()
            with self._changed:
                if time.monotonic() - self._began[lane] > STALL_SECONDS:
                    self._stalled.add(lane)
                else:
                    self._stalled.discard(lane)
                done.set()
                self._changed.notify_all()

    def _take(self, lane: str) -> tuple[Job, threading.Event] | None:
        with self._changed:
            if not (waiting := self._waiting[lane]):
                del self._waiting[lane], self._began[lane]
                return None
            self._began[lane] = time.monotonic()
            return waiting.pop(next(iter(waiting)))
