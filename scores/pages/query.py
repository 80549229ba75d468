"""The page's query string, and links that change a part of it."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import urlencode

from django.http import QueryDict
from pydantic import ConfigDict, Field

from scores.rules import limits
from scores.rules.api.fields import Input, Name, Slug, UserId, integer

THEMES = ("light", "dark", "overlay")
ROWS, OVERLAY_ROWS, NEIGHBOURS = 25, 10, 4


class PageQuery(Input):
    # Links gather parameters, such as utm_source, as they are passed around.
    model_config = ConfigDict(extra="ignore", frozen=True)

    window: str = "current"
    segment: str | None = None
    team: UserId | None = None
    """The team whose members are ranked, or in the view of teams the one to show among its neighbours."""
    player: UserId | None = None
    view: Literal["players", "teams", "group"] = "players"
    q: Name = ""
    """The name or id to search for."""
    limit: Annotated[int, integer(1, limits.PAGE_SIZE)] | None = None
    theme: Literal["light", "dark", "overlay"] | None = None
    family: Slug | None = None
    """The family that the segment picker lists, and in `find` the start of the values to list."""
    find: Name = ""
    exact: bool = Field(True, strict=False)

    @classmethod
    def read(cls, parameters: QueryDict) -> Self:
        """An empty parameter, such as a form sends, is one left out."""
        return cls.parse({name: value for name, value in parameters.items() if value})

    @property
    def is_overlay(self) -> bool:
        return self.theme == "overlay"

    @property
    def rows(self) -> int:
        return self.limit or (OVERLAY_ROWS if self.is_overlay else ROWS)

    @property
    def reach(self) -> int:
        """Neighbours on each side."""
        return min((self.rows - 1) // 2, limits.NEIGHBOURS) if self.limit or self.is_overlay else NEIGHBOURS

    @property
    def lasting(self) -> dict[str, Any]:
        """The parameters that go along to the next page."""
        return self.model_dump(exclude_defaults=True, exclude={"q", "family", "find", "exact"})

    def link(self, **changes: str | int | None) -> str:
        """None removes a parameter."""
        parameters = self.lasting | changes
        return "?" + urlencode({name: value for name, value in parameters.items() if value}, safe=":")
