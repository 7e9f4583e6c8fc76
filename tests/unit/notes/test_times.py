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
        ("2027-03-27 15:00+01:00", "tomorrow 2:30", "2027-03-28 03:30+02:00"),
        ("2027-03-27 15:00+01:00", "tomorrow 9:00", "2027-03-28 09:00+02:00"),
        ("2027-03-28 01:00+01:00", "in two hours", "2027-03-28 04:00+02:00"),
        ("2027-10-30 15:00+02:00", "tomorrow 2:30am", "2027-10-31 02:30+02:00"),
        ("2027-10-31 02:45+02:00", "today 2:30", "2027-10-31 02:30+01:00"),
        ("2027-10-31 02:45+02:00", "in an hour", "2027-10-31 02:45+01:00"),
        ("2027-01-11 00:30+01:00", "tomorrow 9:00", "2027-01-12 09:00+01:00"),
        ("2027-12-20 12:00+01:00", "Jan 5 9:00", "2028-01-05 09:00+01:00"),
    ],
)
def test_a_time(zone, now, when, expected):
    assert times.parse(when, moment(now), zone) == moment(expected)


# A Sunday.
NOON = moment("2027-01-10 12:00+01:00")
TYPED = {
    "2027-01-10 12:30": ["in 30 min", "30m", "In 30 Minutes", "+ 30m"],
    "2027-01-10 13:30": ["+1h30", "in 1h30", "in 1 hour 30 minutes", "in 1.5 hours"],
    "2027-01-10 14:00": ["in 2 hours", "2 hours from now", "in 2 Stunden", "en 2 horas", "2 saat sonra", "2時間後"],
    "2027-01-10 21:00": ["tonight 9pm", "today at 21:00", "Jan 10 9\u202fPM", "at 9 p.m."],
    "2027-01-11 00:00": ["midnight"],
    "2027-01-11 09:00": [
        "tomorrow 9:00",
        "9am Tomorrow",
        "morgen um 9:00 Uhr",
        "yarın 9:00",
        "明日 ９：００",
        "明天9:00",
    ],
    "2027-01-11 12:00": ["tomorrow noon"],
    "2027-01-17 09:00": ["sunday 9am", "next sunday 9:00", "in 1 week at 9:00"],
    "2027-02-03 09:30": ["2027-02-03 9:30", "2027/2/3 9:30", "Wed 3 Feb 2027, 9:30 AM", "2月3日 9:30"],
    "2027-02-03 15:00": ["2027-02-03 3pm", "February 3rd at 3pm"],
    "2027-02-13 09:00": ["13/02 9:00", "02/13 9:00", "13.2.2027 9:00", "13/02/27 9:00"],
}


@pytest.mark.parametrize(("expected", "forms"), TYPED.items())
def test_times_as_people_type_them(zone, expected, forms):
    for read in (times.parse, times.of_marker):
        assert {when: times.as_marker(read(when, NOON, zone), zone) for when in forms} == dict.fromkeys(forms, expected)


@pytest.mark.parametrize(
    "when",
    [
        *("a", "a 9:00", "1430", "1830297600", "in 2", "at 9", "14.30", "March 9:00", "2027 9:00", "next week 9:00"),
        *("tomorrow at 9", "tomorrow 25:00", "tomorrow 9h", "tomorrow 9.30pm", "tomorrow 9 10:00", "9-10am"),
        *("2027-13-01 10:00", "Monday Jan 12 9:00", "tonight at 9:00", "明天下午3:00", "9am IST", "in 2 hours 9:00"),
        *("in 1,000 min", "in 2 hours 5", "mañana a las 9 horas", "a las 9 horas"),
    ],
)
def test_what_the_library_only_guesses_is_refused(when):
    with pytest.raises(ThenqError, match="not a time"):
        times.parse(when, NOON, BERLIN)


def test_a_marker_keeps_the_second_half_of_a_doubled_hour(zone):
    now, later = moment("2027-10-31 01:30+02:00"), moment("2027-10-31 02:30+01:00")
    assert times.of_marker(times.as_marker(later, zone), now, zone) == later


@pytest.mark.parametrize(
    ("when", "cause"),
    [
        *((when, "not a time") for when in ("", "soon", "25:00", "14", "13pm", "+2", "2027-02-30 10:00")),
        *((when, "no time of day") for when in ("2027-02-01", "tomorrow", "tomorrow morning", "friday")),
        *((when, "has passed") for when in ("-1h", "2 hours ago", "today 9:00", "Jan 5 9:00", "last friday 9am")),
        *((when, "Thursday 4 March 2027 or Saturday 3 April 2027") for when in ("03/04", "03/04 9:00", "3.4.27 9am")),
        ("sunday 3pm", "Sunday 10 January 2027 or Sunday 17 January 2027"),
        ("14h30", r"\+14h30 from now or 14:30"),
        pytest.param("14:30" + " " * 100 + "tomorrow" * 1_000_000, "100 characters", id="long"),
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
    "tomorrow",
    "in ",
    "/",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join))
def test_any_text_is_a_time_ahead_or_a_clear_error(text):
    now = moment("2027-03-28 01:59+01:00")
    with contextlib.suppress(ThenqError):
        assert times.parse(text, now, BERLIN) > now - 60
    assert isinstance(times.reset_in(f"resets {text}", now, BERLIN), float | None)
