"""Times, with the clock and the zone passed in. Berlin's clocks go forward on 2027-03-28 and back on 2027-10-31."""

import contextlib
import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thenq.core import times
from thenq.core.errors import ThenqError

BERLIN = ZoneInfo("Europe/Berlin")


def moment(text):
    return datetime.fromisoformat(text).timestamp()


@pytest.fixture(params=["given", "the machine's"])
def zone(request, monkeypatch):
    monkeypatch.setenv("TZ", "Europe/Berlin")
    time.tzset()
    yield BERLIN if request.param == "given" else None
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("now", "when", "expected"),
    [
        ("2027-01-10 12:00+01:00", "14:30", "2027-01-10 14:30+01:00"),
        ("2027-01-10 14:30:20+01:00", "14:30", "2027-01-10 14:30+01:00"),
        ("2027-01-10 14:31+01:00", "14:30", "2027-01-11 14:30+01:00"),
        ("2027-01-10 12:00+01:00", " 3PM ", "2027-01-10 15:00+01:00"),
        ("2027-01-10 12:00+01:00", "12:15 am", "2027-01-11 00:15+01:00"),
        ("2027-01-10 12:00+01:00", "+1h30m", "2027-01-10 13:30+01:00"),
        ("2027-01-10 12:00+01:00", "+90s", "2027-01-10 12:01:30+01:00"),
        ("2027-01-10 12:00+01:00", "2027-07-01 09:00", "2027-07-01 09:00+02:00"),
        ("2027-01-10 12:00+01:00", "2027-07-01T09:00Z", "2027-07-01 11:00+02:00"),
        ("2027-03-27 15:00+01:00", "14:30", "2027-03-28 14:30+02:00"),
        ("2027-03-27 15:00+01:00", "2:30", "2027-03-28 03:30+02:00"),
        ("2027-03-28 01:00+01:00", "+2h", "2027-03-28 04:00+02:00"),
        ("2027-10-30 15:00+02:00", "14:30", "2027-10-31 14:30+01:00"),
        ("2027-10-31 01:00+02:00", "02:30", "2027-10-31 02:30+02:00"),
        ("2027-10-31 02:45+02:00", "02:30", "2027-10-31 02:30+01:00"),
    ],
)
def test_a_time(zone, now, when, expected):
    assert times.parse(when, moment(now), zone) == moment(expected)


@pytest.mark.parametrize(
    ("when", "cause"),
    [
        *((when, "not a time") for when in ("", "soon", "25:00", "14", "13pm", "+2", "-1h", "2027-02-30 10:00")),
        ("2027-02-01", "not a time"),
        ("2026-01-01 10:00", "has passed"),
        ("+999999999d", "too far"),
    ],
)
def test_what_is_no_time(when, cause):
    with pytest.raises(ThenqError, match=cause):
        times.parse(when, moment("2027-01-10 12:00+01:00"), BERLIN)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("You've hit your limit · resets 3pm (Asia/Tokyo)", "2028-01-01 15:00+09:00"),
        ("5-hour limit reached ∙ resets 11:30pm", "2027-12-31 23:30+01:00"),
        ("Weekly limit reached · resets Jan 3, 9am", "2028-01-03 09:00+01:00"),
        ("Try again at Jan 2nd, 2028 3:45 PM.", "2028-01-02 15:45+01:00"),
        ("You can try again in 2 hours 5 minutes.", "2027-12-31 14:05+01:00"),
        ("Claude AI usage limit reached|1830297600", "2028-01-01 00:00Z"),
        ("resets 3pm (Nowhere/Land)", None),
        ("API Error: Request rejected (429)", None),
    ],
)
def test_a_reset_time_in_an_agents_message(message, expected):
    assert times.reset_in(message, moment("2027-12-31 12:00+01:00"), BERLIN) == (expected and moment(expected))


PIECES = [
    "+",
    "-",
    ":",
    " ",
    "T",
    "Z",
    "0",
    "1",
    "23",
    "99",
    "0001-01-01",
    "9999-12-31",
    "h",
    "pm",
    "(/)",
    "feb 31",
    "٣",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join))
def test_any_text_is_a_time_ahead_or_a_clear_error(text):
    now = moment("2027-03-28 01:59+01:00")
    with contextlib.suppress(ThenqError):
        assert times.parse(text, now, BERLIN) > now - 60
    assert isinstance(times.reset_in(f"resets {text}", now, BERLIN), float | None)
