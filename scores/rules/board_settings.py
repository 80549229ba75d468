"""Which settings a board may have, and which of them may change."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Self
from zoneinfo import available_timezones

from pydantic import Field

from scores.rules import limits
from scores.rules.boards import BoardRules, Corrections, Operator, Order, Ties
from scores.rules.fields import Input, Name, Points, Slug, Time, integer, parsed_by
from scores.rules.refusals import invalid
from scores.rules.times import END_OF_TIME, Micros, optional_text
from scores.rules.windows import Period

FIXED_BY_FIRST_EVENT = ("slug", "operator", "order", "ties", "periods", "timezone", "starts_at", "partitions")


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def parse_time_zone(value: object) -> str:
    if not isinstance(value, str) or value not in time_zones():
        raise ValueError("must be an IANA time zone, such as Europe/Paris")
    return value


class BoardSettings(Input):
    slug: Slug = Field(description="Names the board in URLs.")
    name: Name = Field("", description="The slug if left out.")
    operator: Operator = Field("sum", description="How a player's events make one score.")
    order: Order = Field("desc", description="`asc` when lower is better; `operator` is then required.")
    ties: Ties = Field("shared", description="`shared` 1-2-2-4, `dense` 1-2-2-3 or `first` 1-2-3-4.")
    periods: list[Period] = Field(
        ["monthly"], min_length=1, max_length=7, description="The first is the main period."
    )
    timezone: Annotated[str, parsed_by(parse_time_zone, type="string")] = Field(
        "UTC", description="Days, weeks, months and years follow this IANA zone."
    )
    segments: list[Slug] = Field(
        [], max_length=limits.SEGMENTS, description="Regions or modes, each also ranked by itself."
    )
    starts_at: Time | None = Field(None, description="The start of a season.")
    ends_at: Time | None = Field(None, description="The end of a season.")
    grace_seconds: Annotated[int, integer(0, limits.GRACE_SECONDS)] = Field(
        120, description="How long after its end a window stays open for stragglers."
    )
    corrections: Corrections = Field("review", description="What follows a change to a published window.")
    min_points: Points | None = Field(None, description="The least that one event may carry.")
    max_points: Points | None = Field(None, description="The most that one event may carry.")
    public: bool = Field(False, description="Rankings can be read without a key, from any origin.")
    partitions: Annotated[int, integer(1, limits.PARTITIONS)] = Field(1, description="For Redis Cluster.")

    @classmethod
    def of_new_board(cls, given: Mapping[str, Any]) -> Self:
        """A null stands for the default."""
        settings = cls.parse({k: v for k, v in given.items() if v is not None or k not in cls.model_fields})
        settings.name = settings.name or settings.slug
        settings._check_together()
        return settings

    @classmethod
    def of_changed_board(cls, board: BoardRules, changes: Mapping[str, Any], now: Micros) -> Self:
        current = describe(board)
        if changes.get("order") == "asc" and board.order != "asc" and board.operator == "sum":
            del current["operator"]  # it may only ever have been the default
        settings = cls.of_new_board(current | dict(changes))
        if lost := [segment for segment in board.segments if segment not in settings.segments]:
            raise invalid("segments", f"may only grow, but {lost[0]} is missing")
        ends = (board.ends_at or END_OF_TIME, settings.ends_at or END_OF_TIME)
        if ends[0] != ends[1] and min(ends) <= now:
            raise invalid("ends_at", "can move only while both the old and the new end lie ahead")
        return settings

    def fixed_fields_changed(self, board: BoardRules) -> list[str]:
        before = self.of_new_board(describe(board))
        return [field for field in FIXED_BY_FIRST_EVENT if getattr(self, field) != getattr(before, field)]

    def _check_together(self) -> None:
        if self.order == "asc" and "operator" not in self.model_fields_set:
            raise invalid("operator", "is required when order is asc, lest lap times add up by accident")
        for field, values in (("periods", self.periods), ("segments", self.segments)):
            if len(set(values)) < len(values):
                raise invalid(field, "must list each at most once")
        if self.ends_at is not None and self.ends_at <= (self.starts_at or 0):
            raise invalid("ends_at", "must lie after starts_at")
        if self.min_points is not None and self.max_points is not None and self.min_points > self.max_points:
            raise invalid("min_points", "must not exceed max_points")
        if self.ties == "dense" and self.partitions > 1:
            raise invalid("partitions", "must be 1 when ties is dense")


def describe(board: BoardRules) -> dict[str, Any]:
    """The board's settings as a caller would send them."""
    return {field: getattr(board, field) for field in BoardSettings.model_fields} | {
        "periods": list(board.periods),
        "segments": list(board.segments),
        "starts_at": optional_text(board.starts_at),
        "ends_at": optional_text(board.ends_at),
    }
