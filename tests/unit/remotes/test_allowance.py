"""How much work one machine may cause here."""

import pytest

from thenq.core.remotes.allowance import MAX_MESSAGES_A_SECOND, Allowance


def seconds_for(count, cost):
    """To take that many messages, each of which takes `cost` of processor time."""
    allowance, now = Allowance(0, 0), 0
    for number in range(1, count + 1):
        now += cost + allowance.take(now + cost, number * cost)
    return now


def test_a_flood_is_read_at_the_stated_rate():
    assert seconds_for(MAX_MESSAGES_A_SECOND, 0) == 0
    assert seconds_for(MAX_MESSAGES_A_SECOND * 10 + 1, 0) == pytest.approx(10, abs=0.01)


def test_costly_messages_get_a_quarter_of_a_core_after_the_burst():
    assert seconds_for(2, 1) == 2
    assert seconds_for(102, 1) == pytest.approx(400, abs=4)
