"""Times as people and agents write them. A `zone` of None is the machine's own."""

import contextlib
import re
from datetime import date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from thenq.core.errors import ThenqError

MAX_DAYS_AHEAD = 3660
_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_AMOUNT = r"(\d{1,9}(?:\.\d{1,9})?) ?(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])"
_SPAN = rf"(?:{_AMOUNT}[ ,]*(?:and )?){{1,4}}"
_CLOCK = r"(?P<hour>\d\d?)(?=:| ?[ap]m)(?::(?P<minute>\d\d)(?::(?P<second>\d\d))?)?(?: ?(?P<half>[ap])m)?"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]* (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?:\d{{4}},? )?(?:at )?"
_RESET = r"(?:resets?|try again|retry) "
_RESET_AT = re.compile(rf"{_RESET}(?:at |on )?(?:{_DAY})?{_CLOCK}(?: \((?P<zone>[\w/+-]{{1,40}})\))?", re.I)
_RESET_IN = re.compile(rf"{_RESET}(?:in|after) ({_SPAN})", re.I)
_RESET_STAMP = re.compile(r"limit reached\|(\d{10})\b", re.I)


def parse(when: str, now: float, zone: tzinfo | None = None) -> float:
    """`14:30`, `3pm`, `2026-12-25 14:30`, an ISO 8601 time, `+90s` or `+1h30m`."""
    when = when.strip()[:100]
    try:
        moment = _moment(when, now, zone)
    except (ValueError, OverflowError):
        raise ThenqError(f"{when!r} is not a time. Write it as 14:30, 2026-12-25 14:30, +90s or +2h.") from None
    if moment <= now - 60:
        raise ThenqError(f"The time {when} has passed.")
    return _within_reach(moment, when, now)


def next_occurrence(clock: time, now: float, zone: tzinfo | None = None) -> float:
    """The current minute still counts. A time that the clocks skip comes that much after the change."""
    today = datetime.fromtimestamp(now, zone).date()
    moments = (moment for days in range(3) for moment in _moments(today + timedelta(days), clock, zone))
    return next(moment for moment in moments if moment > now - 60)


def reset_in(message: str, said_at: float, zone: tzinfo | None = None) -> float | None:
    """When a limit ends, by an agent's message about it."""
    message = message[:2000]
    if found := _RESET_STAMP.search(message):
        return float(found[1])
    if found := _RESET_IN.search(message):
        return said_at + min(_seconds(found[1]), MAX_DAYS_AHEAD * _UNITS["d"])
    with contextlib.suppress(ValueError, OSError, ZoneInfoNotFoundError):
        if found := _RESET_AT.search(message):
            zone = ZoneInfo(found["zone"]) if found["zone"] else zone
            if not found["month"]:
                return next_occurrence(_clock(found), said_at, zone)
            today = datetime.fromtimestamp(said_at, zone).date()
            month = _MONTHS.index(found["month"].lower()) + 1
            return _moments(date(today.year + (month < today.month), month, int(found["day"])), _clock(found), zone)[0]
    return None


def _within_reach(moment: float, when: str, now: float) -> float:
    if abs(moment - now) > MAX_DAYS_AHEAD * _UNITS["d"]:
        raise ThenqError(f"The time {when} is too far off: the limit is {MAX_DAYS_AHEAD} days.")
    return moment


def _moment(when: str, now: float, zone: tzinfo | None) -> float:
    if re.fullmatch(rf"\+{_SPAN}", when, re.I):
        return now + _seconds(when)
    if found := re.fullmatch(_CLOCK, when, re.I):
        return next_occurrence(_clock(found), now, zone)
    if ":" not in when:
        raise ValueError("no time of day")
    stated = datetime.fromisoformat(when)
    if stated.tzinfo is not None:
        return stated.timestamp()
    moments = _moments(stated.date(), stated.time(), zone)
    return next((moment for moment in moments if moment > now - 60), moments[0])


def _moments(day: date, clock: time, zone: tzinfo | None) -> list[float]:
    """Two, in the hour that comes twice."""
    first, second = (datetime.combine(day, clock.replace(fold=fold), zone).timestamp() for fold in (0, 1))
    return [first, second] if second > first else [first]


def _clock(found: re.Match[str]) -> time:
    hour = int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("no such hour")
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    return time(hour, int(found["minute"] or 0), int(found["second"] or 0))


def _seconds(span: str) -> float:
    return sum(float(number) * _UNITS[unit[0]] for number, unit in re.findall(_AMOUNT, span.lower()))


def as_marker(moment: float, zone: tzinfo | None = None) -> str:
    """As it stands in a TODO.md's `@jc(...)`: to the minute, with no zone."""
    return f"{datetime.fromtimestamp(moment, zone):%Y-%m-%d %H:%M}"


def of_marker(marker: str, now: float, zone: tzinfo | None = None) -> float:
    """Unlike in `parse`, it may have passed."""
    try:
        return _within_reach(_moment(marker, now, zone), marker, now)
    except (ValueError, OverflowError):
        raise ThenqError(f"@jc({marker}) holds no time. Write it as @jc(2026-12-25 14:30).") from None
