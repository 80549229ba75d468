"""Every reply of the API. The queries and views return these, and the reference is derived from them.

A field whose default is UNSET is left out of the JSON until it is set, and is optional in the reference.
"""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Raw, Struct, UnsetType, field

from scores.rules.api.refusals import Code
from scores.rules.boards.leagues import Zone
from scores.rules.scoring.numbers import Number as Score
from scores.rules.scoring.rankings import (
    Bucket,
    Comparison,
    DecidingTime,
    Row,
    RowMetadata,
    SegmentSize,
    TeamRow,
    Tiebreaks,
)
from scores.rules.windows.periods import Period


def doc(description: str) -> Meta:
    return Meta(description=description)


Long = Annotated[int, Meta(extra_json_schema={"format": "int64"})]
Time = Annotated[str, Meta(extra_json_schema={"format": "date-time"})]
JsonObject = Annotated[Raw | None, Meta(extra_json_schema={"type": ["object", "null"]})]
NextCursor = Annotated[str | None, doc("Send it as `cursor` for the next page. Null at the end.")]
Position = Annotated[Long | None, doc("Grows with each event. Null when `queued`.")]
Late = Annotated[bool, doc("One of the event's windows is past its grace.")]
ComputedThrough = Annotated[Long, doc("Events up to this `position` are included.")]
StoredStatus = Annotated[
    Literal["accepted", "duplicate", "queued"], doc("Each means that the event is durable, and counts once.")
]
WindowEnd = Annotated[Time | None, doc("The first instant after the window. Null if it never ends.")]
WindowStatus = Annotated[
    Literal["open", "closed", "final"],
    doc("`open` until its end plus grace, then `closed`, and `final` once published."),
]
Exact = Annotated[bool | UnsetType, doc("Only with `exact=false`.")]
Digest = Annotated[str, doc("The same for two versions of a window if all ranks, players and scores are.")]
VersionNumber = Annotated[int, doc("0 until published. A version never changes, but another can follow it.")]


class Problem(Struct, kw_only=True):
    """An error, as in RFC 9457."""

    type: str
    title: str
    status: int
    code: Code
    detail: Annotated[str, doc("For people: the field and the cause.")]
    events: Annotated[
        int | UnsetType,
        doc("With `not_ranked` on a board with `min_events` or `sources`: their events or results."),
    ] = UNSET
    score: Annotated[Score | UnsetType | None, doc("With `events`: what they come to, if there are any.")] = (
        UNSET
    )


class SubmitReply(Struct, kw_only=True):
    event_id: str
    status: StoredStatus
    position: Position
    window: Annotated[str, doc("Of the board's main period.")]
    late: Late
    score: Annotated[
        Score | None, doc("In that window, on the whole board. Null if the player has no live rank there.")
    ]
    rank: int | None
    previous_score: Annotated[Score | None, doc("Just before this event. Null if `previous_rank` is.")]
    previous_rank: Annotated[
        int | None, doc("Null if the player had no rank, or the status is not `accepted`.")
    ]
    overtaken: Annotated[
        list[Row] | UnsetType,
        doc("Only with `overtaken`. The first rows that this event has put behind the player."),
    ] = UNSET


class EventResult:
    """Any one of its subclasses. msgspec takes a union of structs only if each has a single tag."""

    __slots__ = ()
    status: str


class StoredEvent(EventResult, Struct, kw_only=True):
    event_id: str
    status: StoredStatus
    position: Position
    late: Late


class RejectedEvent(EventResult, Struct, kw_only=True):
    event_id: str | None
    status: Literal["rejected"]
    code: Code
    detail: str


class BatchReceipt(Struct, kw_only=True):
    rejected: int
    results: Annotated[list[EventResult], doc("In the order sent.")]


class RankingHeader(Struct, kw_only=True):
    board: str
    window: str
    window_start: Time | None
    window_end: WindowEnd
    segment: str | None
    team: Annotated[str | UnsetType, doc("Only with `team`.")] = UNSET
    status: WindowStatus
    version: VersionNumber
    computed_through: ComputedThrough
    total: Annotated[int, doc("Players ranked, or teams in a ranking of teams.")]


class ScorePage(RankingHeader, kw_only=True):
    items: list[Row]
    next_cursor: NextCursor
    exact: Exact = UNSET


class SourceResult(Struct, kw_only=True):
    """What one source ranking gives a player on a combined board."""

    board: str
    window: str
    segment: str | None
    rank: Annotated[int, doc("In the source ranking.")]
    score: Annotated[Score, doc("In the source ranking.")]
    result: Annotated[Score, doc("The points for that rank, or else that score.")]
    counts: Annotated[bool, doc("False if it is not among the player's `best`.")]


