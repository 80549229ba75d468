"""Which field of an event each column holds."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from scores.rules.events import Submission
from scores.rules.refusals import Code, Refusal

SKIPPED = "#"
"""Starts the heading of a column to leave out."""

_FIELDS = {field.replace("_", ""): field for field in Submission.model_fields}
_FIELDS |= {"score": "points", "rank": SKIPPED}  # as an export has them


def bad_line(line: int, cause: str, column: str | None = None, code: Code = Code.INVALID) -> Refusal:
    return Refusal(code, cause, f"line {line}, column {column}" if column else f"line {line}")


def is_header(cells: Sequence[object]) -> bool:
    return len({_FIELDS.get(_letters(cell)) for cell in cells} - {None}) >= 2


class Columns:
    def __init__(self, line: int, cells: Sequence[object]) -> None:
        self.line = line
        self.places: dict[str, int] = {}
        self.headings: dict[str, str] = {}
        self._headed: set[int] = set()
        for place, cell in enumerate(cells):
            if heading := str(cell).strip():
                self._add(place, heading[:100])
        for field in ("user_id", "points"):
            if field not in self.places:
                raise bad_line(line, f"the header has no column {field}")
        self._first = min(self._headed)  # row numbers often stand to the left, with no heading

    def pick(self, line: int, cells: Sequence[object]) -> dict[str, object]:
        """The row's filled cells, by field."""
        for place in range(self._first, len(cells)):
            if place not in self._headed and cells[place] != "":
                cause = (
                    f"{str(cells[place])[:100]!r} has no heading; is a separator inside a value not quoted?"
                )
                raise bad_line(line, cause, str(place + 1))
        return {field: cells[at] for field, at in self.places.items() if at < len(cells) and cells[at] != ""}

    def _add(self, place: int, heading: str) -> None:
        self._headed.add(place)
        field = SKIPPED if heading.startswith(SKIPPED) else _FIELDS.get(_letters(heading))
        if field is None:
            close = get_close_matches(_letters(heading), set(_FIELDS) - {"rank"}, 1, 0.7)
            wanted = _FIELDS[close[0]] if close else f"one of {', '.join(Submission.model_fields)}"
            cause = f"is not a field of an event; rename it to {wanted}, or to {SKIPPED}{heading} to skip it"
            raise bad_line(self.line, cause, heading)
        if field in self.places:
            raise bad_line(self.line, f"holds {field}, as column {self.headings[field]} does", heading)
        if field != SKIPPED:
            self.places[field], self.headings[field] = place, heading


def _letters(heading: object) -> str:
    return re.sub(r"[\W_]", "", str(heading)).lower()
