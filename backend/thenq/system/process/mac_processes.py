"""What psutil does not tell about a process on macOS, from libproc. Written from the kernel's headers; not yet run."""

import ctypes
import os
from ctypes import c_char, c_int, c_int32, c_uint32, c_uint64
from functools import cache

# From <sys/proc_info.h>.
_PROC_PIDTBSDINFO = 3
_PROC_PIDFDVNODEPATHINFO = 2
_MAX_CHILDREN = 4096


class _BsdInfo(ctypes.Structure):
    """`struct proc_bsdinfo`."""

    _fields_ = (("before", c_uint32 * 27), ("e_tdev", c_int32), ("e_tpgid", c_int32), ("after", c_uint32 * 5))


class _FileInfo(ctypes.Structure):
    """`struct vnode_fdinfowithpath`."""

    _fields_ = (("before", c_uint64 * 22), ("vip_path", c_char * 1024))


def terminal_device(pid: int) -> int:
    """The number of its controlling terminal, or -1."""
    return int(_bsd_info(pid).e_tdev)


def foreground_group(pid: int) -> int:
    return int(_bsd_info(pid).e_tpgid)


def input_path(pid: int) -> str:
    """Empty for a pipe or a socket."""
    info = _FileInfo()
    size = _library().proc_pidfdinfo(pid, 0, _PROC_PIDFDVNODEPATHINFO, ctypes.byref(info), ctypes.sizeof(info))
    return os.fsdecode(info.vip_path) if size == ctypes.sizeof(info) else ""


def children(pid: int) -> list[int]:
    """psutil would ask every process of the machine for its parent."""
    pids = (c_int * _MAX_CHILDREN)()
    count = _library().proc_listchildpids(pid, ctypes.byref(pids), ctypes.sizeof(pids))
    return list(pids[: max(count, 0)])


def _bsd_info(pid: int) -> _BsdInfo:
    info = _BsdInfo()
    size = _library().proc_pidinfo(pid, _PROC_PIDTBSDINFO, c_uint64(0), ctypes.byref(info), ctypes.sizeof(info))
    if size != ctypes.sizeof(info):
        raise ProcessLookupError(f"Process {pid} is gone, or is another user's.")
    return info


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL("/usr/lib/libproc.dylib")
