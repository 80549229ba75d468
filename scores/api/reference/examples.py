"""Sample replies and errors."""

from typing import Any

from msgspec import Raw
from msgspec.structs import asdict, replace

from scores.api.board_types import Board, BoardPage, ListedBoard
from scores.api.boards import LAPS
from scores.rules.api import replies
from scores.rules.api.refusals import Code
from scores.rules.scoring.rankings import Bucket, Row, SegmentSize, TeamRow

Fields = dict[str, Any]

_POSITION = 1778763900482113
_DIGEST = "5b1e0c7d94a2f3681d0e47ac"
_MAY: Fields = {
    "window": "2026-05",
    "window_start": "2026-05-01T00:00:00Z",
    "window_end": "2026-06-01T00:00:00Z",
}
_HEADER: Fields = _MAY | {
    "board": "main",
    "segment": None,
    "status": "open",
    "version": 0,
    "computed_through": _POSITION,
    "total": 2,
}
_FINAL: Fields = _MAY | {"period": "monthly", "status": "final", "version": 1, "has_changes": True}
_STORED: Fields = {"event_id": "match-81:1", "status": "accepted", "position": _POSITION, "late": False}
_KAI, _MARY = Row(1, "kai", None, None, 31), Row(2, "mary1934", "Mary", None, 12)
_RED = TeamRow(1, "red", 31, 1)
_ACCEPTED = replies.SubmitReply(
    **_STORED, window="2026-05", score=12, rank=2, previous_score=11, previous_rank=3
)
_DUPLICATE = replace(_ACCEPTED, status="duplicate", previous_score=None, previous_rank=None)
_REJECTED = replies.RejectedEvent(
    event_id="match-81:2", status="rejected", code=Code.INVALID, detail="points: is required"
)
_VERSION = replies.Version(
    version=1, published_at="2026-06-01T00:02:03Z", computed_through=_POSITION, total=2, digest=_DIGEST
)
_EVENT = replies.Event(
    event_id="match-81:1",
    user_id="mary1934",
    points=1,
    occurred_at="2026-05-14T13:05:00Z",
    name="Mary",
    segment=None,
    proof_ref="match-81",
    metadata=Raw(b'{"map": "dunes"}'),
    verified=True,
    position=_POSITION,
    received_at="2026-05-14T13:05:00.481920Z",
    windows=["2026-05"],
    state="counted",
)
_PLAYER = replies.Player(user_id="mary1934", name="Mary", avatar=None, banned=False)
_PUBLISHED = replies.Change(
    id=1780272123000000,
    type="window.published",
    at="2026-06-01T00:02:03Z",
    board="main",
    data=replies.ChangeData(window="2026-05", version=1, total=2, digest=_DIGEST),
)
_WEBHOOK = replies.Webhook(
    id="wh_5f0c2a9e41d7b386",
    url="https://game.example/prizes",
    types=["window.published"],
    boards=None,
    created_at="2026-05-14T13:05:00Z",
    status="active",
    sent_through=_PUBLISHED.id,
    failing_since=None,
    retry_at=None,
)
_DELIVERY = replies.Delivery(
    at="2026-06-01T00:02:04Z",
    change=_PUBLISHED.id,
    type=_PUBLISHED.type,
    status=204,
    error=None,
    milliseconds=41,
)
_DIFFERENCES = [
    replies.Difference(user_id="kai", from_=replies.Place(rank=1, score=31), to=None),
    replies.Difference(
        user_id="mary1934", from_=replies.Place(rank=2, score=12), to=replies.Place(rank=1, score=12)
    ),
]
_ONE_OF_EACH_TYPE = [
    _ACCEPTED,
    _EVENT,
    replies.BatchReceipt(rejected=1, results=[replies.StoredEvent(**_STORED), _REJECTED]),
    replies.ScorePage(**_HEADER, items=[_KAI, _MARY], next_cursor=None),
    replies.PlayerScore(**_HEADER, **asdict(_MARY), top_percent=100.0, neighbours=[_KAI, _MARY]),
    replies.Group(**_HEADER, items=[replies.GroupRow(**asdict(_MARY), group_rank=1)], missing=["noor"]),
    replies.Distribution(**_HEADER, items=[Bucket(12, 21, 1), Bucket(22, 31, 1)]),
    replies.SegmentPage(**_HEADER, items=[SegmentSize("country:FR", 2)], next_cursor=None),
    replies.TeamPage(**_HEADER, items=[_RED, TeamRow(2, "blue", 12, 1)], next_cursor=None),
    replies.TeamScore(**_HEADER, **asdict(_RED), top_percent=50.0),
    replies.LeagueGroup(
        **_HEADER,
        tier="bronze",
        group=1,
        items=[replies.LeagueRow(**asdict(_KAI), group_rank=1, zone="promote")],
    ),
    replies.RankPage(
        items=[
            replies.BoardRank(**asdict(_MARY), board="main", window="2026-05", total=2, top_percent=100.0)
        ],
        next_cursor=None,
    ),
    replies.EventPage(items=[_EVENT], next_cursor=None),
    replies.WindowPage(items=[replies.Window(**_FINAL)], next_cursor=None),
    replies.WindowDetail(**_FINAL, versions=[_VERSION]),
    replies.RequestedVersion(**_FINAL, versions=[_VERSION], job=7),
    replies.Preview(board="main", window="2026-05", digest=_DIGEST, total=2, items=[_KAI, _MARY]),
    replies.Started(job=7),
    replies.PlayerToken(token="lbt_WyI1YjFlMGM3ZCIsIm1hcnkxOTM0Il0.q3Zk", expires_at="2026-05-14T14:05:00Z"),
    replies.Job(
        id=7,
        kind="publish",
        board="main",
        status="done",
        progress=1.0,
        result={"window": "2026-05", "version": 1, "digest": _DIGEST, "total": 2},
    ),
    replies.DiffPage(board="main", window="2026-05", segment=None, items=_DIFFERENCES, next_cursor=None),
    replies.ChangePage(items=[_PUBLISHED], next_after=_PUBLISHED.id),
    _WEBHOOK,
    replies.CreatedWebhook(**asdict(_WEBHOOK), secret="whsec_" + "A" * 43 + "="),
    replies.WebhookList(items=[_WEBHOOK]),
    replies.WebhookDetail(**asdict(_WEBHOOK), deliveries=[_DELIVERY]),
    _PLAYER,
    replies.PlayerData(
        merged_ids=[],
        former_names=[],
        player=_PLAYER,
        events=[{"board": "main", "event_id": "match-81:1", "points": 1, "state": "counted"}],
        pruned_events=[],
        standings=[{"board": "main", "window": "2026-05", "version": 1, "rank": 2, "score": 12}],
        too_few_events=[],
        league_seats=[],
        staff_actions=[],
        events_set_aside=[],
        refused_events=[],
        boards_left_out=[],
        changes=[],
    ),
    replies.Alive(status="ok"),
    replies.Ready(redis=True, sql=True),
    Board(**LAPS, backlog=0, pruned_before=None),
    BoardPage(items=[ListedBoard(**LAPS)], next_cursor=None),
]
REPLIES: dict[Any, Any] = {
    **{type(reply): reply for reply in _ONE_OF_EACH_TYPE},
    ("submitScore", 200): _DUPLICATE,
    ("submitScore", 202): replace(_DUPLICATE, status="queued", position=None, score=None, rank=None),
    ("mergePlayer", 200): _PLAYER,
    ("correctEvent", 202): replies.Started(job=7),
    ("correctEvent", 200): replace(_EVENT, state="revoked"),
    ("getReadiness", 503): replies.Ready(redis=False, sql=False),
    ("getMetrics", 200): 'leaderboard_store_up{store="redis"} 1.0\n',
}
"""By type, unless an operation and status has its own."""

