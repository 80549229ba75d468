"""Sample replies, and what each error means."""

from scores.rules.refusals import Code

_WINDOW = {
    "window": "2026-05",
    "window_start": "2026-05-01T00:00:00Z",
    "window_end": "2026-06-01T00:00:00Z",
    "status": "open",
    "version": 0,
}
_POSITION = 1778763900482113
_RANKING = {"board": "main", **_WINDOW, "segment": None, "computed_through": _POSITION, "total": 2}
_KAI = {"rank": 1, "user_id": "kai", "name": None, "avatar": None, "score": 31}
_MARY = {"rank": 2, "user_id": "mary1934", "name": "Mary", "avatar": None, "score": 12}
_STORED = {"event_id": "match-81:1", "status": "accepted", "position": _POSITION, "late": False}
_FINAL = _WINDOW | {"period": "monthly", "status": "final", "version": 1, "has_changes": True}
_BOARD = {
    "slug": "laps",
    "name": "Best lap",
    "operator": "best",
    "order": "asc",
    "ties": "shared",
    "periods": ["weekly", "all_time"],
    "timezone": "UTC",
    "segments": [],
    "starts_at": None,
    "ends_at": None,
    "grace_seconds": 120,
    "corrections": "review",
    "min_points": None,
    "max_points": None,
    "public": False,
    "partitions": 1,
}

ACCEPTED = _STORED | {"window": "2026-05", "score": 12, "rank": 2}
DUPLICATE = ACCEPTED | {"status": "duplicate"}
QUEUED = ACCEPTED | {"status": "queued", "position": None, "score": None, "rank": None}
BATCH = {
    "rejected": 1,
    "results": [
        _STORED,
        {"event_id": "match-81:2", "status": "rejected", "code": "invalid", "detail": "points: is required"},
    ],
}
SCORE_PAGE = _RANKING | {"items": [_KAI, _MARY], "next_cursor": None}
PLAYER_SCORE = _RANKING | _MARY | {"top_percent": 100.0, "neighbours": [_KAI, _MARY]}
GROUP = _RANKING | {"items": [_MARY | {"group_rank": 1}], "missing": ["noor"]}
DISTRIBUTION = _RANKING | {
    "items": [{"low": 12, "high": 21, "players": 1}, {"low": 22, "high": 31, "players": 1}]
}
EVENT = {
    "event_id": "match-81:1",
    "user_id": "mary1934",
    "points": 1,
    "occurred_at": "2026-05-14T13:05:00Z",
    "name": "Mary",
    "segment": None,
    "proof_ref": "match-81",
    "metadata": {"map": "dunes"},
    "verified": True,
    "position": _POSITION,
    "received_at": "2026-05-14T13:05:00.481920Z",
    "windows": ["2026-05"],
    "state": "counted",
}
REVOKED_EVENT = EVENT | {"state": "revoked"}
EVENT_PAGE = {"items": [EVENT], "next_cursor": None}
WINDOW_PAGE = {"items": [_FINAL], "next_cursor": None}
WINDOW = _FINAL | {
    "versions": [
        {"version": 1, "published_at": "2026-06-01T00:02:03Z", "computed_through": _POSITION, "total": 2}
    ]
}
BOARD = _BOARD | {"backlog": 0}
BOARD_PAGE = {"items": [_BOARD], "next_cursor": None}
PLAYER = {"user_id": "mary1934", "name": "Mary", "avatar": None, "banned": False}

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
    Code.NOT_RANKED: "user_id: has no score in window 2026-05",
    Code.BOARD_EXISTS: "slug: there is a board laps already",
    Code.EVENT_CONFLICT: "event_id: is taken by an event with other points",
    Code.EVENT_REVOKED: "event_id: is revoked; restore it before confirming it",
    Code.VERSION_CONFLICT: "cursor: belongs to version 1 of this window, not 2; start again",
    Code.WINDOW_OPEN: "window: 2026-05 is open until its end and grace have passed",
    Code.NOTHING_TO_PUBLISH: "window: 2026-05 has no unpublished changes",
    Code.POINTS_OUT_OF_BOUNDS: "points: must be at most 100",
    Code.SCORE_OUT_OF_RANGE: "points: would take the score beyond ±9007199254740991",
    Code.IN_THE_FUTURE: "occurred_at: is more than 5 minutes ahead of the server's 2026-05-14T13:05:00Z",
    Code.OUTSIDE_BOARD_DATES: "occurred_at: 2026-05-14T13:05:00Z lies outside the board's dates",
}
