"""Import and export of 10,000 notes and 100,000 closed ones. Run: sh tests/isolate.sh python tests/bench/transfer.py"""

import json
import resource
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent))
from harness.world import World

OPEN, CLOSED = 10_000, 100_000
random = Random(1)


def task(number):
    moment = datetime.fromtimestamp(1_700_000_000 + number * 60, UTC).isoformat()
    text = f"Note {number}: retry the upload once before giving up"
    return {"id": random.randbytes(4).hex(), "text": text, "target": "%0", "status": "pending", "created_at": moment}


def timed(world, name, *arguments):
    began, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    output = world.thenq(*arguments).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{name}: {time.monotonic() - began:.1f} s, of which {processor:.1f} s on the processor")
    return output


with World() as world:
    closings = ({"ts": each["created_at"], "event": "done", "task": each} for each in map(task, range(CLOSED)))
    (world.home / "history.jsonl").write_text("\n".join(map(json.dumps, closings)))
    (world.home / "queue.json").write_text(json.dumps({"tasks": [task(CLOSED + n) for n in range(OPEN)]}, indent=2))
    world.serve()
    timed(world, "import", "import", "ccdo", world.home)
    assert world.state()["problems"] == []
    timed(world, "second import", "import", "ccdo", world.home)
    assert timed(world, "export", "export").count("\n") == OPEN + CLOSED
