"""A row of the table, and taking its figures."""

import math
import random
import statistics
import time
from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    figure: str
    # What the same run took without thenq, or at the smallest size.
    floor: str = ""
    target: str = ""
    # None: there is no target.
    met: bool | None = None


def ms(seconds):
    return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def percentile(samples, percent):
    return sorted(samples)[math.ceil(len(samples) * percent / 100) - 1]


def timed(act, *arguments, **options):
    began = time.perf_counter()
    act(*arguments, **options)
    return time.perf_counter() - began


def interleaved(rounds, takers):
    """Each taker's samples, by its key. A round takes one of each, in shuffled order, so that load hits all alike."""
    chance, samples = random.Random(0), {key: [] for key in takers}
    # The first round only warms up.
    for _ in range(rounds + 1):
        for key in chance.sample(list(takers), len(takers)):
            samples[key].append(takers[key]())
    return {key: taken[1:] for key, taken in samples.items()}


def compared(measure, samples, floor_name, floor_samples, times):
    """The median against `times` the floor's median."""
    figure, floor = statistics.median(samples), statistics.median(floor_samples)
    words = f"{ms(figure)} ({figure / floor:.2f}×)", f"{floor_name}: {ms(floor)}", f"{times:g}×"
    return Row(measure, *words, figure <= floor * times)
