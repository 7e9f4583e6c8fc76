"""A process's parent and ancestors. On Linux this needs no psutil, whose import would be an eighth of `thenq add`."""

import io
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct

from thenq.core.sessions.session import Process

_MAX_ANCESTORS = 32


class Status(Struct, frozen=True):
    process: Process
    parent: int
    stopped: bool


def walk(pid: int, status: Callable[[int], Status | None]) -> Iterator[Process]:
    """The process, then its ancestors."""
    for _ in range(_MAX_ANCESTORS):
        found = status(pid) if pid > 0 else None
        if found is None:
            return
        yield found.process
        pid = found.parent


def linux_status(pid: int) -> Status | None:
    """None once the process has exited."""
    try:
        # psutil adds the boot time to the start time, which then moves whenever the clock is set.
        fields = stat(pid)
        found = Status(Process(pid, f"{_boot_id()}:{fields[19]}"), int(fields[1]), fields[0] in "Tt")
    except OSError:
        return None
    return None if fields[0] in "ZX" else found


def stat(pid: int) -> list[str]:
    """The fields after its name, up to the start time."""
    with io.FileIO(f"/proc/{pid}/stat") as file:
        return file.read(4096).rpartition(b")")[2].decode().split(None, 20)


@cache
def _boot_id() -> str:
    return Path("/proc/sys/kernel/random/boot_id").read_text()[:8]
