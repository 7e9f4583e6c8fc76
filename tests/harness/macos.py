"""Makes thenq ask about processes as on macOS. As a script, it is the `thenq` command. See fixtures/macos.md."""

import ctypes
import os
import struct
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from thenq.system.process import mac_processes, processes

COMMAND = [sys.executable, "-P", __file__]
# Field by field, as the header has them.
BSD_INFO = struct.Struct("=12I 16s 32s 5I i 2Q")
FILE_INFO = struct.Struct("=IIqiI IHHQII 8q qqiIII2q ii2i 1024s")


def _fill(buffer, size, data):
    if size < len(data):
        return 0
    ctypes.memmove(buffer, data, len(data))
    return len(data)


class Libproc:
    def proc_pidinfo(self, pid, flavor, _argument, buffer, size):
        assert flavor == 3
        try:
            _, parent, group, _, terminal, foreground = (
                Path(f"/proc/{pid}/stat").read_text().split(") ")[-1].split()[:6]
            )
        except OSError:
            return 0
        terminal, foreground = (int(terminal), int(foreground)) if int(terminal) else (0xFFFFFFFF, 0)
        ids = (0, 2, 0, pid, int(parent), *[0] * 7)
        return _fill(buffer, size, BSD_INFO.pack(*ids, b"", b"", 3, int(group), 0, terminal, foreground, 0, 0, 0))

    def proc_pidfdinfo(self, pid, descriptor, flavor, buffer, size):
        assert flavor == 2
        try:
            path = bytes(Path(f"/proc/{pid}/fd/{descriptor}").readlink())
        except OSError:
            return 0
        return _fill(buffer, size, FILE_INFO.pack(*[0] * 31, path)) if path.startswith(b"/") else 0

    def proc_listchildpids(self, pid, buffer, size):
        pids = [each.pid for each in psutil.process_iter(["ppid"]) if each.info["ppid"] == pid]
        return _fill(buffer, size, struct.pack(f"={len(pids)}i", *pids)) // 4


def pretend(monkeypatch):
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(mac_processes, "_library", Libproc)
    monkeypatch.setattr(psutil.Process, "environ", lambda _: {})


if __name__ == "__main__":
    from thenq.cli import main
    from thenq.services.sessions import discovery

    pretend(pytest.MonkeyPatch())
    if os.environ.get("HOOKS_ONLY"):
        discovery.begin_search = lambda _app: []
    main()
