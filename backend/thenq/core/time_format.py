"""Moments and lengths of time, as they are shown."""

from datetime import date, datetime

_UNITS = (("d", 86_400), ("h", 3600), ("m", 60), ("s", 1))


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment).astimezone().isoformat(timespec="milliseconds")


def day_in_full(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B} {day.year}"


def in_full(moment: float) -> str:
    """With the zone, which tells the two halves of a doubled hour apart."""
    local = datetime.fromtimestamp(moment).astimezone()
    return f"{day_in_full(local)}, {local:%H:%M:%S}".removesuffix(":00") + f" {local:%Z}"


def span(length: float) -> str:
    seconds = max(round(length), 0)
    return next(f"{seconds // size}{unit}" for unit, size in _UNITS if seconds >= size or size == 1)
