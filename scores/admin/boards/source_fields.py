"""The part of the board form that makes a combined board."""

from collections.abc import Mapping
from typing import Any

from django import forms

from scores.admin.boards.board_fields import BoardsField, ListField
from scores.rules.boards.sources import MOST_DAYS, MOST_RESULTS, Sources

SOURCE_FIELDS = {f"sources_{part}": part for part in Sources.model_fields}
OF_EVENTS = (
    *("row_time", "row_metadata", "tiebreaks", "min_points", "max_points", "retention_days"),
    *("segments", "teams", "membership"),
)
"""The fields that mean nothing to a board without events, besides the league's."""


def fields() -> dict[str, forms.Field]:
    boards = BoardsField("Source boards")
    boards.required = True
    boards.help_text = "Slugs, with commas between. A pattern such as track-* takes in later boards too."
    return {
        "sources_boards": boards,
        "sources_family": forms.CharField(
            required=False,
            label="Family of segments",
            help_text="With round, each of round:1, round:2 and so on gives a result, in place of the board.",
        ),
        "sources_days": forms.IntegerField(
            required=False,
            min_value=1,
            max_value=MOST_DAYS,
            label="Last days",
            help_text="Each of so many days gives a result, today included. Sources must be ranked daily.",
        ),
        "sources_points": ListField(
            required=False,
            label="Points by rank",
            help_text="For the first, the second and so on: 25, 18, 15. If empty, a result is the score.",
        ),
        "sources_best": forms.IntegerField(
            required=False,
            min_value=1,
            max_value=MOST_RESULTS,
            label="Results that count",
            help_text="Only so many of a player's best. If empty, all do.",
        ),
    }


def initial(sources: Sources) -> dict[str, Any]:
    values = {field: getattr(sources, part) for field, part in SOURCE_FIELDS.items()}
    return values | {"sources_points": list(map(str, sources.points or ()))}


def setting(typed: Mapping[str, Any]) -> dict[str, Any]:
    return {part: typed[field] for field, part in SOURCE_FIELDS.items() if typed.get(field)}


def field_at_fault(name: str) -> str:
    """For the field of a refusal, such as `sources.points.2`."""
    field = "_".join(name.split(".")[:2])
    return field if field in SOURCE_FIELDS else "sources_boards"
