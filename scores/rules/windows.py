"""Cuts time into the half-open windows of each period."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal, get_args
from zoneinfo import ZoneInfo

from scores.rules.times import END_OF_TIME, HOUR, MINUTE, Micros, to_datetime, to_micros

Period = Literal["minutely", "hourly", "daily", "weekly", "monthly", "yearly", "all_time"]
PERIODS: tuple[Period, ...] = get_args(Period)

_ID_FORMATS: dict[Period, str] = {
    "minutely": "%Y-%m-%dT%H:%MZ",
    "hourly": "%Y-%m-%dT%HZ",
    "daily": "%Y-%m-%d",
    "weekly": "%G-W%V",
    "monthly": "%Y-%m",
    "yearly": "%Y",
}
_UTC_LENGTHS = {"minutely": MINUTE, "hourly": HOUR}


@dataclass(frozen=True, slots=True)
class Span:
    """A window's place in time, before any season clips it."""

    id: str
    period: Period
    start: Micros
    end: Micros


ALL_TIME = Span("all", "all_time", 0, END_OF_TIME)


def span_at(period: Period, zone: str, at: Micros) -> Span:
    if period == "all_time":
        return ALL_TIME
    if length := _UTC_LENGTHS.get(period):
        start = at - at % length
        return Span(to_datetime(start).strftime(_ID_FORMATS[period]), period, start, start + length)
    day = to_datetime(at).astimezone(ZoneInfo(zone)).date()
    span = _span_of_day(period, zone, day)
    # Clocks that fall back across midnight show yesterday's date after today has begun.
    return span if at < span.end else _span_of_day(period, zone, day + timedelta(days=1))


def spans_at(periods: tuple[Period, ...], zone: str, at: Micros) -> tuple[Span, ...]:
    """One span of each period. Cached, since every event asks."""
    grain = MINUTE if "minutely" in periods else 15 * MINUTE
    spans, valid_until = _spans_from(periods, zone, at - at % grain)
    return spans if at < valid_until else _spans_from(periods, zone, at)[0]


@lru_cache(maxsize=1024)
def span_named(period: Period, zone: str, window_id: str) -> Span | None:
    """None unless the id is spelt exactly as this period spells its own."""
    if period == "all_time":
        return ALL_TIME if window_id == ALL_TIME.id else None
    try:
        # strptime reads a week only together with a weekday.
        start = datetime.strptime(f"{window_id} 1", f"{_ID_FORMATS[period]} %u").replace(tzinfo=UTC)
    except ValueError:
        return None
    if not 1969 <= start.year <= 9998:
        return None
    if period in _UTC_LENGTHS:
        span = span_at(period, zone, to_micros(start))
    else:
        span = _span_of_day(period, zone, start.date())
    return span if span.id == window_id and span.start < span.end else None


@lru_cache(maxsize=16_384)
def _spans_from(periods: tuple[Period, ...], zone: str, at: Micros) -> tuple[tuple[Span, ...], Micros]:
    spans = tuple(span_at(period, zone, at) for period in periods)
    return spans, min(span.end for span in spans)


def _span_of_day(period: Period, zone: str, day: date) -> Span:
    if period == "daily":
        first, following = day, day + timedelta(days=1)
    elif period == "weekly":
        first = day - timedelta(days=day.weekday())
        following = first + timedelta(days=7)
    elif period == "monthly":
        first = day.replace(day=1)
        following = (first + timedelta(days=31)).replace(day=1)
    else:
        first, following = date(day.year, 1, 1), date(min(day.year + 1, 9999), 1, 1)
    start, end = (to_micros(datetime.combine(edge, time(), ZoneInfo(zone))) for edge in (first, following))
    return Span(first.strftime(_ID_FORMATS[period]), period, start, end)
