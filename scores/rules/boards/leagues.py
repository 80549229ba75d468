"""A league splits each window into small groups, and moves players between tiers by their rank in those."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from scores.rules.api.fields import Input, Name, integer

LARGEST_GROUP, MOST_TIERS = 200, 64

Zone = Literal["promote", "stay", "relegate"]
Group = tuple[int, int, list[str]]
"""Its number, its tier and the ids of its players."""


class League(Input):
    size: Annotated[int, integer(2, LARGEST_GROUP)] = Field(description="The most players in a group.")
    tiers: list[Name] = Field(min_length=1, max_length=MOST_TIERS, description="The lowest first.")
    promote: Annotated[int, integer(0, LARGEST_GROUP)] = Field(0, description="The ranks that move up.")
    relegate: Annotated[int, integer(0, LARGEST_GROUP)] = Field(0, description="The ranks that move down.")

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.promote + self.relegate > self.size:
            raise ValueError("promote and relegate must together be at most size")
        if len(set(self.tiers)) < len(self.tiers) or not all(map(str.strip, self.tiers)):
            raise ValueError("tiers must each have a name of their own")
        return self

    def zones(self, tier: int) -> list[Zone]:
        """Of each rank in a group, from the first."""
        up, down = self.promote * (tier + 1 < len(self.tiers)), self.relegate * (tier > 0)
        zones: list[Zone] = ["stay"] * self.size
        zones[:up], zones[self.size - down :] = ["promote"] * up, ["relegate"] * down
        return zones

    def tier_after(self, tier: int, step: int) -> int:
        return max(0, min(tier + step, len(self.tiers) - 1))
