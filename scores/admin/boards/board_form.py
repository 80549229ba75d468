"""A board's settings in plain words. The actions check them, as they do for the API."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django import forms

from scores.admin.boards import source_fields
from scores.admin.boards.board_fields import ListField, PointsField, TiebreaksField
from scores.admin.boards.source_fields import SOURCE_FIELDS
from scores.models import Board
from scores.rules.api.refusals import Refusal
from scores.rules.boards.board_settings import (
    FIXED_BY_FIRST_EVENT,
    SETTINGS,
    BoardSettings,
    Tiebreak,
    choice_labels,
    time_zones,
)
from scores.rules.boards.leagues import LARGEST_GROUP, League
from scores.rules.boards.sources import Sources
from scores.rules.scoring.numbers import duration_text
from scores.rules.windows.periods import PERIODS
from scores.rules.windows.times import Micros, to_datetime

PERIOD_CHOICES = [(period, period.replace("_", " ").capitalize()) for period in PERIODS]
SCHEMAS = BoardSettings.model_json_schema()["properties"]
TIMES = ("starts_at", "ends_at")
BOUNDS = ("min_points", "max_points")
COMPANIONS = {"periods": "main_period", "row_metadata": "row_time"}
"""For a setting that takes two fields, the one that stands before its own."""
LEAGUE_FIELDS = {f"league_{part}": part for part in ("tiers", "size", "promote", "relegate")}


class Preset(NamedTuple):
    title: str
    summary: str
    values: dict[str, Any]
    needed: tuple[str, ...] = ()
    """Optional settings without which it would be no such board."""


def _sources(**parts: Any) -> Sources:
    """Staff have yet to choose the boards."""
    return Sources.model_construct(boards=[], **parts)


PRESETS = {
    "ladder": Preset("Monthly ladder", "Points add up, and each month starts afresh.", {}),
    "laps": Preset(
        "Best lap times",
        "The lowest time wins, and shows its car.",
        {
            "operator": "best",
            "order": "asc",
            "ties": "first",
            "decimals": 3,
            "format": "duration",
            "row_metadata": ["car"],
            "periods": ["weekly", "all_time"],
            "min_points": 1,
        },
    ),
    "puzzle": Preset(
        "Daily puzzle",
        "Only the first try counts: fewest guesses, then time.",
        {
            "operator": "earliest",
            "order": "asc",
            "tiebreaks": [Tiebreak(name="time", order="asc", format="duration")],
            "periods": ["daily"],
            "min_points": 1,
        },
    ),
    "league": Preset(
        "League table",
        "Points, then goal difference, then goals.",
        {"tiebreaks": [Tiebreak(name="goal_difference"), Tiebreak(name="goals")], "periods": ["all_time"]},
    ),
    "tournament": Preset(
        "Tournament",
        "One ranking between two dates that you set.",
        {"ties": "first", "periods": ["all_time"]},
        needed=TIMES,
    ),
    "rating": Preset(
        "Rating ladder",
        "The latest rating counts, after 10 games.",
        {"operator": "latest", "min_events": 10, "periods": ["all_time"]},
    ),
    "regional": Preset(
        "Regional ladder", "Monthly, worldwide and by region.", {"segments": ["americas", "asia", "europe"]}
    ),
    "clans": Preset(
        "Clan board", "Members' points add up for their team.", {"teams": True, "periods": ["weekly"]}
    ),
    "tiers": Preset(
        "Weekly league",
        "Groups of 30, with promotion and relegation.",
        {
            "periods": ["weekly"],
            "ties": "first",
            "league": League(size=30, tiers=["bronze", "silver", "gold"], promote=7, relegate=5),
        },
    ),
    "campaign": Preset(
        "Campaign",
        "Combines boards: the total time over all tracks.",
        {"order": "asc", "decimals": 3, "format": "duration", "periods": ["all_time"], "sources": _sources()},
    ),
    "championship": Preset(
        "Championship",
        "Combines boards: points for each place.",
        {"sources": _sources(points=[25, 18, 15, 12, 10, 8, 6, 4, 2, 1])},
    ),
    "best-of": Preset(
        "Best rounds",
        "Combines rounds: a player's best three count.",
        {"sources": _sources(family="round", best=3)},
    ),
    "rolling": Preset(
        "Last 30 days",
        "Combines days: each midnight, the oldest drops out.",
        {"periods": ["all_time"], "sources": _sources(days=30)},
    ),
    "active": Preset(
        "Active players",
        "Combines days: ratings from the last two weeks.",
        {"operator": "latest", "periods": ["all_time"], "sources": _sources(days=14)},
    ),
}


def _field(name: str) -> forms.Field:
    """From the setting's declaration: its type says which widget it gets."""
    setting, schema = SETTINGS[name], SCHEMAS[name]
    schema = schema.get("anyOf", [schema])[0]
    words: dict[str, Any] = {"label": setting.label, "help_text": setting.hint, "required": name == "slug"}
    if name == "timezone":
        return forms.ChoiceField(choices=lambda: [(zone, zone) for zone in sorted(time_zones())], **words)
    if name == "periods":
        widget = forms.CheckboxSelectMultiple
        return forms.MultipleChoiceField(choices=PERIOD_CHOICES, widget=widget, **words)
    if name == "tiebreaks":
        return TiebreaksField(**words)
    if name in BOUNDS:
        return PointsField(**words)
    if setting.choices:
        return forms.ChoiceField(choices=choice_labels(name), **words)
    if name in TIMES:
        picker = forms.DateTimeInput({"type": "datetime-local", "step": 1}, format="%Y-%m-%dT%H:%M:%S")
        return forms.DateTimeField(widget=picker, **words)
    return FIELD_CLASSES[schema["type"]](**words)


