"""What every route refuses. The bounds of each kind of field are in tests/rules."""

import json
from itertools import product

import pytest

from players.models import Player
from scores.models import Board, Event
from tests.support.problems import assert_invalid, assert_problem

EVENT = {"user_id": "mary", "points": 1}
BODIES = [
    (
        "POST",
        "/v1/scores",
        EVENT
        | dict.fromkeys(["event_id", "occurred_at", "name", "segment", "proof_ref", "metadata", "verified"]),
    ),
    ("POST", "/v1/events", {"events": [EVENT]}),
    ("POST", "/v1/lookup", {"user_ids": ["mary"]}),
    ("POST", "/v1/corrections", {"action": "revoke", "event_id": "e", "reason": None}),
    ("POST", "/v1/windows/2024-05/publish", {"reason": None}),
    (
        "POST",
        "/v1/boards",
        {"slug": "new", **dict.fromkeys(["name", "operator", "periods", "timezone", "segments"])},
    ),
    ("PATCH", "/v1/boards/main", dict.fromkeys(["ties", "ends_at", "grace_seconds", "min_points", "public"])),
    ("PUT", "/v1/players/mary", {"name": "Mary", "avatar": None}),
    ("PATCH", "/v1/players/mary", {"banned": True, "reason": None}),
]
MALFORMED = [
    b"{",
    b"user_id=mary&points=1",
    b'{"points": NaN}',
    b'{"points": -Infinity}',
    b'{"points": 1} {}',
    b'{"name": "\xff"}',
    b'{"name": "\xed\xa0\x80"}',
    b'{"points": ' + b"9" * 100_000 + b"}",
    b'{"points": 1e99999999999999999999999}',
    '{"points": 1}'.encode("utf-16"),
    b"[" * 100_000,
    b'{"a":' * 5_000 + b"1" + b"}" * 5_000,
    b"null",
    b"[]",
    b'"text"',
]
WRONG_ANYWHERE = [b'"\\ud800"', b'"\\u0000"', b"1.5", b"1e999999999", b"1e-999999999", b'{"\\udfff": 1}']
BAD_PARAMETERS = {
    "/v1/scores": {"limit": [0, 1_001, "", "1.5", "٣"], "offset": [-1, 10**30], "version": [-1, "x"]},
    "/v1/scores/mary": {"around": [-1, 51, "true"], "limit": [1]},
    "/v1/distribution": {"buckets": [0, 1_001, "9" * 5_000]},
    "/v1/events": {"limit": [0, 1_001], "user_id": ["", "\0", "x" * 65]},
    "/v1/events/e": {"window": ["current"]},
    "/v1/windows": {"limit": [0, 1_001], "period": ["fortnightly"]},
    "/v1/windows/current": {"version": [1]},
    "/v1/boards": {"limit": [0, 1_001]},
    "/v1/boards/main": {"confirm": ["main"]},
    "/v1/players/mary": {"name": ["Mary"]},
}


@pytest.fixture
def nothing_is_stored(api, work):
    yield
    work()
    assert (Event.objects.count(), Player.objects.count(), Board.objects.count()) == (0, 0, 1)


pytestmark = pytest.mark.usefixtures("nothing_is_stored")


def test_a_body_must_be_a_json_object(api):
    for (method, path, _), malformed in product(BODIES, MALFORMED):
        assert_invalid(api.request(method, path, malformed), "body")


def test_an_unknown_field_or_parameter_is_refused_by_name(api):
    for (method, path, body), value in product(BODIES, [1, None]):
        assert_invalid(api.request(method, path, body | {"ocurred_at": value}), "ocurred_at")
        assert_invalid(api.request(method, path, body | {"\ud800": value}), "surrogate")
        assert_invalid(api.request(method, path, body, dry_run=1), "dry_run")


def test_a_wrong_value_is_refused_by_the_name_of_its_field(api):
    for (method, path, body), value in product(BODIES, WRONG_ANYWHERE):
        for field in body:
            text = json.dumps(body | {field: "?"}).encode().replace(b'"?"', value)
            assert_invalid(api.request(method, path, text), field)


def test_a_body_over_two_mebibytes_is_too_large(api):
    for method, path, body in BODIES:
        padded = json.dumps(body).encode().ljust(2 * 1024 * 1024 + 1)
        assert_problem(api.request(method, path, padded), 413, "too_large", "body")


def test_a_missing_field_is_named(api):
    assert_invalid(api.post("/v1/scores", {"points": 1}), "user_id")
    assert_invalid(api.post("/v1/scores", {"user_id": "mary"}), "points")
    assert_invalid(api.post("/v1/scores", {"user_id": "mary", "points": None}), "points")
    assert_invalid(api.post("/v1/boards"), "slug")


def test_json_may_be_nested_sixteen_deep(api):
    def nested(depth):
        return b'{"user_id": "[[[[", "metadata": {"a": %s}}' % (b"[" * (depth - 2) + b"]" * (depth - 2))

    assert_invalid(api.post("/v1/scores", nested(16)), "points")
    assert_invalid(api.post("/v1/scores", nested(17)), "deeper than 16")


def test_a_bad_parameter_is_refused_by_name(api):
    for path, parameters in BAD_PARAMETERS.items():
        for name, values in parameters.items():
            for value in values:
                assert_invalid(api.get(path, **{name: value}), name)
    assert_invalid(api.get("/v1/scores?limit=1&limit=2"), "limit")
    assert_invalid(api.get("/v1/scores?window=%FF"), "query string")


def test_a_forged_cursor_is_refused(api):
    for path in ("/v1/scores", "/v1/events", "/v1/windows", "/v1/boards"):
        for cursor in ("", "A", "e30", "=", "é", "\0", "A" * 10_000):
            assert_invalid(api.get(path, cursor=cursor), "cursor")


def test_an_id_in_a_path_is_checked_too(api):
    for bad in ("%00", "%20mary", "x" * 129):
        assert_invalid(api.get(f"/v1/scores/{bad}"), "user_id")
        assert_invalid(api.put(f"/v1/players/{bad}", {"name": "Mary"}), "user_id")
        assert_invalid(api.get(f"/v1/events/{bad}"), "event_id")
    assert_problem(api.get("/v1/boards/%00/scores"), 404, "board_not_found")


def test_an_unknown_route_or_method_is_a_problem_too(api):
    for path in ("/v1/scores/", "/v1/boards/", "/v1/boards/main/", "/v1/players", "/v1/ranks"):
        assert_problem(api.get(path), 404, "not_found")
    for method in ("PUT", "TRACE", "INITIAL"):
        reply = api.request(method, "/v1/scores", EVENT)
        assert_problem(reply, 405, "method_not_allowed")
        assert "POST" in reply.headers["Allow"]
