"""A board's settings in plain words. The actions check them, as they do for the API."""

from datetime import UTC, datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django import forms

from scores.models import Board
from scores.rules.board_settings import FIXED_BY_FIRST_EVENT, BoardSettings, time_zones
from scores.rules.windows import PERIODS

PERIOD_CHOICES = [(period, period.replace("_", " ").capitalize()) for period in PERIODS]
TIMES = ("starts_at", "ends_at")
SECTIONS = {
    "Name": ("name", "slug"),
    "Scoring": ("operator", "order", "ties"),
    "Time": ("main_period", "timezone", "periods", "grace_seconds", "starts_at", "ends_at"),
    "Fair play": ("min_points", "max_points", "corrections"),
    "Reach": ("segments", "partitions", "public"),
}


class Preset(NamedTuple):
    title: str
    summary: str
    values: dict[str, Any]


PRESETS = {
    "ladder": Preset("Monthly ladder", "Points add up, and each month starts afresh.", {}),
    "laps": Preset(
        "Best lap times",
        "The lowest time wins, weekly and of all time.",
        {
            "operator": "best",
            "order": "asc",
            "ties": "first",
            "main_period": "weekly",
            "periods": ["all_time"],
            "min_points": 1,
        },
    ),
    "tournament": Preset(
        "Tournament",
        "One ranking between two dates that you set.",
        {"ties": "first", "main_period": "all_time"},
    ),
    "rating": Preset(
        "Rating",
        "The game sends each player's new rating.",
        {"operator": "latest", "main_period": "all_time"},
    ),
    "regional": Preset(
        "Regional ladder", "Monthly, worldwide and by region.", {"segments": "americas, asia, europe"}
    ),
}


def _time(label: str, help_text: str) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local", "step": 1}, format="%Y-%m-%dT%H:%M:%S")
    return forms.DateTimeField(label=label, required=False, widget=widget, help_text=help_text)


class BoardForm(forms.Form):
    name = forms.CharField(required=False, help_text="What staff and players see.")
    slug = forms.CharField(help_text="Names the board in the API. Use a-z, 0-9, - and _ only.")
    operator = forms.ChoiceField(
        label="A player's score is",
        choices=[
            ("sum", "The sum of their points"),
            ("best", "Their best result"),
            ("latest", "Their latest result"),
        ],
    )
    order = forms.ChoiceField(
        label="Who is ahead", choices=[("desc", "Higher is better"), ("asc", "Lower is better")]
    )
    ties = forms.ChoiceField(
        label="Equal scores",
        choices=[
            ("shared", "Share a rank: 1, 2, 2, 4"),
            ("dense", "Share it, with no gap: 1, 2, 2, 3"),
            ("first", "First there wins: 1, 2, 3, 4"),
        ],
    )
    main_period = forms.ChoiceField(choices=PERIOD_CHOICES, help_text="How often the ranking starts afresh.")
    periods = forms.MultipleChoiceField(
        label="Also rank",
        choices=PERIOD_CHOICES,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="One event counts in each period.",
    )
    timezone = forms.ChoiceField(
        label="Time zone",
        choices=lambda: [(zone, zone) for zone in sorted(time_zones())],
        help_text="Days, weeks and months begin at midnight here.",
    )
    starts_at = _time("Season starts", "Optional, in the board's time zone.")
    ends_at = _time("Season ends", "Optional. It can move until it has passed.")
    grace_seconds = forms.IntegerField(
        label="Grace, in seconds", help_text="How long a window waits for stragglers before it is published."
    )
    min_points = forms.IntegerField(
        label="Fewest points in one event", required=False, help_text="Less is refused."
    )
    max_points = forms.IntegerField(
        label="Most points in one event", required=False, help_text="More is refused."
    )
    corrections = forms.ChoiceField(
        label="When a published window changes",
        choices=[("review", "Wait for staff to review"), ("automatic", "Publish again by itself")],
        help_text="After a late event, a correction or a ban.",
    )
    segments = forms.CharField(
        required=False,
        help_text="Regions or modes, each also ranked by itself: eu, us. They cannot be removed.",
    )
    partitions = forms.IntegerField(help_text="Leave at 1 unless you run Redis Cluster.")
    public = forms.BooleanField(required=False, help_text="Anyone can read the rankings, without a key.")

    def __init__(self, data: Any, board: Board | None = None, preset: Preset = PRESETS["ladder"]) -> None:
        self.board = board
        super().__init__(data, initial=_initial(board) | ({} if board else preset.values))
        self.is_fixed = bool(board and board.windows.exists())
        if self.is_fixed:
            for name in (*FIXED_BY_FIRST_EVENT, "main_period"):
                self.fields[name].disabled = True

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(title, [self[name] for name in names]) for title, names in SECTIONS.items()]

    def settings(self) -> dict[str, Any]:
        """For the action. What was left alone is left out, to keep its order and microseconds."""
        values, changed = dict(self.cleaned_data), {"operator", *self.changed_data}
        values["periods"] = list(dict.fromkeys([values.pop("main_period"), *values["periods"]]))
        values["segments"] = values["segments"].replace(",", " ").split()
        for name in TIMES:
            values[name] = values[name] and values[name].replace(tzinfo=ZoneInfo(values["timezone"]))
        if "main_period" in changed:
            changed.add("periods")
        if "timezone" in changed:
            changed.update(TIMES)
        return {name: value for name, value in values.items() if name in changed or not self.board}


def _initial(board: Board | None) -> dict[str, Any]:
    fields = BoardSettings.model_fields
    values = {
        name: getattr(board, name) if board else fields[name].default
        for name in fields
        if board or name != "slug"
    }
    main, *others = values["periods"]
    times = {name: _wall_clock(values[name], values["timezone"]) for name in TIMES}
    return (
        values | times | {"main_period": main, "periods": others, "segments": ", ".join(values["segments"])}
    )


def _wall_clock(moment: datetime | None, zone: str) -> datetime | None:
    """The form works in UTC, so the board's local time is passed off as that."""
    return moment and moment.astimezone(ZoneInfo(zone)).replace(tzinfo=UTC, microsecond=0)