FIELD_CLASSES = {
    "string": forms.CharField,
    "integer": forms.IntegerField,
    "number": forms.DecimalField,
    "boolean": forms.BooleanField,
    "array": ListField,
}


class BoardForm(forms.Form):
    main_period = forms.ChoiceField(choices=PERIOD_CHOICES, help_text="How often the ranking starts afresh.")
    row_time = forms.BooleanField(
        required=False,
        label="Rows show the time",
        help_text="Of the event that decided the row. Rows with metadata always do.",
    )
    league_tiers = ListField(
        required=False,
        label="Tiers",
        help_text="The lowest first: bronze, silver, gold. Leave all four fields empty for no league.",
    )
    league_size = forms.IntegerField(
        required=False,
        min_value=2,
        max_value=LARGEST_GROUP,
        label="Players in a group",
        help_text="Each window of the main period is split into groups of at most this many.",
    )
    league_promote = forms.IntegerField(
        required=False, min_value=0, label="Ranks that move up", help_text="From the top of each group."
    )
    league_relegate = forms.IntegerField(
        required=False, min_value=0, label="Ranks that move down", help_text="From the foot of a full group."
    )

    def __init__(
        self,
        data: Any,
        board: Board | None = None,
        start: Mapping[str, Any] | None = None,
        needed: Collection[str] = (),
    ) -> None:
        """`start` has the settings that a new board's form opens with, where they are not the defaults."""
        self.board = board
        shown = board.rules if board else BoardSettings.model_construct(**start or {})
        super().__init__(data, initial=_initial(shown))
        self.fields |= {name: _field(name) for name in SETTINGS if name not in ("league", "sources")}
        for name in needed:
            self.fields[name].required, self.fields[name].help_text = True, "In the board's time zone."
        self.is_fixed = bool(board and (shown.sources or board.windows.exists()))
        self.fixed_by_first_event = {
            *FIXED_BY_FIRST_EVENT,
            *COMPANIONS.values(),
            *LEAGUE_FIELDS,
            *SOURCE_FIELDS,
        } - {"league", "sources"}
        for name in ("slug", *LEAGUE_FIELDS):  # a replay can change the others
            self.fields[name].disabled = self.is_fixed
        self.is_combined = bool(shown.sources or (not board and "sources_boards" in self.data))
        self._hidden = {*source_fields.OF_EVENTS, *LEAGUE_FIELDS} if self.is_combined else set()
        for name in self._hidden:
            self.fields[name].disabled = True
        if self.is_combined:
            self.fields |= source_fields.fields()
            self.fields["min_events"].label, self.fields["min_events"].help_text = (
                "Results needed to rank",
                "",
            )

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        sections: dict[str, list[forms.BoundField]] = defaultdict(list)
        for name, setting in SETTINGS.items():
            if name in COMPANIONS:
                sections[setting.section].append(self[COMPANIONS[name]])
            if name == "league":
                sections[setting.label] = [self[field] for field in LEAGUE_FIELDS]
            elif name == "sources":
                sections[setting.label] = [self[field] for field in SOURCE_FIELDS if self.is_combined]
            else:
                sections[setting.section].append(self[name])
        shown = {
            title: [each for each in fields if each.name not in self._hidden]
            for title, fields in sections.items()
        }
        return [(title, fields) for title, fields in shown.items() if fields]

    def clean(self) -> None:
        for name in BOUNDS:
            typed_as_duration = name in self.cleaned_data and ":" in (self[name].data or "")
            if typed_as_duration and name in self.changed_data and self["format"].value() != "duration":
                self.add_error(name, "Enter a number, or show this board's scores as a duration.")
        zone = self.cleaned_data.get("timezone")
        for name in TIMES:
            is_new = {name, "timezone"}.intersection(self.changed_data)
            if zone and is_new and (at := self.cleaned_data.get(name)) and (fault := _clock_change(at, zone)):
                self.add_error(name, fault)
        if not self.errors.keys() & LEAGUE_FIELDS:
            self._clean_league()

    def _clean_league(self) -> None:
        typed = {part: self.cleaned_data.pop(field) for field, part in LEAGUE_FIELDS.items()}
        league = self.cleaned_data["league"] = {part: value for part, value in typed.items() if value} or None
        if not league:
            return
        for part in sorted({"tiers", "size"} - league.keys()):
            self.add_error(f"league_{part}", "A league needs this too.")
        if league.get("promote", 0) + league.get("relegate", 0) > league.get("size", LARGEST_GROUP):
            self.add_error("league_relegate", "More ranks would move than a group has players.")

    def settings(self) -> dict[str, Any]:
        """For the action. What was left alone is left out, to keep its order and microseconds."""
        values, changed = dict(self.cleaned_data), {"operator", *self.changed_data}
        values["periods"] = list(dict.fromkeys([values.pop("main_period"), *values["periods"]]))
        for name in TIMES:
            values[name] = values[name] and values[name].replace(tzinfo=ZoneInfo(values["timezone"]))
        changed.update(name for name, companion in COMPANIONS.items() if companion in changed)
        if changed.intersection(LEAGUE_FIELDS):
            changed.add("league")
        if changed.intersection(SOURCE_FIELDS):
            changed.add("sources")
        values["sources"] = (
            source_fields.setting({name: values.pop(name, None) for name in SOURCE_FIELDS}) or None
        )
        if "timezone" in changed:
            changed.update(TIMES)
        # An empty field stands for the default.
        values = {name: None if value in ("", []) else value for name, value in values.items()}
        if values.pop("row_time"):
            values["row_metadata"] = values["row_metadata"] or []
        return {name: value for name, value in values.items() if name in changed or not self.board}


