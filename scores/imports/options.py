"""What the person importing says about a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from scores.imports.dates import DateOrder
from scores.imports.numbers import DecimalMark

Repeats = Literal["skip", "count"]


@dataclass(frozen=True, kw_only=True)
class Options:
    sheet: str | None = None
    window: str | None = None
    segment: str | None = None
    """For rows that name none of its kind: no value of its family, or no segment outside the families."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """A heading or a letter for each of some fields. An empty one says that no column holds the field."""
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    totals: bool = False
    repeats: Repeats | None = None
    keep_sum_row: bool = False
    keep_similar_ids: bool = False
    again: bool = False
    """The file was imported before, and is now read for other results."""
