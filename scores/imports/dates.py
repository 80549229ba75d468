"""Times as people and spreadsheets write them. What could mean two instants is refused."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal
from zoneinfo import ZoneInfo

from scores.imports.headings import hinted
from scores.rules.windows.periods import Calendar, span_named
from scores.rules.windows.times import to_datetime

DateOrder = Literal["day-first", "month-first", "unix", "serial"]

_SERIAL_ZERO = date(1899, 12, 30)
_SERIAL_DAYS = range(61, 100_000)
"""From March 1900, before which spreadsheets disagree, until 2173."""

_SINCE_1970 = re.compile(r"[12]\d{9}(\d{3})*")
"""Seconds, or thousandths of them, in this century."""
_NUMBER = re.compile(r"(?P<whole>\d+)(?:[.,](?P<fraction>\d+))?", re.ASCII)
_CLOCK = re.compile(
    r"""(?:T|,?\s+(?:at\s+)?) (?P<hour>\d\d?) (?P<rest>:\d\d (?::\d\d (?:[.,]\d+)?)?)
        \s* (?:(?P<half>[AP])\.?M\.?)? \s* (?P<utc>Z|UTC|GMT)?
        \s* (?: (?P<sign>[+-]) (?P<ahead>(?(utc)\d\d?|\d\d)) (?::?(?P<minutes>[0-5]\d))? )? $""",
    re.IGNORECASE | re.VERBOSE,
)
_WEEKDAY_OR_ORDINAL = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)", re.IGNORECASE)
_PLAIN = ["%Y %m %d", "%Y %b %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%b %d %y"]
_ORDERED = {"day-first": ["%d %m %Y", "%d %m %y"], "month-first": ["%m %d %Y", "%m %d %y"]}
_UNORDERED = [*_ORDERED["day-first"], *_ORDERED["month-first"], "%y %m %d"]


def moment(cell: object, calendar: Calendar, order: DateOrder | None) -> datetime:
    """A time without an offset is in the calendar's zone, and a date alone is when that day starts."""
    zone = calendar.zone
    if found := _NUMBER.fullmatch(str(cell)):
        written = _counted(found, order)
    else:
        written = cell if isinstance(cell, date) else _parse(str(cell), order if order in _ORDERED else None)
    if not isinstance(written, datetime):
        day = span_named("daily", calendar, written.isoformat())
        return to_datetime(day.start) if day else datetime.combine(written, time(), ZoneInfo(zone))
    if written.tzinfo:
        return written
    first, second = (written.replace(tzinfo=ZoneInfo(zone), fold=fold) for fold in (0, 1))
    # Programs write a date alone as midnight.
    if first.utcoffset() == second.utcoffset() or written.time() == time():
        return first
    if first.timestamp() < second.timestamp():
        choices = f"{first.isoformat()} or {second.isoformat()}"
        raise ValueError(f"{written} is ambiguous, as the clocks of {zone} went back; write {choices}")
    raise ValueError(f"{written} does not exist, as the clocks of {zone} went forward; add its UTC offset")


def is_date(cell: object, heading: str) -> bool:
    """Whether or not it is clear which. A number is one only if its heading suggests so."""
    if (found := _NUMBER.fullmatch(str(cell))) and "occurred_at" in hinted(heading):
        is_serial = int(found["whole"][:20]) in _SERIAL_DAYS and "date" in heading.lower()
        return is_serial or _SINCE_1970.fullmatch(found["whole"]) is not None
    return isinstance(cell, date) or bool(_days(_CLOCK.sub("", str(cell)[:100]), None))


def _counted(found: re.Match[str], order: DateOrder | None) -> date:
    """From a spreadsheet's days since 1900, or from seconds since 1970."""
    shown, whole, fraction = found[0][:100], int(found["whole"][:20]), found["fraction"] or "0"
    wanted = f"must be a date or time such as 2026-05-14 13:05, not {shown!r}"
    if whole in _SERIAL_DAYS:
        day, seconds = _SERIAL_ZERO + timedelta(whole), round(float(f".{fraction}") * 86_400)
        if order != "serial":
            raise ValueError(
                f"{wanted}. If it is a spreadsheet's serial number for {day}, use --dates serial"
            )
        return datetime.combine(day, time()) + timedelta(seconds=seconds) if seconds else day
    if order != "unix":
        with suppress(ValueError):
            if len(shown) == 8 and shown.startswith(("19", "20")):
                return date.fromisoformat(shown)
        raise ValueError(f"{wanted}. For seconds since 1970, use --dates unix")
    if whole >= 10**11:
        raise ValueError(f"{shown} is too large for seconds since 1970; is it milliseconds?")
    return datetime.fromtimestamp(whole, UTC).replace(microsecond=int(fraction[:6].ljust(6, "0")))


def _parse(text: str, order: DateOrder | None) -> date:
    clock = _CLOCK.search(text) if len(text) < 100 else None
    days = _days(text[: clock.start() if clock else 100], order)
    if len(days) > 1:
        advice = "or use --dates day-first or --dates month-first"
        raise ValueError(f"{text!r} is ambiguous: write {days[0]} or {days[1]}, {advice}")
    with suppress(ValueError, OverflowError):
        if days:
            return _at(days[0], clock) if clock else days[0]
    raise ValueError(f"must be a date or time such as 2026-05-14 13:05, not {text[:100]!r}")


def _at(day: date, clock: re.Match[str]) -> datetime:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"] in "Pp")
    # Left to Python, 24:00 would be an error before 3.14, and the start of the same day from then on.
    if hour == 24 and not clock["rest"].strip("0:.,"):
        day, hour = day + timedelta(days=1), 0
    zone = "Z" if clock["utc"] else ""
    if clock["sign"]:
        zone = f"{clock['sign']}{clock['ahead']:0>2}:{clock['minutes'] or '00'}"
    return datetime.combine(day, time.fromisoformat(f"{hour:02}{clock['rest']}{zone}"))


@lru_cache(maxsize=4096)
def _days(text: str, order: DateOrder | None) -> list[date]:
    """Each day that the text could mean."""
    if order is None and "." in text:
        order = "day-first"  # no country writes month.day.year
    layouts = _PLAIN + (_ORDERED[order] if order else _UNORDERED)
    parts = " ".join(re.findall(r"[^\s,./-]+", _WEEKDAY_OR_ORDINAL.sub("", text)))
    days = set()
    for layout in layouts:
        with suppress(ValueError):
            days.add(datetime.strptime(parts, layout).date())  # noqa: DTZ007
    return sorted(days)
