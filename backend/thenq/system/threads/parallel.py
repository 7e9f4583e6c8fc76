"""Asking several tmux servers at once, where one answer is enough."""

import queue
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def matching(candidates: Sequence[T], matches: Callable[[T], object], linger: float = 0) -> list[T]:
    """Those that match. After the first, the answers of the rest are awaited for `linger` seconds each."""
    answers = queue.SimpleQueue[list[T]]()

    def ask(candidate: T) -> None:
        answer = []
        try:
            answer = [candidate] if matches(candidate) else []
        finally:
            answers.put(answer)

    for candidate in candidates:
        threading.Thread(target=ask, args=(candidate,), daemon=True).start()
    found: list[T] = []
    for _ in candidates:
        try:
            found += answers.get(timeout=linger if found else None)
        except queue.Empty:
            break
    return found
