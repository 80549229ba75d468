"""Every setting of a board. Validation, storage, the console's form and the API reference follow this."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, Self, get_args
from zoneinfo import available_timezones

from pydantic import Field

from scores.rules import limits
from scores.rules.api.fields import Input, Name, Points, Slug, Time, integer, matching, parsed_by
from scores.rules.api.refusals import Code, Refusal, invalid
from scores.rules.boards.leagues import League
from scores.rules.boards.segments import Declaration
from scores.rules.boards.sources import Sources
from scores.rules.scoring.numbers import to_units, without_noise
from scores.rules.scoring.operators import OPERATORS
from scores.rules.windows.periods import WEEKDAYS, Period, Weekday
from scores.rules.windows.times import END_OF_TIME, Micros, to_text

OperatorName = Literal[*OPERATORS]  # type: ignore[valid-type]
Order = Literal["desc", "asc"]
Ties = Literal["shared", "dense", "first"]
Format = Literal["number", "duration"]
Decimals = Annotated[int, integer(0, limits.DECIMALS)]
Membership = Literal["event", "latest"]
Corrections = Literal["review", "automatic"]
Publishing = Literal["automatic", "review"]

READ_ONLY = ("backlog", "pruned_before")
NEVER_REPLAYED = ("slug", "league")
NOW = "now"
"""As the `ends_at` of a change."""
TIEBREAK_NAME = "[A-Za-z][A-Za-z0-9_-]{0,63}"
TAKEN_HEADINGS = (
    *("userid", "points", "eventid", "occurredat", "name", "segment", "proofref", "metadata", "verified"),
    *("rank", "score", "team", "board"),
)


@dataclass(frozen=True)
class Setting:
    """How the console offers a setting, and whether the board's first event fixes it."""

    section: str
    label: str
    hint: str = ""
    choices: tuple[str, ...] = ()
    """A label for each value, in the order of its type."""
    fixed: bool = False


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def parse_time_zone(value: object) -> str:
    if not isinstance(value, str) or value not in time_zones():
        raise ValueError("must be an IANA time zone, such as Europe/Paris")
    return value


def column_letters(heading: object) -> str:
    """What is left of a name when a file's headings are matched."""
    return re.sub(r"[\W_]", "", str(heading)).lower()


