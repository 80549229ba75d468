"""Scores and durations as people and spreadsheets write them, exactly. What is in doubt raises ValueError."""

import re
from collections.abc import Callable, Iterable
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cache, cached_property
from typing import Literal

from scores.imports.cells import SPREADSHEET_DIGITS, rounded
from scores.imports.tables import HoursAndMinutes
from scores.rules.boards.board_settings import Format, column_letters
from scores.rules.limits import MAX_SCORE
from scores.rules.scoring.numbers import DURATION, seconds_of, without_noise
from scores.rules.text.spreadsheet_formulas import unguard

DecimalMark = Literal["point", "comma"]

TIME_CELL_DECIMALS = 3
"""openpyxl rounds a time cell to the millisecond."""

_MARKS: dict[str, DecimalMark] = {".": "point", ",": "comma"}
_OTHER: dict[str, DecimalMark] = {".": "comma", ",": "point"}
_NUMBER = re.compile(
    r"""(?P<whole> [+-]? (?: \d+ | (?=[.,]\d)
                           | [1-9]\d{0,2} (?P<group>[,.' ]) \d{3} (?:(?P=group)\d{3})*
                           | [1-9]\d? (?:,\d\d)* (?P<lakh>,) \d{3} ))
        (?: (?!(?P=group)|(?P=lakh)) (?P<mark>[.,]) (?P<fraction>\d+) )?""",
    re.ASCII | re.VERBOSE,
)
_FRACTION_OR_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}", re.ASCII)
_SCIENTIFIC = re.compile(r"-?\d([.,]\d+)?[Ee][+-]\d\d", re.ASCII)
_TYPOGRAPHY = str.maketrans("\u2212\u2013\u2019\u2032\u201d\u2033\u00a0\u202f\u2009", "--''\"\"   ")
_WITH_UNITS = re.compile(
    r"""(?P<sign>[+-]?) (?=\d) (?:(?P<hours>\d{1,9}) \ ?h\ ?)? (?:(?P<minutes>\d{1,9}) \ ?(?:m|min|')\ ?)?
        (?: (?P<seconds>(?(minutes)[0-5]?\d|\d{1,9})) (?:(?:[.,]|"|''|s) (?P<fraction>\d{1,12}))?
            \ ?(?:s|sec|"|''|(?(minutes)|(?(hours)(?!))))
            (?(fraction)|(?:\ ?(?P<milliseconds>\d{1,3})\ ?ms)?) )?""",
    re.ASCII | re.VERBOSE | re.IGNORECASE,
)
"""Such as 1m33.2s, 1h 2m 3s 400ms or 1'33"2."""
_COLON_BEFORE_MILLISECONDS = re.compile(r"(?<=:\d\d):(?=\d{3}$)")
_THREE_PARTS = re.compile(r"[+-]?\d+:\d\d:\d\d")
_NO_RESULT_WORDS = """dnf dns dsq dq dnq dnpq dnp dnc nc na nr nt nm ret retired wd withdrawn ex exc disq
    cut mc disqualified absent otl didnotfinish didnotstart notime noresult none null nan tbd"""
_NO_RESULT = frozenset(_NO_RESULT_WORDS.split())
_BEFORE_A_CAUSE = re.compile(r"(?<=.)[(\[:]| [-\u2013\u2014] ")
"""As in DNF (engine)."""


def is_no_result(cell: object) -> bool:
    """Such as an empty cell, a dash, DNF or N/A. A failed formula, such as #N/A, may hide a result."""
    if not isinstance(cell, str) or cell.isdecimal() or cell.startswith("#"):
        return False
    word = _BEFORE_A_CAUSE.split(cell, maxsplit=1)[0]
    return column_letters(word) in _NO_RESULT or cell == "\\N" or not cell.strip("-\u2212\u2013\u2014:.' ")


