"""Which events a correction is for, and what it makes of each."""

import json
import math
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from pydantic import Field

from scores.rules.api.fields import Input, Metadata, Points, Proof, Time, UserId
from scores.rules.api.refusals import invalid
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import Segment
from scores.rules.scoring.numbers import without_noise

Action = Literal["revoke", "restore", "confirm"]
COUNTED, UNVERIFIED, REVOKED = range(3)
STATES_CHANGED: dict[Action, tuple[int, ...]] = {
    "revoke": (COUNTED, UNVERIFIED),
    "restore": (REVOKED,),
    "confirm": (UNVERIFIED,),
}


class Verdict(NamedTuple):
    """All that a correction can change of an event."""

    state: int
    confirmed: bool

    def after(self, action: Action, *, sent_verified: bool) -> "Verdict":
        if self.state not in STATES_CHANGED[action]:
            return self
        if action == "revoke":
            return Verdict(REVOKED, self.confirmed)
        confirmed = self.confirmed or action == "confirm"
        return Verdict(COUNTED if sent_verified or confirmed else UNVERIFIED, confirmed)


class Where(Input):
    """An event must meet every condition that is given."""

    from_: Time | None = Field(None, alias="from", description="It occurred at this time or later.")
    to: Time | None = Field(None, description="It occurred before this time.")
    points_above: Points | None = Field(None, description="Its points are greater.")
    points_below: Points | None = Field(None, description="Its points are less.")
    user_id: UserId | None = None
    proof_ref: Proof | None = None
    segment: Segment | None = Field(None, description="It counts in this segment, among others or not.")
    team: UserId | None = None
    metadata: Metadata | None = Field(None, description="Each of these keys has that value in its own.")

    def check(self, board: BoardRules) -> None:
        if not self.described():
            raise invalid("where", "must have at least one condition")
        if self.metadata == "{}":
            raise invalid("where.metadata", "must have at least one key")
        if self.from_ is not None and self.to is not None and self.to <= self.from_:
            raise invalid("where.to", "must lie after from")
        if self.segment is not None and not board.has_segment(self.segment):
            raise invalid("where.segment", f"board {board.slug} has no segment {self.segment}")
        if self.team is not None and not board.teams:
            raise invalid("where.team", f"board {board.slug} has no teams")

    def bounds(self, board: BoardRules) -> tuple[int | None, int | None]:
        """In units: the points lie strictly between these."""
        above, below = (
            None if bound is None else without_noise(bound, board.decimals) * 10**board.decimals
            for bound in (self.points_above, self.points_below)
        )
        return None if above is None else math.floor(above), None if below is None else math.ceil(below)

    def described(self) -> dict[str, str]:
        """Each condition as text, which any JSON column keeps exactly."""
        return {name: str(value) for name, value in self.model_dump(by_alias=True, exclude_none=True).items()}

    @classmethod
    def from_description(cls, described: dict[str, str]) -> "Where":
        in_json = ("points_above", "points_below", "metadata")
        return cls.parse(
            {name: exact_json(text) if name in in_json else text for name, text in described.items()}
        )


def exact_json(text: str) -> Any:
    return json.loads(text, parse_float=Decimal)


def is_same_json(one: Any, other: Any) -> bool:
    """As ==, except that true is not 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(is_same_json(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same_json, one, other))
    return one == other and isinstance(one, bool) == isinstance(other, bool)
