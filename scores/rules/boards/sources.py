"""What a combined board is made from."""

from typing import Annotated

from pydantic import Field

from scores.rules.api.fields import SLUG_PATTERN, Input, Points, Slug, integer, matching

MOST_BOARDS = MOST_POINTS = MOST_RESULTS = 1_000
MOST_DAYS = 366
ANY_ENDING = "*"
NAMED = 10

SlugOrPattern = Annotated[str, matching(rf"{SLUG_PATTERN}\*?", "must be a slug, or its beginning and a *")]


class Sources(Input):
    boards: list[SlugOrPattern] = Field(
        min_length=1,
        max_length=MOST_BOARDS,
        description="Slugs, and patterns such as `track-*`, which also match later boards.",
    )
    family: Slug | None = Field(
        None, description="Each segment of this family is a source ranking, in place of the whole board."
    )
    days: Annotated[int, integer(1, MOST_DAYS)] | None = Field(
        None, description="The source rankings are the last so many `daily` windows, today's included."
    )
    points: Annotated[list[Points], Field(min_length=1, max_length=MOST_POINTS)] | None = Field(
        None, description="The result for each rank. Without it, a result is the player's score."
    )
    best: Annotated[int, integer(1, MOST_RESULTS)] | None = Field(
        None, description="Only so many of a player's results count: the best ones."
    )

    def in_words(self) -> str:
        parts = [
            f"each {self.family} of " if self.family else "",
            ", ".join(self.boards[:NAMED]),
            f" and {len(self.boards) - NAMED:,} more" if self.boards[NAMED:] else "",
            f" on each of the last {self.days} days" if self.days else "",
            f", with {_listed(self.points)} points by rank" if self.points else "",
            f", counting the best {self.best:,}" if self.best else "",
        ]
        return "".join(parts)

    @property
    def slugs(self) -> set[str]:
        return {each for each in self.boards if not each.endswith(ANY_ENDING)}

    @property
    def prefixes(self) -> set[str]:
        return {each.removesuffix(ANY_ENDING) for each in self.boards if each.endswith(ANY_ENDING)}


def _listed(points: list[Points]) -> str:
    return ", ".join(map(str, points[:NAMED])) + ", …" * bool(points[NAMED:])


def patterns_matching(slug: str) -> list[str]:
    """Every entry of `boards` that would."""
    return [slug, *(slug[:length] + ANY_ENDING for length in range(1, len(slug) + 1))]
