"""A board's settings as requests and replies. All follow `BoardSettings`."""

from typing import Any, Self

from msgspec import Struct
from pydantic import ConfigDict, Field

from scores.api.inputs import Reasoned
from scores.rules.api.fields import Time
from scores.rules.api.replies import NextCursor
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.board_settings import NOW, READ_ONLY, BoardSettings
from scores.rules.windows.times import optional_text


def _allow_null_for_default(schema: dict[str, Any]) -> None:
    for name, field in schema["properties"].items():
        if name != "slug" and "anyOf" not in field:
            notes = {key: field.pop(key) for key in ("description", "default") if key in field}
            schema["properties"][name] = {"anyOf": [field, {"type": "null"}], **notes}
    schema["properties"] |= {
        name: {"description": "Passed over, so that a reply can be sent back."} for name in READ_ONLY
    }


def _allow_any_without_slug(schema: dict[str, Any]) -> None:
    _allow_null_for_default(schema)
    del schema["required"]


def _allow_any_subset(schema: dict[str, Any]) -> None:
    _allow_any_without_slug(schema)
    schema["properties"]["ends_at"]["anyOf"].append({"type": "string", "enum": [NOW]})
    for field in schema["properties"].values():
        field.pop("default", None)  # a generated client would send it


def _require_what_every_board_shows(schema: dict[str, Any]) -> None:
    del schema["additionalProperties"]  # a client must not break when a later release adds a field
    plainest = BoardSettings.of_new_board({"slug": "any"})
    schema["required"] = list(dict.fromkeys([*plainest.describe(), *schema["required"]]))


class NewBoard(BoardSettings):
    model_config = ConfigDict(json_schema_extra=_allow_null_for_default)


class WholeBoard(BoardSettings):
    model_config = ConfigDict(json_schema_extra=_allow_any_without_slug)


class BoardChange(BoardSettings):
    model_config = ConfigDict(json_schema_extra=_allow_any_subset)


class ReplayRequest(Reasoned):
    settings: dict[str, Any] = Field(
        min_length=1,
        description="Any of a board's settings but `slug` and `league`. A null sets one back to its default.",
    )
    dry_run: bool | None = Field(
        None, description="Changes nothing. The job's result has `before` and `after`."
    )


class ListedBoard(BoardSettings):
    model_config = ConfigDict(json_schema_extra=_require_what_every_board_shows)

    @classmethod
    def of(cls, board: BoardRules, **more: Any) -> Self:
        return cls.model_construct(**dict(board), **more)


class Board(ListedBoard):
    backlog: int | None = Field(
        description="Events not yet in SQL, plus players to repair or to combine. Null if unknown."
    )
    pruned_before: Time | None = Field(
        description="Older events have been deleted, and are refused. It only grows."
    )

    def describe(self) -> dict[str, Any]:
        return super().describe() | {
            "backlog": self.backlog,
            "pruned_before": optional_text(self.pruned_before),
        }


class BoardPage(Struct, kw_only=True):
    items: list[ListedBoard]
    next_cursor: NextCursor