def in_form_words(refusal: Refusal) -> Refusal:
    """The actions name settings and their values as the API does."""

    def choice(found: re.Match[str]) -> str:
        name, value = found.groups()
        return f"“{SETTINGS[name].label}” is “{choice_labels(name).get(value, value)}”"

    cause = re.sub(rf"(?<=when )({'|'.join(SETTINGS)}) is (\w+)", choice, refusal.cause)
    compounds = "|".join(name for name in SETTINGS if "_" in name)
    cause = re.sub(rf"\b({compounds})\b", lambda found: f"“{SETTINGS[found[1]].label}”", cause)
    cause = cause.replace("the order desc", f"“{SETTINGS['order'].choices[0]}”")
    if (refusal.field or "").startswith("sources"):
        return Refusal(refusal.code, cause, source_fields.field_at_fault(refusal.field or ""))
    is_of_league = (refusal.field or "").startswith("league")  # the form has checked its numbers
    return Refusal(refusal.code, cause, "league_tiers" if is_of_league else refusal.field)


def _clock_change(at: datetime, zone: str) -> str | None:
    """Why this time of day names no single moment there, if it does not."""
    first, second = (at.replace(tzinfo=ZoneInfo(zone), fold=fold).timestamp() for fold in (0, 1))
    if first == second:
        return None
    happens = "skip" if first > second else "repeat"
    return f"The clocks in {zone} {happens} {at:%H:%M} on that day. Choose an earlier or a later time."


def _initial(settings: BoardSettings) -> dict[str, Any]:
    values = dict(settings)
    values["main_period"], *values["periods"] = settings.periods
    values["row_time"] = settings.row_metadata is not None
    if sources := values.pop("sources"):
        values |= source_fields.initial(sources)
    league = dict(values.pop("league") or {})
    values |= {field: league.get(part) for field, part in LEAGUE_FIELDS.items()}
    values["tiebreaks"] = TiebreaksField.cells_of(settings.tiebreaks)
    values |= {name: _wall_clock(values[name], settings.timezone) for name in TIMES}
    if settings.format == "duration":
        values |= {name: duration_text(values[name]) for name in BOUNDS if values[name] is not None}
    return values


def _wall_clock(at: Micros | None, zone: str) -> datetime | None:
    """The form works in UTC, so the board's local time is passed off as that."""
    if at is None:
        return None
    return to_datetime(at).astimezone(ZoneInfo(zone)).replace(tzinfo=UTC, microsecond=0)
