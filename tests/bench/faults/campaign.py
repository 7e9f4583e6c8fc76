"""The full fault campaign. Usage: sh tests/isolate.sh python tests/bench/faults/campaign.py [--seed N] [PART...]"""

import sys
import time
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parents[2]))

from bench.faults import stage

PARTS = {
    "scripted": stage.Plan(0, notes=2000, kill_every=20, fault_every=35),
    "real": stage.Plan(0, notes=60, kill_every=2, fault_every=7, places=stage.REAL, real=True),
    "blind": stage.Plan(0, notes=200, kill_every=0, fault_every=30, blind=True),
}


@click.command()
@click.option("--seed", default=1)
@click.option("--notes", type=int, help="Instead of each part's own number.")
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(seed, notes, parts):
    failed = []
    for name in parts or PARTS:
        plan, began = PARTS[name]._replace(seed=seed, notes=notes or PARTS[name].notes), time.monotonic()
        score = stage.run(plan)
        print(f"== {name}, seed {seed}, {time.monotonic() - began:.0f} s\n{score.report()}\n", flush=True)
        if not stage.is_as_expected(plan, score):
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


main()
