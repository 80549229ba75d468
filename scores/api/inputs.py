"""Query strings and small bodies. Events and boards are defined in `rules`."""

from typing import Annotated, Literal

from pydantic import Field

from scores.queries.ranks.rankings import Selection
from scores.rules import limits
from scores.rules.api.fields import Avatar, EventId, Input, Name, Proof, Reason, Slug, UserId, integer
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.corrections import Action, Where
from scores.rules.windows.periods import Period

Limit = Annotated[int, integer(1, limits.PAGE_SIZE)]
Count = Annotated[int, integer(0, limits.MAX_SCORE)]
Flag = Annotated[bool, Field(strict=False)]
WINDOW = "An id such as `2026-05`, a period, `current` or `previous`."
Cursor = Annotated[str | None, Field(description="The `next_cursor` of the page before.")]
ChangeId = Annotated[
    int,
    integer(0, limits.MAX_SCORE),
    Field(
        description="A change's `id`, or 0 for the oldest that is kept.",
        json_schema_extra={"format": "int64"},
    ),
]


class NoQuery(Input):
    pass


class PathIds(Input):
    slug: Slug | None = Field(None, description="The board.", examples=["main"])
    user_id: UserId | None = Field(None, description="Percent-encoded.", examples=["mary1934"])
    team: UserId | None = Field(None, description="Percent-encoded.", examples=["red"])
    event_id: EventId | None = Field(None, description="Percent-encoded.", examples=["match-81:1"])
    window: str | None = Field(None, description=WINDOW, examples=["previous"])
    correction_id: Count | None = Field(None, description="From its reply or its job.", examples=[12])
    job_id: Count | None = Field(None, description="From the reply that started it.", examples=[7])
    webhook_id: Name | None = Field(None, description="Its `id`.", examples=["wh_5f0c2a9e41d7b386"])


class WindowQuery(Input):
    window: str = Field("current", description=WINDOW)
    version: Count | None = Field(None, description="The newest if left out.")

    def selection(self, board: BoardRules, for_players: bool) -> Selection:
        return Selection(board, self.window, None, self.version, for_players=for_players)


class RankingQuery(WindowQuery):
    segment: str | None = Field(None, description="The whole board if left out.")
    team: UserId | None = Field(None, description="Rank this team's members, by what they scored for it.")

    def selection(self, board: BoardRules, for_players: bool) -> Selection:
        return Selection(board, self.window, self.segment, self.version, self.team, for_players=for_players)


class RowsQuery(RankingQuery):
    compare: str | None = Field(
        None,
        min_length=1,
        description="A window's id, or `previous` for the one before `window`. Each row gets `compared`.",
    )

    def selection(self, board: BoardRules, for_players: bool) -> Selection:
        return Selection(board, self.window, self.segment, self.version, self.team, self.compare, for_players)


class TeamsQuery(WindowQuery):
    limit: Limit = 10
    offset: Count = 0
    cursor: Cursor = None


class TeamQuery(WindowQuery):
    around: Annotated[int, integer(0, limits.NEIGHBOURS)] | None = Field(
        None, description="Also list this many neighbours on each side."
    )


class PageQuery(RowsQuery, TeamsQuery):
    exact: Flag = Field(True, description="`false` allows a reply that is up to 2 seconds old.")


class PlayerQuery(RowsQuery, TeamQuery):
    exact: Flag = Field(
        True,
        description="`false` allows a reply that is up to 2 seconds old. On a partitioned board, a rank past"
        " 10,000 is then an estimate, within one point of `top_percent`.",
    )
    results: Flag = Field(False, description="On a combined board, also list what makes up the score.")


class SegmentsQuery(WindowQuery):
    family: str | None = Field(None, description="Only those of this family, such as `country`.")
    limit: Limit = 100
    cursor: Cursor = None


class DistributionQuery(RankingQuery):
    buckets: Annotated[int, integer(1, limits.BUCKETS)] = Field(20, description="At most this many ranges.")


class SubmitQuery(Input):
    overtaken: Annotated[int, integer(1, limits.OVERTAKEN)] | None = Field(
        None, description="Also list up to this many of the players whom the event puts behind its player."
    )


class ListQuery(Input):
    limit: Limit = 100
    cursor: Cursor = None


class BoardsQuery(ListQuery):
    prefix: str = Field("", max_length=limits.SLUG_LENGTH, description="Only boards whose slug starts so.")


class RanksQuery(BoardsQuery):
    window: Literal["current", "previous", Period] = Field(
        "current", description="A board that has no such window is left out."
    )


class EventsQuery(ListQuery):
    user_id: UserId | None = None


class WindowsQuery(ListQuery):
    period: Period | None = None


class PreviewQuery(Input):
    limit: Limit = 10


class DiffQuery(ListQuery):
    from_: Count = Field(alias="from", description="A version's number.", examples=[1])
    to: Count = Field(description="Another version's number.", examples=[2])
    segment: str | None = Field(None, description="The whole board if left out.")
    top: Annotated[int, integer(1, limits.MAX_SCORE)] | None = Field(
        None, description="Only players with this rank or a better one, in either version."
    )
    top_percent: Annotated[float, Field(strict=False, gt=0, le=100)] | None = Field(
        None,
        description="Only players whose `top_percent` is at most this in either version,"
        " including those who enter or leave that band at the same rank.",
    )


class ChangesQuery(Input):
    after: ChangeId = 0
    limit: Limit = 100


class DeleteQuery(Input):
    confirm: str = Field(description="The board's slug again.")


class EraseQuery(Input):
    remember: Flag = Field(
        True, description="Keep a keyed digest of the id, so that a ban still holds and imports leave it out."
    )
    redact_all: Flag = Field(
        False,
        description="Also redact the texts that may mean something else, instead of listing them for staff.",
    )


class Lookup(Input):
    user_ids: list[UserId] = Field(max_length=limits.BATCH_SIZE)


class TokenRequest(Input):
    user_id: UserId = Field(description="They need have no score yet.")
    ttl_seconds: Annotated[int, integer(1, limits.TOKEN_SECONDS)] | None = Field(
        None, description=f"How long it lasts: {limits.USUAL_TOKEN_SECONDS:,} if left out."
    )


class Reasoned(Input):
    reason: Reason | None = Field(None, description="Kept in the audit log.")


class PublishRequest(Reasoned):
    version: Annotated[int, integer(1, limits.MAX_SCORE)] | None = Field(
        None, description="The number that the new version must get."
    )
    digest: str | None = Field(
        None, pattern="^[0-9a-z]{1,64}$", description="The digest that it must have, from its preview."
    )


class CorrectionRequest(Reasoned):
    """Names its events by exactly one of `event_id`, `proof_ref`, `user_id` and `where`."""

    action: Action
    event_id: EventId | None = None
    proof_ref: Proof | None = Field(None, description="Every event of the board with this proof.")
    user_id: UserId | None = Field(
        None, description="Every event of this player that the board has not pruned."
    )
    where: Where | None = Field(None, description="Every event that meets these conditions, in a job.")
    dry_run: bool = Field(False, description="With `where`: only count what would change.")


class UndoRequest(Reasoned):
    dry_run: bool = Field(False, description="Only count what would change.")


class Replay(Input):
    after: ChangeId


class BanRequest(Reasoned):
    banned: bool


class MergeRequest(Reasoned):
    into: UserId = Field(description="The id that stays. Nobody need have it yet.")
    dry_run: bool = Field(False, description="Only list the scores that the merge would give.")


class ProfileChange(Input):
    """Either or both. A null clears the field."""

    name: Name | None = None
    avatar: Avatar | None = None
