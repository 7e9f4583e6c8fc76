"""Facts about single processes. What goes through all of them is slow, and not for a poll."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil
from msgspec import Struct

from thenq.core.sessions.session import Process
from thenq.system.process import ancestry, mac_processes
from thenq.system.process.ancestry import Status

_SHELLS = {"sh", "bash", "dash", "zsh", "ash", "ksh", "fish"}
# On macOS, psutil 7.2.2 raises SystemError for a process that is going away.
_GONE = (OSError, SystemError, psutil.Error)


class Details(Struct, frozen=True):
    process: Process
    argv: list[str]
    cwd: str
    # Empty when it cannot be read.
    environment: dict[str, str]
    # None when its standard input is no terminal.
    tty: str | None


def status(pid: int) -> Status | None:
    """None once the process has exited."""
    if sys.platform == "linux":
        return ancestry.linux_status(pid)
    try:
        process = psutil.Process(pid)
        state = process.status()
        # psutil's hash is of the kernel's own start time. `create_time` moves when the clock is set.
        found = Status(Process(pid, str(hash(process))), process.ppid(), state == psutil.STATUS_STOPPED)
        return None if state == psutil.STATUS_ZOMBIE else found
    except _GONE:
        return None


def current(process: Process) -> Status | None:
    """None when it has exited, also if another process has its pid now."""
    found = status(process.pid)
    return found if found is not None and found.process == process else None


def details(pid: int) -> Details | None:
    found = status(pid)
    try:
        process = psutil.Process(pid)
        if found is None or process.uids().real != os.getuid():
            return None
        return Details(found.process, process.cmdline(), process.cwd(), _environment(process), _input_tty(pid))
    except _GONE:
        return None


def command_line(pid: int) -> list[str]:
    try:
        return psutil.Process(pid).cmdline()
    except _GONE:
        return []


def started_at(pid: int) -> float | None:
    try:
        return psutil.Process(pid).create_time()
    except _GONE:
        return None


def foreground_group(pid: int) -> int | None:
    """The process group that gets the keys of this process's terminal."""
    try:
        group = int(ancestry.stat(pid)[5]) if sys.platform == "linux" else mac_processes.foreground_group(pid)
    except OSError:
        return None
    return group if group > 0 else None


def in_foreground(process: Process) -> bool:
    found = current(process)
    try:
        return found is not None and not found.stopped and foreground_group(process.pid) == os.getpgid(process.pid)
    except OSError:
        return False


def children(pid: int) -> list[int]:
    try:
        if sys.platform == "linux":
            lists = Path(f"/proc/{pid}/task").glob("*/children")
            return [int(child) for listed in lists for child in listed.read_bytes().split()]
        return mac_processes.children(pid)
    except _GONE:
        return []


def of_session(leader: int) -> Iterator[int]:
    for pid in psutil.pids():
        with contextlib.suppress(OSError):
            if pid and os.getsid(pid) == leader:
                yield pid


def ending_with(arguments: list[str]) -> list[int]:
    return [pid for pid in psutil.pids() if command_line(pid)[-len(arguments) :] == arguments]


def open_files(pid: int) -> list[Path]:
    try:
        return [Path(file.path) for file in psutil.Process(pid).open_files()]
    except _GONE:
        return []


def lineage(pid: int) -> Iterator[Process]:
    """The process, then its ancestors."""
    return ancestry.walk(pid, status)


def beyond_shells(pid: int) -> Process | None:
    """The program behind a hook call: agents run their hooks through one shell or several."""
    try:
        return next((found for found in lineage(pid) if psutil.Process(found.pid).name() not in _SHELLS), None)
    except _GONE:
        return None


def _environment(process: psutil.Process) -> dict[str, str]:
    try:
        return process.environ()
    except psutil.AccessDenied:
        return {}


def _input_tty(pid: int) -> str | None:
    target = str(Path(f"/proc/{pid}/fd/0").readlink()) if sys.platform == "linux" else mac_processes.input_path(pid)
    if target == "/dev/tty":
        return _controlling_tty(pid)
    return target if target.startswith(("/dev/pts/", "/dev/tty")) else None


def _controlling_tty(pid: int) -> str | None:
    """psutil lists the terminals only once, so it knows none that was opened since."""
    device = int(ancestry.stat(pid)[4]) if sys.platform == "linux" else mac_processes.terminal_device(pid)
    for path in (*Path("/dev/pts").glob("*"), *Path("/dev").glob("tty?*")):
        with contextlib.suppress(FileNotFoundError):
            if path.stat().st_rdev == device:
                return str(path)
    return None
