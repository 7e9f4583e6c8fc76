"""Days and lengths of time in words. dateparser reads them, and what it only guesses is thrown out."""

import re
from datetime import date, datetime, time, timedelta

from dateparser.date import DateData, DateDataParser

_LANGUAGES = ["en", "de", "es", "ja", "tr", "zh"]
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# A day with no year that lies this little behind is a slip, and not meant for next year.
_JUST_PASSED = timedelta(31)


def length(words: str) -> timedelta | None:
    """`in an hour`, `in 2 Stunden`, `2時間後`."""
    found = set()
    # A length is as long from any moment, and says by itself which way it goes.
    for start, prefer in ((datetime(2001, 1, 1, 1, 1), "future"), (datetime(2001, 6, 6, 16, 16), "past")):
        read = _read(words, start, prefer=prefer)
        if read.date_obj is None or read.date_obj.tzinfo or read.period != "time":
            return None
        found.add(read.date_obj - start)
    only = found.pop()
    # It reads `in 1,000 min` as one minute, and `tomorrow 9 hours` as 33 hours.
    numbers, seconds = [int(each) for each in re.findall(r"\d+", words)], abs(only.total_seconds())
    return only if not found and numbers in ([], [seconds], [seconds / 60], [seconds / 3600]) else None


def days(words: str, today: date) -> list[date]:
    """Each day that the words can mean."""
    numbers = [int(each) for each in re.findall(r"\d+", words)]
    is_year_first = bool(re.match(r"\D*\d{4}", words))
    orders = ["MDY"] if is_year_first or "月" in words else ["DMY", "MDY"]
    orders += ["YMD"] if re.search(r"\b\d\d-\d\d-\d\d\b", words) and numbers[0] >= today.year % 100 else []
    found = set()
    for order in orders:
        day = _day(words, today, order)
        if day and _explains(day, numbers, today, is_year_first) and _fits_weekday(day, words):
            found.add(day)
    # On a Friday, "Friday" is today as well as the day in a week.
    if found == {today + timedelta(7)} and "next" not in words and _day(words, today - timedelta(1), "DMY") == today:
        found.add(today)
    return sorted(found)


def leave_clock(words: str, day_words: str, clock: time) -> bool:
    """Whether the words around a time of day leave it as it is, as `pm`, `tonight` or a time zone may not."""
    start = datetime(2000, 1, 1)
    whole, day = (_read(each, start) for each in (words, day_words))
    if whole.date_obj is None or whole.date_obj.tzinfo or whole.date_obj.time() != clock:
        return False
    return day.date_obj is None or day.period != "part_of_day" or (day.date_obj.hour < 12) == (clock.hour < 12)


def _day(words: str, today: date, order: str) -> date | None:
    read = _read(words, datetime.combine(today, time()), order)
    if read.date_obj is None or read.date_obj.tzinfo or read.period == "time" or not {"month", "day"} <= {*read.parts}:
        return None
    if read.period == "week" and not re.search(r"\d", words):
        return None
    day: date = read.date_obj.date()
    if "year" in read.parts or (day.month, day.day) == (2, 29):
        return day
    year_before = day.replace(year=day.year - 1)
    return year_before if today - _JUST_PASSED <= year_before else day


def _explains(day: date, numbers: list[int], today: date, is_year_first: bool) -> bool:
    """It passes over numbers that it has no use for, and makes the 13th of January of 2027-13-01."""
    if is_year_first:
        return numbers[0] == day.year and numbers[1:] in ([day.month, day.day], [day.day])
    if len(numbers) == 1:
        return numbers[0] in (day.day, (day - today).days, (day - today).days / 7)
    return set(numbers) <= {day.day, day.month, day.year, day.year % 100}


def _fits_weekday(day: date, words: str) -> bool:
    return set(re.findall(rf"\b({'|'.join(_WEEKDAYS)})(?!th)", words)) <= {_WEEKDAYS[day.weekday()]}


def _read(words: str, start: datetime, order: str = "MDY", *, prefer: str = "future") -> DateData:
    parser = DateDataParser(
        languages=_LANGUAGES,
        use_given_order=True,
        settings={
            "RELATIVE_BASE": start,
            # Only so that it does not ask the machine. The caller puts the result into its zone.
            "TIMEZONE": "UTC",
            "DATE_ORDER": order,
            "PREFER_DATES_FROM": prefer,
            "RETURN_TIME_AS_PERIOD": True,
            "PARSERS": ["relative-time", "absolute-time"],
        },
    )
    return parser.get_date_data(words)
