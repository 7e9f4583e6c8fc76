"""Keeping the app's memory small."""

import ctypes
import platform

_M_ARENA_MAX = -8


def use_one_heap() -> None:
    """Before threads start. glibc would give each its own, some 5 MB in all, though Python runs one at a time."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
