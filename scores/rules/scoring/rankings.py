"""What a read of a ranking gives, whether it is live or published."""

from collections.abc import Iterable
from typing import Annotated, Generic, TypeVar

from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.numbers import Number, from_units
from scores.rules.windows.times import Micros, to_text

DecidingEvent = tuple[Micros, str]
"""When it occurred, and the JSON of its metadata that a row shows."""
Tiebreaks = Annotated[dict[str, Number] | UnsetType, Meta(description="On a board with `tiebreaks`.")]
DecidingTime = Annotated[
    str | UnsetType,
    Meta(
        description="With `row_metadata`: of the deciding event.", extra_json_schema={"format": "date-time"}
    ),
]
RowMetadata = Annotated[
    Raw | UnsetType,
    Meta(description="With `row_metadata`: those keys of that event.", extra_json_schema={"type": "object"}),
]


class Compared(Struct, gc=False):
    rank: int
    score: Number


Comparison = Annotated[
    Compared | UnsetType | None,
    Meta(description="With `compare`: in that window and the same segment. Null without a rank there."),
]


class Row(Struct, gc=False):
    rank: int
    user_id: str
    name: str | None
    avatar: str | None
    score: Number
    tiebreaks: Tiebreaks = UNSET
    occurred_at: DecidingTime = UNSET
    metadata: RowMetadata = UNSET
    compared: Comparison = UNSET


class TeamRow(Struct, gc=False):
    rank: int
    team: str
    score: Number
    players: Annotated[int, Meta(description="Its members who rank.")]


class SegmentSize(Struct, gc=False):
    segment: str
    total: int


class Bucket(Struct, gc=False):
    low: Number
    high: Number
    players: int


def make_row(
    board: BoardRules,
    rank: int,
    user_id: str,
    score: int,
    tiebreaks: Iterable[int],
    event: DecidingEvent | None,
) -> Row:
    """From values in units. It has no name or avatar yet."""
    row = Row(rank, user_id, None, None, from_units(score, board.decimals))
    if board.tiebreaks:
        row.tiebreaks = board.named_tiebreaks(tiebreaks)
    if event:
        row.occurred_at, row.metadata = to_text(event[0]), Raw(event[1])
    return row


def make_bucket(board: BoardRules, low: int, high: int, players: int) -> Bucket:
    return Bucket(from_units(low, board.decimals), from_units(high, board.decimals), players)


AnyRow = TypeVar("AnyRow", Row, TeamRow, SegmentSize)


class RankedRows(Struct, Generic[AnyRow], gc=False):
    """Some rows in board order, and the state of the ranking when they were read."""

    computed_through: int
    total: int
    rows: list[AnyRow]
    ahead: int = 0
    """Players strictly ahead of the one asked about."""
    resume: list | None = None
    """Where the next page starts, in terms that only this kind of ranking understands."""
    named: bool = False
    """Whether the rows have their names and avatars yet."""
    unranked: tuple[int, Number] | None = None
    """The events and score of the player asked about, if they have too few events to rank."""
    none_merged: bool = False
    """Whether it is sure that no id which was asked about and is missing was merged."""
    shown_as: dict[str, str] = {}
    """For an id that was asked about, the other id of that player under which their row is."""
    parts: "dict[str, RankedRows]" = {}
    """If one read has served several players: which of the rows are for each."""
    group: tuple[int, int] = (0, 0)
    """The tier and number, if the rows are a league's group."""

    @classmethod
    def of_parts(cls, parts: "dict[str, RankedRows]") -> "RankedRows":
        first = next(iter(parts.values()), cls(0, 0, []))
        rows = [row for part in parts.values() for row in part.rows]
        named = all(part.named for part in parts.values())
        return cls(first.computed_through, first.total, rows, named=named, parts=parts)


class Histogram(Struct, gc=False):
    computed_through: int
    total: int
    buckets: list[Bucket]


def bucket_ranges(low: int, high: int, buckets: int) -> list[tuple[int, int]]:
    """At most this many inclusive ranges of one width (the last may be narrower), from low to high."""
    width = -(-(high - low + 1) // buckets)
    return [(start, min(start + width - 1, high)) for start in range(low, high + 1, width)]
