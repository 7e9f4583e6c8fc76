"""What a checkpoint costs beside `git status`, on 50,000 files."""

import itertools
import os
import random
import statistics

from bench.figures import Row, compared, interleaved, ms, timed
from harness.projects import git, repository
from harness.world import World
from thenq.system.git.checkpoints import record

FILES, FOLDERS, ROUNDS, MAX_FILE_BYTES = 50_000, 4000, 30, 10_000_000


def fill(world, root):
    chance = random.Random(1)
    folders = [f"part-{number % 20}/module-{number % 400}/package-{number}" for number in range(FOLDERS)]
    paths = [root / chance.choice(folders) / f"source-{number}.py" for number in range(FILES)]
    for number, path in enumerate(paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"value = {number}\n" * 40)
    (root / ".gitignore").write_text("__pycache__/\n")
    git(world, root, "add", ".")
    git(world, root, "-c", "gc.auto=0", "commit", "--quiet", "-m", "Fill")
    git(world, root, "gc", "--quiet")
    for folder in folders[:100]:
        (root / folder / "__pycache__").mkdir(parents=True)
        (root / folder / "__pycache__/source.pyc").touch()
    os.sync()
    return paths


def rows():
    with World() as world:
        root = repository(world, "big")
        paths, chance, numbers = fill(world, root), random.Random(2), itertools.count()

        def status():
            return timed(git, world, root, "status")

        def checkpoint(is_staged=False):
            changed = [*chance.sample(paths, 4), chance.choice(paths).with_name(f"new-{next(numbers)}.py")]
            for path in changed:
                path.write_text(f"value = {next(numbers)}\n")
            if is_staged:
                git(world, root, "add", *changed)
            return timed(record.take, root, MAX_FILE_BYTES)

        status()
        first = checkpoint()
        plain = interleaved(ROUNDS, {"status": status, "checkpoint": checkpoint})
        staged = interleaved(ROUNDS, {"status": status, "checkpoint": lambda: checkpoint(is_staged=True)})
    yield compared(f"A checkpoint, {FILES:,} files", plain["checkpoint"], "`git status`", plain["status"], 1.5)
    yield compared("… after a `git add`", staged["checkpoint"], "`git status`", staged["status"], 1.5)
    floor = statistics.median(plain["status"])
    yield Row("… the first in a checkout", f"{ms(first)} ({first / floor:.1f}×)", f"`git status`: {ms(floor)}")
