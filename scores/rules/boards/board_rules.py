"""A board's rules, as every layer sees them."""

import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import time
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from msgspec import Raw, json
from pydantic import ConfigDict

from scores.rules.api.refusals import Code, Refusal, invalid
from scores.rules.boards.board_settings import BoardSettings
from scores.rules.boards.segments import ANY_VALUE, TEAMS, WHOLE_BOARD, parse_segment
from scores.rules.scoring.numbers import Number, from_units
from scores.rules.scoring.operators import OPERATORS, Operator
from scores.rules.windows.periods import ALL_TIME, WEEKDAYS, Calendar, Span, span_at, span_named, spans_at
from scores.rules.windows.times import END_OF_TIME, SECOND, Micros

MAIN_BOARD = "main"
TAGS_PER_REVISION = 100
"""More than a board can have partitions."""

_recent_span_at = lru_cache(maxsize=256)(span_at)


class BoardRules(BoardSettings):
    model_config = ConfigDict(frozen=True)

    id: int
    uid: str
    """Random and never shown. It names the board's Redis keys, and keys its digests and cursors."""
    revision: int = 0
    """How often it has been replayed. Each revision has Redis keys of its own."""

    def __hash__(self) -> int:
        return hash(self.uid)

    @cached_property
    def scoring(self) -> Operator:
        return OPERATORS[self.operator]

    @cached_property
    def sign(self) -> int:
        """A score times this is its sort key: the lower, the better."""
        return -1 if self.order == "desc" else 1

    @cached_property
    def tiebreak_signs(self) -> tuple[int, ...]:
        return tuple(-1 if tiebreak.order == "desc" else 1 for tiebreak in self.tiebreaks)

    @cached_property
    def needs_positive_points(self) -> bool:
        """Games send 0 or -1 for a run without a time, and that would beat every real one."""
        keeps_least = self.scoring.by_score > 0 and self.order == "asc"
        return keeps_least and self.format == "duration" and self.min_points is None

    @cached_property
    def promotes_only_scorers(self) -> bool:
        """Where points are collected, a player without any has earned no promotion."""
        return self.scoring.adds and self.order == "desc"

    @cached_property
    def moves_players(self) -> bool:
        return self.membership == "latest"

    @cached_property
    def keeps_details(self) -> bool:
        """Whether a player's next score and row depend on more than their present score."""
        by_time = self.ties == "first" or self.scoring.by_time_alone or self.moves_players
        return by_time or bool(self.tiebreaks) or self.min_events > 1 or self.row_metadata is not None

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.timezone, time.fromisoformat(self.day_starts), WEEKDAYS.index(self.week_starts))

    @cached_property
    def families(self) -> list[str]:
        return [each.removesuffix(ANY_VALUE) for each in self.segments if each.endswith(ANY_VALUE)]

    @cached_property
    def declared_segments(self) -> list[str]:
        return [each for each in self.segments if not each.endswith(ANY_VALUE)]

    @cached_property
    def has_open_segments(self) -> bool:
        return self.teams or bool(self.families)

    @cached_property
    def team_rules(self) -> "BoardRules":
        """How its teams are ranked: without tie-breaks."""
        if not self.teams:
            raise Refusal(Code.NOT_FOUND, f"Board {self.slug} has no teams.")
        plain = {
            "operator": "sum",
            "tiebreaks": [],
            "min_events": 1,
            "row_metadata": None,
            "membership": "event",
        }
        return self.with_settings(plain, self.revision)

    def with_settings(self, settings: Mapping[str, Any], revision: int) -> "BoardRules":
        """The same board under other rules."""
        identity = {"id": self.id, "uid": self.uid, "slug": self.slug, "revision": revision}
        return board_from_json(json.encode({**self.describe(), **settings, **identity}))

    def has_segment(self, name: str) -> bool:
        """The name must be well formed."""
        family, colon, _ = name.partition(":")
        return family in (self.families if colon else self.declared_segments)

    def score_of_key(self, key: int) -> Number:
        return from_units(self.sign * key, self.decimals)

    def named_tiebreaks(self, units: Iterable[int]) -> dict[str, Number]:
        pairs = zip(self.tiebreaks, units, strict=True)
        return {tiebreak.name: from_units(value, tiebreak.decimals) for tiebreak, value in pairs}

    def shown_metadata(self, metadata: str | None) -> str | None:
        """The part of an event's metadata that a row shows, as JSON; None if rows show none."""
        if self.row_metadata is None:
            return None
        given = json.decode(metadata or "{}", type=dict[str, Raw])
        return json.encode({key: given[key] for key in self.row_metadata if key in given}).decode()

    def spans_at(self, at: Micros, skipped_periods: int | None = None) -> tuple[Span, ...]:
        """`skipped_periods` has a bit for each period, in the board's order, whose window is left out."""
        spans = spans_at(tuple(self.periods), self.calendar, at)
        if skipped_periods:
            return tuple(span for index, span in enumerate(spans) if not skipped_periods >> index & 1)
        return spans

    def start_of(self, span: Span) -> Micros | None:
        return self.starts_at if span.end == END_OF_TIME else max(span.start, self.starts_at or span.start)

    def end_of(self, span: Span) -> Micros | None:
        return self.ends_at if span.end == END_OF_TIME else min(span.end, self.ends_at or span.end)

    def closes_at(self, span: Span) -> Micros:
        return min(span.end, self.ends_at or END_OF_TIME) + self.grace_seconds * SECOND

    def has_ended(self, span: Span, now: Micros) -> bool:
        return (self.end_of(span) or END_OF_TIME) <= now

    def in_season(self, at: Micros) -> bool:
        return (self.starts_at or 0) <= at < (self.ends_at or END_OF_TIME)

    def find_span(self, name: str, now: Micros) -> Span:
        """The window meant by an id, a period's name, `current` or `previous`."""
        in_season = min(max(now, self.starts_at or 0), (self.ends_at or END_OF_TIME) - 1)
        current = self.spans_at(in_season)
        if name == "current":
            return current[0]
        if name in self.periods:
            return current[self.periods.index(name)]
        if name == "previous":
            main = current[0]
            meant = [] if main is ALL_TIME else [span_at(main.period, self.calendar, main.start - 1)]
        else:
            meant = [
                span for period in self.periods if (span := span_named(period, self.calendar, name[:32]))
            ]
        for span in meant:
            if span.end > (self.starts_at or 0) and span.start < (self.ends_at or END_OF_TIME):
                return span
        raise Refusal(Code.WINDOW_NOT_FOUND, f"board {self.slug} has no window {name[:100]!r}", "window")

    def span_before(self, span: Span) -> Span | None:
        """Of the same period, and within the season."""
        if span.start <= (self.starts_at or 0):
            return None
        return _recent_span_at(span.period, self.calendar, span.start - 1)

    def find_segment(self, name: str | None, team: str | None = None) -> str:
        if team is not None:
            if name is not None:
                raise invalid("team", "cannot be combined with segment")
            if not self.teams:
                raise Refusal(Code.NOT_FOUND, f"board {self.slug} has no teams", "team")
            return TEAMS + team
        if name is None:
            return WHOLE_BOARD
        with suppress(ValueError):
            if self.has_segment(parse_segment(name)):
                return name
        raise Refusal(Code.SEGMENT_NOT_FOUND, f"board {self.slug} has no segment {name[:100]!r}", "segment")

    def partition_number(self, identifier: str) -> int:
        return slot_of(identifier) % self.partitions if self.partitions > 1 else 0

    def partition_of(self, identifier: str) -> "Partition":
        return Partition(self, self.partition_number(identifier))

    def all_partitions(self) -> list["Partition"]:
        return [Partition(self, number) for number in range(self.partitions)]


@lru_cache(maxsize=20_000)
def board_from_json(stored: bytes) -> BoardRules:
    return BoardRules.parse(json.decode(stored))


class Partition(NamedTuple):
    """A share of a board's players, with its own journal, checkpoint and sorted sets."""

    board: BoardRules
    number: int

    @property
    def tag(self) -> str:
        return f"{self.board.uid}.{self.board.revision * TAGS_PER_REVISION + self.number}"

    def __str__(self) -> str:
        return (
            self.board.slug if self.board.partitions == 1 else f"{self.board.slug} (partition {self.number})"
        )


class RankingId(NamedTuple):
    """One window of a board, as a whole or in one segment."""

    board: BoardRules
    window: str
    segment: str = WHOLE_BOARD

    @classmethod
    def named(cls, board: BoardRules, name: str) -> "RankingId":
        window, _, segment = name.partition("/")
        return cls(board, window, segment)

    @property
    def name(self) -> str:
        """In Redis, among the keys of its board."""
        return f"{self.window}/{self.segment}"

    def __str__(self) -> str:
        return self.name.removesuffix("/")


def slot_of(identifier: str) -> int:
    """Ids with the same slot share a partition on every board."""
    return zlib.crc32(identifier.encode()) % 4096
