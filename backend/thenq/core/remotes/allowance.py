"""How much work one machine may cause here."""

from thenq.core.rate import Rate

MAX_MESSAGES_A_SECOND = 2000
# Of one core, once it has used up its burst.
_PROCESSOR_SHARE, _BURST_SECONDS = 0.25, 2.0
_MARGIN_SECONDS = 1e-6


class Allowance:
    """It outlasts a link, or breaking that would renew it."""

    def __init__(self, now: float, used: float) -> None:
        self._messages, self._credit = Rate(MAX_MESSAGES_A_SECOND, 1), _BURST_SECONDS
        self._at, self._used = now, used

    def take(self, now: float, used: float) -> float:
        """For one message. `used` is its reader's processor time so far. Returns the seconds to wait."""
        self._credit = min(self._credit + (now - self._at) * _PROCESSOR_SHARE, _BURST_SECONDS) - (used - self._used)
        self._at, self._used = now, used
        if wait := self._messages.take(now):
            # The one that waits counts too, at its turn.
            self._messages.take(now + wait + _MARGIN_SECONDS)
        return max(wait, -self._credit / _PROCESSOR_SHARE)
