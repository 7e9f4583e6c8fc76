"""A long plan on stand-in agents: from an item's landing until its agent has the next one.

git's time is what its own trace gives for the calls in that agent's worktree meanwhile.
"""

import json
import sqlite3
import statistics
import time
from collections import defaultdict
from contextlib import closing
from datetime import datetime
from itertools import pairwise

from bench.figures import Row, ms
from harness.plan_run import PlanRun, use_stand_ins
from harness.world import World

ITEMS, AGENTS = 500, 20
# Twenty agents that never work would measure two cores, and not thenq.
WORK_SECONDS = 10


def rows():
    with World() as world:
        use_stand_ins(world)
        trace = world.home / "git-trace"
        world.env |= {"GIT_TRACE2_EVENT": str(trace), "GIT_TRACE2_EVENT_NESTING": "0"}
        world.serve()
        lines = (f"- [ ] Item {n} [[write {n}.txt {n}]][[slow {WORK_SECONDS + n % 7}]]\n" for n in range(ITEMS))
        began = time.monotonic()
        plan = PlanRun(world, "".join(lines)).start("--agents", AGENTS, "--verify", "true")
        while world.thenq("wait", plan.id, "--timeout", 80, check=False).returncode == 3:
            assert time.monotonic() - began < 1800, plan.view()["summary"]
        seconds, view = time.monotonic() - began, plan.view()
        landed = sum(item["state"] == "landed" for item in view["items"])
        gaps = _gaps(world, view, _git_calls(trace))
        notes = world.api(f"/api/history?limit={2 * ITEMS}")
        once = sum(note["plan"] == plan.id and len(note["attempts"]) == 1 for note in notes)
        is_whole = landed == once == plan.landed("PLAN.md").count("[x]") == len(plan.files()) - 2 == ITEMS
    own = [gap - git for gap, git in gaps]
    where = f"{ITEMS} items on {AGENTS} agents"
    yield Row(f"A plan of {where}", f"{landed} landed, {once} sent once, in {seconds:.0f} s", "", "all", is_whole)
    yield Row(
        f"An item's landing to its agent's receipt of the next, less git's time, {where}",
        f"{ms(statistics.median(own))} (slowest {ms(max(own))})",
        f"git: {ms(statistics.median(git for _, git in gaps))}",
        "1 s, every one",
        max(own) <= 1,
    )


def _git_calls(trace):
    """When each call began and ended, by the folder that it ran in."""
    begun, calls = {}, defaultdict(list)
    for event in map(json.loads, trace.open()):
        # A call that git itself makes has a slash in its id.
        if event["event"] == "start" and "/" not in event["sid"] and "-C" in event["argv"]:
            begun[event["sid"]] = event["argv"][event["argv"].index("-C") + 1]
        elif event["event"] == "exit" and event["sid"] in begun:
            ended = datetime.fromisoformat(event["time"]).timestamp()
            calls[begun[event["sid"]]].append((ended - event["t_abs"], ended))
    return calls


def _gaps(world, view, calls):
    """Each gap, and how much of it git took."""
    with closing(sqlite3.connect(f"file:{world.data / 'thenq.db'}?mode=ro", uri=True)) as store:
        log = store.execute("SELECT at, session, note, kind FROM log WHERE kind IN ('landed', 'received')").fetchall()
    items, gaps = set(view["notes"]), []
    for agent in view["agents"]:
        own = [(at, kind) for at, session, note, kind in log if session == agent["session"] and note in items]
        for (freed, kind), (given, _) in pairwise(own):
            if kind == "landed":
                in_git = (min(end, given) - max(start, freed) for start, end in calls[agent["worktree"]])
                gaps.append((given - freed, sum(each for each in in_git if each > 0)))
    return gaps
