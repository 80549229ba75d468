"""Inside the service a score is a whole number of units of its last decimal place. It is never a float."""

import re
from decimal import ROUND_05UP, Context, Decimal

from msgspec import json

from scores.rules.api.refusals import invalid
from scores.rules.limits import DECIMALS, MAX_SCORE

Number = int | Decimal
"""A score as callers send and read it."""

exact_json = json.Encoder(decimal_format="number")
"""Writes a score as a number with all its digits, where msgspec would write a string."""

DURATION = re.compile(
    r"""(?P<sign>[+-]?) (?: (?P<hours>\d{1,13}) : (?=[0-5]\d:) )? (?P<minutes>\d{1,15}) : (?P<seconds>[0-5]\d)
        (?: (?P<mark>[.,]) (?P<fraction>\d{1,12}) )?""",
    re.ASCII | re.VERBOSE,
)

NOISE = Decimal("1e-7")
"""As a part of the number. A 32-bit float is off by at most 6e-8."""
_SHORTENING = Context(rounding=ROUND_05UP)  # which never makes an inexact number look like a round one


def trimmed(number: Decimal) -> Number:
    """Without trailing zeros, or more digits than can matter."""
    return int(number) if number == int(number) else _SHORTENING.normalize(number)


def without_noise(number: Number, decimals: int) -> Number:
    """The value that a float stands for, such as 83.456 for 83.45600128173828. Others stay as they are."""
    if isinstance(number, int) or number == round(number, DECIMALS):
        return number
    meant = round(number, decimals)
    margin = min(abs(meant) * NOISE, Decimal(10) ** -(decimals + 1))
    return trimmed(meant) if meant - margin <= number <= meant + margin else number


def out_of_range(*units: int) -> bool:
    """Whether any of these values or sort keys is more than Redis and Lua can hold exactly."""
    return max(map(abs, units)) > MAX_SCORE


def to_units(number: Number, decimals: int, field: str) -> int:
    """Drops a float's noise, and refuses rather than rounds. The number is from `fields.parse_number`."""
    if type(number) is not int and (number := without_noise(number, decimals)) != round(number, decimals):
        raise invalid(
            field, f"must have at most {decimals} decimal places" if decimals else "must be an integer"
        )
    units = number * 10**decimals
    if abs(units) > MAX_SCORE:
        limit = from_units(MAX_SCORE, decimals)
        raise invalid(field, f"must lie between -{limit} and {limit}")
    return int(units)


def from_units(units: int, decimals: int) -> Number:
    return Decimal(units).scaleb(-decimals) if decimals else units


def duration_text(seconds: Number) -> str:
    """As 59.9, 1:23.456 or 1:02:03, with the places that the number has."""
    minutes, rest = divmod(Decimal(seconds).copy_abs(), 60)
    hours, minutes = divmod(minutes, 60)
    lead = f"{hours}:{minutes:02}:" if hours else f"{minutes}:" if minutes else ""
    return f"{'-' if seconds < 0 else ''}{lead}{'0' if lead and rest < 10 else ''}{rest}"


def seconds_of(duration: re.Match[str]) -> Decimal:
    whole = (int(duration["hours"] or 0) * 60 + int(duration["minutes"])) * 60 + int(duration["seconds"])
    return Decimal(f"{duration['sign']}{whole}.{duration['fraction'] or 0}")