class NumberReader:
    """Of one file. `cells_of` goes through some columns, and is called only if a number is in doubt."""

    def __init__(
        self,
        separator: str | None,
        mark: DecimalMark | None,
        cells_of: Callable[[Iterable[str]], Iterable[object]],
    ) -> None:
        self._separator, self._stated_mark, self._cells_of = separator, mark, cells_of
        self._fields: list[str] = []
        self.note: str | None = None
        """The first doubtful number that was not read the English way."""

    def of_column(self, field: str, decimals: int, shown_as: Format) -> Callable[[object], object]:
        """Reads each of one column's cells in turn."""
        self._fields.append(field)
        has_plus_sign = set[bool]()

        has_short_fraction = cache(lambda: any(map(_is_short_with_fraction, self._cells_of([field]))))

        def read(cell: object) -> object:
            number = self._read(cell, decimals, shown_as)
            if isinstance(number, Decimal) and abs(number) <= MAX_SCORE:
                number = without_noise(number, decimals)  # now, since a row's id is made from it
            if decimals and isinstance(cell, str) and _THREE_PARTS.fullmatch(cell) and has_short_fraction():
                raise ValueError(
                    f"{cell!r} is ambiguous beside times with a fraction; write {cell}.0 if it has hours,"
                    f" or {'.'.join(cell.rsplit(':', 1))}"
                )
            if shown_as == "duration" and isinstance(number, Decimal | int) and number > 0:
                has_plus_sign.add(isinstance(cell, str) and _spelling(cell).startswith("+"))
                if len(has_plus_sign) > 1:
                    raise ValueError(
                        "mixes times with and without a +, which marks a gap to the leader;"
                        " write each as a full time, without the +"
                    )
            return number

        return read

    def _read(self, cell: object, decimals: int, shown_as: Format) -> object:
        if isinstance(cell, float):
            return _as_shown(cell, decimals)
        if isinstance(cell, HoursAndMinutes | time | timedelta | date):
            return _seconds_of_cell(cell, decimals, shown_as)
        if not isinstance(cell, str):
            return cell
        if cell.isdecimal():
            return Decimal(cell)
        if shown_as == "duration" and cell.startswith("("):
            raise ValueError(f"{cell[:100]!r} is ambiguous; write it without brackets, with a - if negative")
        spelt = _spelling(cell)
        if found := _FRACTION_OR_THOUSANDS.fullmatch(spelt):
            return self._settle(spelt, found["mark"], decimals, shown_as)
        if found := _NUMBER.fullmatch(spelt):
            return Decimal(re.sub("[,.' ]", "", found["whole"]) + "." + (found["fraction"] or "0"))
        if _SCIENTIFIC.fullmatch(spelt):
            number = Decimal(spelt.replace(",", "."))
            if number.adjusted() > 0 and len(number.as_tuple().digits) <= number.adjusted() + decimals:
                raise rounded(cell)
            return number
        if found := DURATION.fullmatch(spelt):
            _require_duration(cell, shown_as)
            return seconds_of(found)
        if shown_as == "duration":
            if found := _WITH_UNITS.fullmatch(spelt):
                return _seconds_of_units(found)
            raise ValueError(f"must be a duration such as 59.9, 1:23.456 or 1:02:03, not {cell[:100]!r}")
        raise ValueError(f"must be {'a number' if decimals else 'an integer'}, not {cell[:100]!r}")

    def _settle(self, spelt: str, mark: str, decimals: int, shown_as: Format) -> Decimal:
        """One mark before three digits."""
        fraction, thousands = Decimal(spelt.replace(mark, ".")), Decimal(spelt.replace(mark, ""))
        if self._stated_mark:
            return fraction if self._stated_mark == _MARKS[mark] else thousands
        shown, doubtful = self._marks_in_file
        if shown or len(doubtful) > 1:
            is_fraction, is_clear = _MARKS[mark] in shown, len(shown) == 1
        elif mark == ".":
            # Semicolons separate the values where a comma is the decimal mark.
            is_fraction = True
            is_clear = decimals >= 3 and (self._separator != ";" or shown_as == "duration")
        elif self._separator == ",":
            is_fraction, is_clear = False, not decimals or fraction != round(fraction, decimals)
        else:
            is_fraction = True
            is_clear = decimals >= 3 and (self._separator == ";" or shown_as == "duration")
        if not is_clear:
            raise ValueError(
                f"{spelt!r} is ambiguous: {fraction} with a decimal {_MARKS[mark]}, or {thousands}?"
                " Say which mark the file uses, with --decimal-mark point or --decimal-mark comma"
            )
        number = fraction if is_fraction else thousands
        if self.note is None and is_fraction == (mark == ","):
            self.note = f"The decimal mark is taken to be a comma, so {spelt} is {number}."
        return number

    @cached_property
    def _marks_in_file(self) -> tuple[set[DecimalMark], set[str]]:
        """The decimal marks that its clear numbers show, and the marks in its doubtful ones."""
        shown, doubtful = set[DecimalMark](), set[str]()
        for spelt in (_spelling(cell) for cell in self._cells_of(self._fields) if isinstance(cell, str)):
            if found := _FRACTION_OR_THOUSANDS.fullmatch(spelt):
                doubtful.add(found["mark"])
            elif found := _NUMBER.fullmatch(spelt) or DURATION.fullmatch(spelt):
                implied = [mark for group, mark in _OTHER.items() if group in spelt]
                shown.update([_MARKS[found["mark"]]] if found["mark"] else implied)
        return shown, doubtful


