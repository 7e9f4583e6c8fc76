"""Sessions at which nothing happens cost little, and still miss nothing."""

import json
import os
import signal
import subprocess
import sys

import pytest

from harness.waiting import wait_for

# The poll and the search, one round for each line of input.
ROUNDS = """
import json, sys
from thenq.services.sessions import checkout_info, poller
from thenq.services import workers
from thenq.services.app import App

poller.SETTLE_SECONDS = 0
app, opened, started = App(), [], []
jobs = workers.Workers(app, lambda: None)
jobs._delivery.start()
sys.addaudithook(lambda event, args: {"open": opened, "subprocess.Popen": started}.get(event, []).append(str(args[0])))
for _ in sys.stdin:
    del opened[:], started[:]
    app.lanes.wait(jobs._poll())
    app.lanes.wait(jobs._search())
    live = app.sessions.live()
    for session in live:
        checkout_info.refresh(app, session)
    print(json.dumps({
        "sessions": [[each.state, *each.appearance.titles.values()] for each in live],
        "cheap": bool(live) and not started and not any("/.claude/sessions/" in path for path in opened),
        "kept": len(app.runtimes.all()),
        "pids": [each.place.process.pid for each in live],
    }), flush=True)
"""


@pytest.fixture
def until(world):
    rounds = world.spawn([sys.executable, "-c", ROUNDS], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def one_round():
        print(file=rounds.stdin, flush=True)
        return json.loads(rounds.stdout.readline())

    yield lambda **wanted: wait_for(lambda: (seen := one_round()).items() >= wanted.items() and seen, one_round)
    rounds.communicate()


def test_a_resting_session_reads_no_status_and_runs_no_program_until_it_changes(world, until):
    subprocess.run(["git", "init", "--quiet", world.home / "api"], env=world.env, check=True)
    pane = world.stand_in("api")
    [pid] = until(cheap=True, sessions=[["idle", "api"]])["pids"]
    pane.prompt("/rename billing")
    until(cheap=True, sessions=[["idle", "billing"]])
    pane.prompt("[[bash make]]")
    until(sessions=[["waiting", "billing"]])
    pane.keys("Enter")
    assert until(cheap=True, sessions=[["idle", "billing"]])["kept"] == 1
    os.kill(pid, signal.SIGKILL)
    until(sessions=[], kept=0)


def test_an_agent_in_a_new_pane_is_found_though_tmux_is_not_asked_each_time(world, until):
    world.stand_in("api")
    until(cheap=True)
    # It has no status file, so only the list of panes can lead to it.
    world.open_pane("exec bash -c 'exec -a gemini cat'", "web")
    wait_for(lambda: len(until()["pids"]) == 2)
