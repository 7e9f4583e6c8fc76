"""A limit on how often something may happen."""

from collections import deque


class Rate:
    def __init__(self, times: int, seconds: float) -> None:
        self._seconds = seconds
        self._latest = deque[float](maxlen=times)

    def take(self, now: float) -> float:
        """0 if it may happen now, which is then counted. Else the seconds to wait before asking again."""
        if len(self._latest) == self._latest.maxlen and (wait := self._latest[0] + self._seconds - now) > 0:
            return wait
        self._latest.append(now)
        return 0