def parse_tiebreak_name(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(TIEBREAK_NAME, value):
        raise ValueError("must be a letter, then up to 63 of the characters A-Z, a-z, 0-9, _ and -")
    if column_letters(value) in TAKEN_HEADINGS:
        raise ValueError(f"must not be {value}, which is another column's heading in a file")
    return value


class Tiebreak(Input):
    name: Annotated[str, parsed_by(parse_tiebreak_name, type="string", pattern=f"^{TIEBREAK_NAME}$")]
    order: Order = "desc"
    decimals: Decimals = 0
    format: Format = "number"


class BoardSettings(Input):
    slug: Annotated[
        Slug, Setting("Name", "Slug", "Names the board in the API. Use a-z, 0-9, - and _ only.", fixed=True)
    ] = Field(description="Names the board in URLs.")

    name: Annotated[Name, Setting("Name", "Name", "What staff and players see.")] = Field(
        "", description="The slug if left out."
    )

    sources: Annotated[Sources | None, Setting("Sources", "Sources", fixed=True)] = Field(
        None, description="Makes it a combined board, which takes no events but ranks other boards' results."
    )

    operator: Annotated[
        OperatorName,
        Setting(
            "Scoring",
            "A player's score is",
            choices=tuple(each.label for each in OPERATORS.values()),
            fixed=True,
        ),
    ] = Field("sum", description="How a player's events make one score.")

    order: Annotated[
        Order, Setting("Scoring", "Who is ahead", choices=("Higher is better", "Lower is better"), fixed=True)
    ] = Field("desc", description="`asc` when lower is better; `operator` is then required.")

    ties: Annotated[
        Ties,
        Setting(
            "Scoring",
            "Equal scores",
            choices=(
                "Share a rank: 1, 2, 2, 4",
                "Share it, with no gap: 1, 2, 2, 3",
                "First there wins: 1, 2, 3, 4",
            ),
            fixed=True,
        ),
    ] = Field("shared", description="`shared` 1-2-2-4, `dense` 1-2-2-3 or `first` 1-2-3-4.")

    decimals: Annotated[
        Decimals,
        Setting("Scoring", "Decimal places", "From 0 to 6. Scores are exact, never rounded.", fixed=True),
    ] = Field(
        0, description="The places of points, scores and bounds. More are refused, but for a float's noise."
    )

    format: Annotated[
        Format, Setting("Scoring", "Show a score as", choices=("A number: 83.456", "A duration: 1:23.456"))
    ] = Field("number", description="With `duration` a score is seconds, which pages show as 1:23.456.")

    min_events: Annotated[
        int,
        integer(1, limits.MIN_EVENTS),
        Setting("Scoring", "Events needed to rank", "In each window and segment.", fixed=True),
    ] = Field(1, description="A player ranks in a window or segment once this many events count there.")

    row_metadata: Annotated[
        Annotated[list[Name], Field(max_length=limits.ROW_METADATA_KEYS)] | None,
        Setting(
            "Scoring",
            "Metadata shown in rows",
            "Keys such as car, replay. A row shows them, and the time, from the event that decided it.",
            fixed=True,
        ),
    ] = Field(
        None,
        description="Rows then have `occurred_at`, and these keys of `metadata`, from the deciding event.",
    )

    tiebreaks: Annotated[
        list[Tiebreak],
        Setting(
            "Scoring",
            "Tie-breaks",
            "Compared in turn when scores are equal. Name each as the game sends it, such as goals.",
            fixed=True,
        ),
    ] = Field(
        [], max_length=limits.TIEBREAKS, description="Columns that are compared in turn after the score."
    )

    periods: Annotated[
        list[Period], Setting("Time", "Also rank", "One event counts in each period.", fixed=True)
    ] = Field(["monthly"], min_length=1, max_length=7, description="The first is the main period.")

    timezone: Annotated[
        str,
        parsed_by(parse_time_zone, type="string"),
        Setting("Time", "Time zone", "Days, weeks and months follow the clocks here.", fixed=True),
    ] = Field("UTC", description="Days, weeks, months and years follow this IANA zone.")

    day_starts: Annotated[
        str,
        matching("([01][0-9]|2[0-3]):[0-5][0-9]", "must be a time of day from 00:00 to 23:59"),
        Setting("Time", "Days begin at", "As do weeks, months and years. For example 17:00.", fixed=True),
    ] = Field("00:00", description="The local time at which days, weeks, months and years begin.")

    week_starts: Annotated[
        Weekday, Setting("Time", "Weeks begin on", choices=tuple(map(str.title, WEEKDAYS)), fixed=True)
    ] = Field("monday", description="A week is named by the ISO week in which it starts.")

    starts_at: Annotated[
        Time | None, Setting("Time", "Season starts", "Optional, in the board's time zone.", fixed=True)
    ] = Field(None, description="The start of a season.")

    ends_at: Annotated[
        Time | None, Setting("Time", "Season ends", "Optional. It can move until it has passed.")
    ] = Field(None, description="The end of a season.")

    grace_seconds: Annotated[
        int,
        integer(0, limits.GRACE_SECONDS),
        Setting(
            "Time", "Grace, in seconds", "How long a window waits for stragglers before it is published."
        ),
    ] = Field(120, description="How long after its end a window stays open for stragglers.")

    min_points: Annotated[
        Points | None, Setting("Fair play", "Fewest points in one event", "Less is refused.")
    ] = Field(
        None,
        description="The least that one event may carry. Without it, a best time must be above 0.",
    )

    max_points: Annotated[
        Points | None, Setting("Fair play", "Most points in one event", "More is refused.")
    ] = Field(None, description="The most that one event may carry.")

    publishing: Annotated[
        Publishing,
        Setting(
            "Fair play",
            "When a window closes",
            "Review lets staff check the winners before there is a version 1.",
            choices=("Publish it by itself", "Wait for staff to review"),
        ),
    ] = Field("automatic", description="With `review`, version 1 waits until it is asked for.")

    corrections: Annotated[
        Corrections,
        Setting(
            "Fair play",
            "When a published window changes",
            "After a late event, a correction or a ban.",
            choices=("Wait for staff to review", "Publish again by itself"),
        ),
    ] = Field("review", description="What follows a change to a published window.")

    retention_days: Annotated[
        Annotated[int, integer(1, limits.RETENTION_DAYS)] | None,
        Setting(
            "History",
            "Keep events for, in days",
            "Older events are added to totals and deleted for good. Leave it empty to keep everything.",
        ),
    ] = Field(None, description="Events that occurred longer ago are folded into totals and deleted.")

    segments: Annotated[
        list[Declaration],
        Setting(
            "Reach",
            "Segments",
            "Regions or modes, each also ranked by itself: eu, us. country:* stands for any country."
            " One that an event names cannot be removed.",
        ),
    ] = Field(
        [],
        max_length=limits.SEGMENTS,
        description="Regions or modes, each also ranked by itself. `country:*` allows any `country:VALUE`.",
    )

    teams: Annotated[
        bool, Setting("Reach", "Teams", "A score may name a team, and teams are ranked too.", fixed=True)
    ] = Field(False, description="An event may name a `team`. Needs `desc` and one partition.")

    membership: Annotated[
        Membership,
        Setting(
            "Reach",
            "When a player changes segment or team",
            choices=("Points stay where they were earned", "Their whole score moves with them"),
            fixed=True,
        ),
    ] = Field(
        "event",
        description="With `latest`, a whole score is in the segments and team of the latest event.",
    )

    league: Annotated[
        League | None,
        Setting("Reach", "League", "Splits each window into small groups, with promotion.", fixed=True),
    ] = Field(None, description="Splits each window of the main period into groups, in tiers.")

    partitions: Annotated[
        int,
        integer(1, limits.PARTITIONS),
        Setting("Reach", "Partitions", "Leave at 1 unless you run Redis Cluster.", fixed=True),
    ] = Field(1, description="For Redis Cluster.")

    public: Annotated[bool, Setting("Reach", "Public", "Anyone can read the rankings, without a key.")] = (
        Field(False, description="Rankings can be read without a key, from any origin.")
    )

    announce_leaders: Annotated[
        int,
        integer(0, limits.LEADERS),
        Setting("Reach", "Announce leaders", "Webhooks hear when this many first rows change. 0 for none."),
    ] = Field(0, description="The feed gets `leaders.changed` when so many first rows change.")

    @classmethod
    def of_new_board(cls, given: Mapping[str, Any]) -> Self:
        """A null stands for the default. What the API only shows is passed over."""
        settings = cls.parse(
            {
                k: v
                for k, v in given.items()
                if k not in READ_ONLY and (v is not None or k not in cls.model_fields)
            }
        )
        settings.name = settings.name or settings.slug
        settings._check_together()
        return settings

    def changed(self, changes: Mapping[str, Any], now: Micros) -> "BoardSettings":
        current = self.describe()
        if changes.get("order") == "asc" and self.order != "asc" and self.operator == "sum":
            del current["operator"]  # it may only ever have been the default
        if changes.get("ends_at") == NOW:
            changes = {**changes, "ends_at": to_text(min(now, self.ends_at or now))}
        return BoardSettings.of_new_board(current | dict(changes))

    def objection_once_used(self, before: "BoardSettings", now: Micros) -> Refusal | None:
        """Why a board that has an event, or sources, cannot change from `before` to these."""
        when = "on a combined board" if before.sources else "once the board has an event"
        for field in (*NEVER_REPLAYED, *FIXED_BY_FIRST_EVENT):
            if getattr(self, field) != getattr(before, field):
                return _needs_replay(before, field, f"cannot change {when}")
        if lost := [segment for segment in before.segments if segment not in self.segments]:
            return _needs_replay(
                before, "segments", f"may only grow once the board has an event, but {lost[0]} is missing"
            )
        old_end, new_end = before.ends_at or END_OF_TIME, self.ends_at or END_OF_TIME
        if old_end != new_end and (old_end <= now or new_end < now):
            return _needs_replay(
                before, "ends_at", "can move only while both the old and the new end lie ahead"
            )
        return None

    def differences(self, before: "BoardSettings") -> dict[str, list[Any]]:
        """The old and the new value of each setting that differs."""
        old, new = before.describe(), self.describe()
        return {field: [old[field], new[field]] for field in old if old[field] != new[field]}

    def describe(self) -> dict[str, Any]:
        """As a caller would send them."""
        return self.model_dump(include=set(SETTINGS))

    def _check_together(self) -> None:
        if self.order == "asc" and "operator" not in self.model_fields_set:
            raise invalid("operator", "is required when order is asc, lest lap times add up by accident")
        tiebreaks = [column_letters(tiebreak.name) for tiebreak in self.tiebreaks]
        lists: dict[str, list] = {
            "periods": self.periods,
            "segments": self.segments,
            "tiebreaks": tiebreaks,
            "row_metadata": self.row_metadata or [],
        }
        for field, values in lists.items():
            if len(set(values)) < len(values):
                raise invalid(field, "must list each at most once")
        if self.ends_at is not None and self.ends_at <= (self.starts_at or 0):
            raise invalid("ends_at", "must lie after starts_at")
        for field, bound in (("min_points", self.min_points), ("max_points", self.max_points)):
            if bound is not None:
                to_units(bound, self.decimals, field)
                setattr(self, field, without_noise(bound, self.decimals))
        if self.min_points is not None and self.max_points is not None and self.min_points > self.max_points:
            raise invalid("min_points", "must not exceed max_points")
        if self.ties == "dense" and self.partitions > 1:
            raise invalid("partitions", "must be 1 when ties is dense")
        if self.teams and self.partitions > 1:
            raise invalid("partitions", "must be 1 on a board with teams")
        if self.teams and self.order != "desc":
            raise invalid("teams", "needs the order desc, since a team's score is a sum")
        if self.sources:
            self._check_combined(self.sources)

    def _check_combined(self, sources: Sources) -> None:
        for field in ("segments", "teams", "league", "tiebreaks", "row_metadata"):
            if getattr(self, field) != BoardSettings.model_fields[field].default:
                raise invalid(field, "cannot be set on a board with sources")
        for points in sources.points or ():
            to_units(points, self.decimals, "sources.points")
        if sources.days and self.periods != ["all_time"]:
            raise invalid("periods", "must be all_time alone on a board of its sources' last days")
        if sources.days and self.ends_at:
            raise invalid("ends_at", "cannot be set on a board of its sources' last days, which never ends")


class NeedsReplay(Refusal):
    """The change can be made, but only by counting the board's events again."""


def _needs_replay(board: BoardSettings, field: str, cause: str) -> Refusal:
    if field in NEVER_REPLAYED:
        return invalid(field, cause)
    return NeedsReplay(Code.INVALID, f"{cause}; use POST /v1/boards/{board.slug}/replay", field)


SETTINGS = {
    name: next(note for note in field.metadata if isinstance(note, Setting))
    for name, field in BoardSettings.model_fields.items()
}
FIXED_BY_FIRST_EVENT = [name for name, setting in SETTINGS.items() if setting.fixed]


def choice_labels(name: str) -> dict[str, str]:
    """By value. Empty for a setting that is no choice."""
    values, labels = get_args(BoardSettings.model_fields[name].annotation), SETTINGS[name].choices
    return dict(zip(values, labels, strict=True)) if labels else {}
