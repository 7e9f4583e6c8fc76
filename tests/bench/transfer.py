"""Import and export of 10,000 notes and 100,000 closed ones."""

import json
import resource
from datetime import UTC, datetime
from random import Random

from bench.figures import Row
from harness.world import World

OPEN, CLOSED = 10_000, 100_000
random = Random(1)


def task(number):
    moment = datetime.fromtimestamp(1_700_000_000 + number * 60, UTC).isoformat()
    text = f"Note {number}: retry the upload once before giving up"
    return {"id": random.randbytes(4).hex(), "text": text, "target": "%0", "status": "pending", "created_at": moment}


def on_processor(world, *arguments):
    """The command's output, and its seconds on the processor."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = world.thenq(*arguments).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def rows():
    with World() as world:
        closings = ({"ts": each["created_at"], "event": "done", "task": each} for each in map(task, range(CLOSED)))
        (world.home / "history.jsonl").write_text("\n".join(map(json.dumps, closings)))
        (world.home / "queue.json").write_text(json.dumps({"tasks": [task(CLOSED + n) for n in range(OPEN)]}, indent=2))
        world.serve()
        _, first = on_processor(world, "import", "ccdo", world.home)
        assert world.state()["problems"] == []
        _, again = on_processor(world, "import", "ccdo", world.home)
        output, export = on_processor(world, "export")
        assert output.count("\n") == OPEN + CLOSED
    figure = f"{first:.1f} s; {again:.1f} s; {export:.1f} s of processor time"
    yield Row(f"`thenq import ccdo` of {OPEN:,} notes and {CLOSED:,} closed; again; `thenq export`", figure)
