"""JSON can spell half of a character, which nothing can encode."""

import pytest

from scores.actions.submit import refused_events
from scores.models import RefusedEvent

HALF = "a\ud800"
EVENT = {
    "user_id": "mary",
    "points": 1,
    "tiebreaks": {"time": 1},
    "event_id": "e",
    "occurred_at": "2024-05-14T13:05:00Z",
    "name": "Mary",
    "segment": ["eu", "level:1"],
    "team": "red",
    "proof_ref": "match",
    "metadata": {"car": ["red"]},
}
RULES = {
    "name": "Cup",
    "operator": "sum",
    "periods": ["all_time"],
    "timezone": "Europe/Paris",
    "day_starts": "17:00",
    "tiebreaks": [{"name": "time", "order": "asc"}],
    "segments": ["eu", "level:*"],
    "teams": True,
    "row_metadata": ["car"],
}
BODIES = [
    ("POST", "/v1/boards/b/scores", EVENT),
    ("POST", "/v1/boards/b/lookup", {"user_ids": ["mary"]}),
    ("POST", "/v1/boards/b/corrections", {"action": "revoke", "event_id": "e", "reason": "cheated"}),
    ("PUT", "/v1/players/mary", {"name": "Mary", "avatar": "https://example.com/a.png"}),
    ("PATCH", "/v1/players/mary", {"banned": False, "reason": "appeal"}),
    ("POST", "/v1/boards", RULES | {"slug": "new"}),
    ("PATCH", "/v1/boards/b", RULES),
]


def spoiled(value):
    """With half a character in each of its keys and texts in turn."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield {HALF if each == key else each: value[each] for each in value}
            yield from (value | {key: bad} for bad in spoiled(inner))
    elif isinstance(value, list):
        for at, inner in enumerate(value):
            yield from ([*value[:at], bad, *value[at + 1 :]] for bad in spoiled(inner))
    else:
        yield f"{value}{HALF}"


@pytest.fixture(autouse=True)
def board(api):
    api.create_board("b", **RULES)


def test_it_is_refused_in_any_place_of_any_body(api):
    for method, path, body in BODIES:
        for bad in spoiled(body):
            assert api.request(method, path, bad).status == 400, ascii(bad)
        api.request(method, path, body).expect(200, 201)


def test_it_fails_no_other_event_and_loses_no_other_refusal(api):
    bad = [*spoiled(EVENT), EVENT | {"user_id": "other", "segment": "us"}]

    results = api.submit_batch([*bad, EVENT], "b")["results"]

    assert [result["status"] for result in results] == [*["rejected"] * len(bad), "accepted"]
    refused_events.wait_until_stored()
    kept = list(RefusedEvent.objects.values_list("user_id", "detail"))
    assert len(kept) == len(bad)
    assert set(kept) >= {
        ("mary", "tiebreaks.a\\ud800: board b has no such tie-break"),
        ("other", "segment: board b has no segment us"),
    }
