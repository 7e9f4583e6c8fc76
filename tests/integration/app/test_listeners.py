"""Listeners share one thread, and none that runs other programs holds up the rest."""

import queue
import threading

from harness.sessions import session_with
from thenq.services.jobs import ChangeListener
from thenq.system.threads import Scheduler


def test_jobs_run_by_their_times_and_once_for_each_name():
    scheduler, ran, may_go = Scheduler(), queue.SimpleQueue(), threading.Event()
    scheduler.run("first", may_go.wait)
    scheduler.run("late", lambda: ran.put("never"), 3600)
    scheduler.run("twice", lambda: ran.put("never"), 3600)
    for name in ("twice", "twice", "last"):
        scheduler.run(name, lambda name=name: ran.put(name))
    may_go.set()
    assert [ran.get(timeout=30) for _ in range(2)] == ["twice", "last"]


def test_a_look_that_hangs_holds_up_no_other_listener_and_misses_no_change(app):
    session = app.sessions.save(session_with())
    slow, quick, may_go = queue.SimpleQueue(), queue.SimpleQueue(), threading.Event()

    def look_slowly(seen):
        slow.put(seen.turn.status)
        assert may_go.wait(30)

    ChangeListener(app, "slow", look_slowly, has_work=lambda seen: seen.turn.status == "unknown").start()
    assert slow.get(timeout=30) == "unknown"
    app.sessions.save(session.with_turn(status="idle"))
    ChangeListener(app, "quick", lambda seen: quick.put(seen.turn.status)).start()
    assert quick.get(timeout=30) == "idle"
    may_go.set()
    assert slow.get(timeout=30) == "idle"
    app.stopping.set()