def _spelling(cell: str) -> str:
    signed = re.sub(r"^\((.+)\)$", r"-\1", unguard(cell).translate(_TYPOGRAPHY))
    return _COLON_BEFORE_MILLISECONDS.sub(".", signed)


def _is_short_with_fraction(cell: object) -> bool:
    """A time under an hour, such as 1:30.5, beside which 1:29:20 may well be meant as 1:29.20."""
    return re.fullmatch(r"[+-]?((\d\d?[:m']\ ?)?\d\d?|\d{3})[.,]\d+s?", _spelling(str(cell))) is not None


def _seconds_of_units(found: re.Match[str]) -> Decimal:
    hours, minutes, seconds = (int(found[unit] or 0) for unit in ("hours", "minutes", "seconds"))
    fraction = found["fraction"] or (found["milliseconds"] or "").zfill(3)
    return Decimal(f"{found['sign']}{(hours * 60 + minutes) * 60 + seconds}.{fraction}")


def _as_shown(cell: float, decimals: int) -> Decimal:
    """A float can hold a digit more than a spreadsheet shows, but after a formula that digit is noise."""
    number = Decimal(f"{cell:.{SPREADSHEET_DIGITS + 1}g}")
    units = number.scaleb(decimals)
    return number if units == units.to_integral_value() else Decimal(f"{cell:.{SPREADSHEET_DIGITS}g}")


def _seconds_of_cell(
    cell: HoursAndMinutes | time | timedelta | date, decimals: int, shown_as: Format
) -> Decimal:
    if isinstance(cell, date):
        raise ValueError(f"the spreadsheet has turned this into the date {cell}; format the column as text")
    _require_duration(cell, shown_as)
    if isinstance(cell, HoursAndMinutes):
        raise ValueError(
            f"{cell} is ambiguous: the spreadsheet took it for hours and minutes."
            " If that is right, give the column a format that shows seconds"
        )
    if decimals > TIME_CELL_DECIMALS:
        raise ValueError(
            f"is a time cell, which can be read to only {TIME_CELL_DECIMALS} of the {decimals} decimals;"
            " write it as a number of seconds, or as text"
        )
    if isinstance(cell, time):
        cell = timedelta(
            hours=cell.hour, minutes=cell.minute, seconds=cell.second, microseconds=cell.microsecond
        )
    return Decimal(cell // timedelta(microseconds=1)).scaleb(-6)


def _require_duration(cell: object, shown_as: Format) -> None:
    if shown_as != "duration":
        raise ValueError(f"{cell} is a duration, but the board's format for this column is number")