PROBLEMS = {
    Code.INVALID: "ocurred_at: is not a known field or parameter",
    Code.UNAUTHENTICATED: "This API key is unknown or revoked.",
    Code.FORBIDDEN: "This key does not cover board main.",
    Code.NOT_FOUND: "There is no such route. Routes have no trailing slash.",
    Code.TOO_LARGE: "body: must take at most 2,097,152 bytes",
    Code.RATE_LIMITED: "Too many reads without a key from this address.",
    Code.UNAVAILABLE: "Redis is unavailable.",
    Code.BOARD_NOT_FOUND: "There is no board 'mian'.",
    Code.SEGMENT_NOT_FOUND: "segment: board main has no segment 'europe'",
    Code.WINDOW_NOT_FOUND: "window: board main has no window '2026-13'",
    Code.VERSION_NOT_FOUND: "version: window 2026-05 has no version 3",
    Code.EVENT_NOT_FOUND: "event_id: board main has no such event",
    Code.PLAYER_NOT_FOUND: "user_id: names no player",
    Code.WEBHOOK_NOT_FOUND: "webhook_id: names no webhook",
    Code.JOB_NOT_FOUND: "job_id: names no job",
    Code.CHANGES_EXPIRED: "after: the changes up to 1772496123000000 have expired; start again from 0",
    Code.NOT_RANKED: "user_id: has no score in window 2026-05",
    Code.CORRECTION_NOT_FOUND: "correction_id: board main has no such correction",
    Code.LEAGUE_PENDING: "user_id: gets a seat once window 2026-W19 has a version",
    Code.BOARD_EXISTS: "slug: there is a board laps already",
    Code.EVENT_CONFLICT: "event_id: is taken by an event with other points",
    Code.EVENT_REVOKED: "event_id: is revoked; restore it before confirming it",
    Code.VERSION_CONFLICT: "cursor: belongs to version 1 of this window, not 2; start again",
    Code.WINDOW_OPEN: "window: 2026-05 is open until its end and grace have passed",
    Code.NOTHING_TO_PUBLISH: "window: 2026-05 has no unpublished changes",
    Code.POINTS_OUT_OF_BOUNDS: "points: must be at most 100",
    Code.SCORE_OUT_OF_RANGE: "points: would take the score beyond ±9007199254740991",
    Code.IN_THE_FUTURE: "occurred_at: is more than 5 minutes ahead of the server's 2026-05-14T13:05:00Z",
    Code.REPLAY_IMPOSSIBLE: "Event match-17:0 has too many decimal places in its points.",
    Code.TOO_OLD: "occurred_at: lies before 2026-02-01T00:00:00Z, up to which the ledger has been pruned",
    Code.OUTSIDE_BOARD_DATES: "occurred_at: 2026-05-14T13:05:00Z lies outside the board's dates",
}
