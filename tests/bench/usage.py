"""What a process and everything below it use of the processor and the memory."""

import contextlib
import time

import psutil


def family(pid):
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


def processor_seconds(process):
    """Its own to the nanosecond, and that of the children which it has reaped to the clock tick."""
    # What clock_getcpuclockid returns on Linux. Python has no name for it.
    own = time.clock_gettime(~process.pid << 3 | 2)
    times = process.cpu_times()
    return own + times.children_user + times.children_system


def processor_percent(pids, seconds):
    """Of one core, for each of these families, over the same span."""
    began, before = time.monotonic(), [_sum(processor_seconds, pid) for pid in pids]
    time.sleep(seconds)
    used = [_sum(processor_seconds, pid) - earlier for pid, earlier in zip(pids, before, strict=True)]
    return [100 * each / (time.monotonic() - began) for each in used]


def megabytes(pid):
    """PSS: a page that is shared counts in part."""
    return _sum(lambda process: process.memory_full_info().pss, pid) / 1e6


def anonymous_megabytes(pid):
    """Without the libraries' files, whose share changes with whatever else runs."""
    return _sum(lambda process: sum(each.anonymous for each in process.memory_maps()), pid) / 1e6


def _sum(measure, pid):
    total = 0
    for process in family(pid):
        with contextlib.suppress(psutil.Error, OSError):
            total += measure(process)
    return total