class PlayerScore(RankingHeader, kw_only=True):
    # The fields of Row, since a struct can extend only one other.
    rank: int
    user_id: str
    name: str | None
    avatar: str | None
    score: Score
    tiebreaks: Tiebreaks = UNSET
    occurred_at: DecidingTime = UNSET
    metadata: RowMetadata = UNSET
    compared: Comparison = UNSET

    top_percent: Annotated[
        float, doc("100 times (players strictly ahead + 1) over `total`, rounded up to four decimals.")
    ]
    neighbours: Annotated[
        list[Row] | UnsetType, doc("Only with `around`. In board order, the player included.")
    ] = UNSET
    results: Annotated[list[SourceResult] | UnsetType, doc("Only with `results`.")] = UNSET
    exact: Exact = UNSET


class GroupRow(Row, kw_only=True):
    group_rank: Annotated[int, doc("Among those found, by the board's tie rule.")]


class Group(RankingHeader, kw_only=True):
    items: list[GroupRow]
    missing: Annotated[list[str], doc("The ids without a score.")]


class LeagueRow(GroupRow, kw_only=True):
    zone: Annotated[Zone, doc("Where this rank leads in the next window.")]


class LeagueGroup(RankingHeader, kw_only=True):
    tier: str
    group: Annotated[int, doc("Unique within the window.")]
    items: list[LeagueRow]


class TeamPage(RankingHeader, kw_only=True):
    items: list[TeamRow]
    next_cursor: NextCursor


class TeamScore(RankingHeader, kw_only=True):
    rank: int
    team: str
    score: Score
    players: int
    top_percent: float
    neighbours: Annotated[list[TeamRow] | UnsetType, doc("Only with `around`.")] = UNSET


class SegmentPage(RankingHeader, kw_only=True):
    items: list[SegmentSize]
    next_cursor: NextCursor


class Distribution(RankingHeader, kw_only=True):
    items: Annotated[list[Bucket], doc("Each is an inclusive range of scores.")]


class BoardRank(Row, kw_only=True):
    board: str
    window: str
    total: int
    top_percent: float


class RankPage(Struct, kw_only=True):
    items: list[BoardRank]
    next_cursor: NextCursor


class PlayerToken(Struct, kw_only=True):
    token: Annotated[str, doc("The player's client sends it as `Authorization: Bearer TOKEN`.")]
    expires_at: Time


class Corrected(Struct, kw_only=True):
    changed: Annotated[int, doc("Events that had another state before.")]
    correction: Annotated[Long, doc("Its id, by which it can be undone.")]


class Started(Struct, kw_only=True):
    job: Annotated[Long, doc("`GET /v1/jobs/{job_id}` says how far it has come.")]


class Event(Struct, kw_only=True):
    event_id: str
    user_id: str
    points: Score
    tiebreaks: Tiebreaks = UNSET
    occurred_at: Time
    name: str | None
    segment: Annotated[str | list[str] | None, doc("A list if the event has several.")]
    team: Annotated[str | UnsetType | None, doc("On a board with `teams`.")] = UNSET
    proof_ref: str | None
    metadata: JsonObject
    verified: Annotated[bool, doc("As it was sent.")]
    position: Long
    received_at: Time
    windows: list[str]
    state: Literal["counted", "unverified", "revoked"]


class EventPage(Struct, kw_only=True):
    items: list[Event]
    next_cursor: NextCursor


class Window(Struct, kw_only=True):
    window: str
    period: Period
    window_start: Time | None
    window_end: WindowEnd
    status: WindowStatus
    version: VersionNumber
    has_changes: Annotated[bool, doc("Its events have changed since the newest version.")]
    out_of_range: Annotated[
        bool | UnsetType,
        doc("Only while a sum is past the range of a score, which holds back the next version."),
    ] = UNSET


class WindowPage(Struct, kw_only=True):
    items: list[Window]
    next_cursor: NextCursor


class Version(Struct, kw_only=True):
    version: int
    published_at: Time
    computed_through: ComputedThrough
    total: int
    digest: Digest


class WindowDetail(Window, kw_only=True):
    versions: list[Version]


class RequestedVersion(WindowDetail, kw_only=True):
    job: Annotated[Long, doc("It says whether the version was made.")]


class Preview(Struct, kw_only=True):
    board: str
    window: str
    digest: Digest
    total: int
    items: list[Row]


class JobError(Struct, kw_only=True):
    code: Code
    detail: str


