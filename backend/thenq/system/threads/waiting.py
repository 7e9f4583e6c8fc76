"""Waiting for something that gives no signal."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def until(probe: Callable[[], T], seconds: float, pause: float = 0.03) -> T:
    """The probe's first true value, or its last one when the time is up."""
    deadline = time.monotonic() + seconds
    while not (value := probe()) and time.monotonic() < deadline:
        time.sleep(pause)
    return value