class Job(Struct, kw_only=True):
    id: Long
    kind: str
    board: str
    status: Literal["queued", "running", "done", "failed"]
    progress: Annotated[float, doc("From 0 to 1.")]
    result: Annotated[dict[str, Any] | UnsetType, doc("Once it is `done`.")] = UNSET
    error: Annotated[JobError | UnsetType, doc("Once it has `failed`.")] = UNSET


class Place(Struct, kw_only=True):
    rank: int
    score: Score
    top_percent: Annotated[float | UnsetType, doc("Only with `top_percent`.")] = UNSET


class Difference(Struct, kw_only=True):
    """A side is null if the player has no rank in that version."""

    user_id: str
    from_: Place | None = field(name="from")
    to: Place | None


class DiffPage(Struct, kw_only=True):
    board: str
    window: str
    segment: str | None
    items: Annotated[list[Difference], doc("It may be short or empty before the last page.")]
    next_cursor: NextCursor


class Leader(Struct):
    rank: int
    user_id: str
    score: Score


class ChangeData(Struct, kw_only=True):
    """The change's type says which of these it has."""

    window: str | UnsetType = UNSET
    version: int | UnsetType = UNSET
    total: int | UnsetType = UNSET
    digest: str | UnsetType = UNSET
    event_id: str | UnsetType = UNSET
    user_id: str | UnsetType = UNSET
    into: str | UnsetType = UNSET
    correction: Long | UnsetType = UNSET
    action: str | UnsetType = UNSET
    changed: int | UnsetType = UNSET
    settings: dict[str, Any] | UnsetType = UNSET
    leaders: list[Leader] | UnsetType = UNSET
    previous: Annotated[list[Leader] | UnsetType, doc("The `leaders` of the change before.")] = UNSET


class Change(Struct, kw_only=True):
    id: Annotated[Long, doc("Grows with each change, and has gaps.")]
    type: Annotated[str, doc("Such as `window.published`. Ignore those that you do not know.")]
    at: Time
    board: Annotated[str | None, doc("Its slug at that time. Null for a change to a player.")]
    data: ChangeData


class ChangePage(Struct, kw_only=True):
    items: list[Change]
    next_after: Annotated[Long, doc("Send it as `after` next time, also if there were no items.")]


class Webhook(Struct, kw_only=True):
    id: str
    url: str
    types: Annotated[list[str] | None, doc("Null for all.")]
    boards: Annotated[list[str] | None, doc("Null for all.")]
    created_at: Time
    status: Literal["active", "failing", "paused"]
    sent_through: Annotated[Long, doc("Each change up to this id has been delivered, or was not asked for.")]
    failing_since: Time | None
    retry_at: Time | None


class CreatedWebhook(Webhook, kw_only=True):
    secret: Annotated[str, doc("Verifies the signatures. It is never shown again.")]


class WebhookList(Struct, kw_only=True):
    items: list[Webhook]


class Delivery(Struct, kw_only=True):
    at: Time
    change: Annotated[Long | None, doc("Its id. Null for a test.")]
    type: str
    status: Annotated[int | None, doc("Of the receiver's reply, if there was one.")]
    error: Annotated[str | None, doc("Null if it was delivered.")]
    milliseconds: int


class WebhookDetail(Webhook, kw_only=True):
    deliveries: Annotated[list[Delivery], doc("The latest tries, newest first.")]


class Player(Struct, kw_only=True):
    user_id: str
    name: str | None
    avatar: str | None
    banned: bool


class MergedBoard(Struct):
    board: str
    window: Annotated[str, doc("The current one.")]
    score: Score | None
    into_score: Score | None
    merged_score: Score | None


class MergePreview(Struct, kw_only=True):
    boards: list[MergedBoard]


class PlayerData(Struct, kw_only=True):
    """All that is held on one player."""

    player: Player
    merged_ids: list[dict[str, Any]]
    former_names: list[dict[str, Any]]
    events: list[dict[str, Any]]
    pruned_events: list[dict[str, Any]]
    standings: list[dict[str, Any]]
    too_few_events: list[dict[str, Any]]
    league_seats: list[dict[str, Any]]
    staff_actions: list[dict[str, Any]]
    events_set_aside: list[dict[str, Any]]
    refused_events: list[dict[str, Any]]
    changes: list[Change]
    boards_left_out: list[dict[str, Any]]


class Alive(Struct, kw_only=True):
    status: Literal["ok"]


class Ready(Struct, kw_only=True):
    """Which stores answer."""

    redis: bool
    sql: bool
