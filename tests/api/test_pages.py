import random

import pytest

from tests.support.history import IN_MAY, MAY, column, publish, score
from tests.support.problems import assert_invalid, assert_problem


def test_a_page_has_the_header_and_ten_rows(api, time_machine):
    time_machine.move_to(IN_MAY)
    score(api, {f"p{number}": number for number in range(12)})
    position = api.submit("p11", 1, name="Eleven").json["position"]
    page = api.get("/v1/scores").expect(200)
    assert page == api.get("/v1/boards/main/scores").json
    items = page.pop("items")
    assert page.pop("next_cursor")
    assert page == {
        "board": "main",
        "window": MAY,
        "window_start": "2024-05-01T00:00:00Z",
        "window_end": "2024-06-01T00:00:00Z",
        "segment": None,
        "status": "open",
        "version": 0,
        "computed_through": position,
        "total": 12,
    }
    assert len(items) == 10
    assert items[:2] == [
        {"rank": 1, "user_id": "p11", "name": "Eleven", "avatar": None, "score": 12},
        {"rank": 2, "user_id": "p10", "name": None, "avatar": None, "score": 10},
    ]


def test_a_window_goes_from_open_to_closed_to_final(api, work, time_machine):
    def state():
        page = api.get("/v1/scores", window=MAY).json
        return page["status"], page["version"], page["total"]

    time_machine.move_to("2024-06-01T00:01:59.999999Z", tick=False)
    score(api, {"mary": 1}, occurred_at=IN_MAY)
    work()
    assert state() == ("open", 0, 1)
    time_machine.move_to("2024-06-01T00:02:00Z", tick=False)
    assert state() == ("closed", 0, 1)
    time_machine.shift(5)
    work()
    assert state() == ("final", 1, 1)


def test_a_window_without_events_is_empty(api, work):
    work()
    for window, status in [("2020-01", "closed"), ("current", "open"), ("9998-12", "open")]:
        page = api.get("/v1/scores", window=window).expect(200)
        assert (page["status"], page["total"], page["items"], page["next_cursor"]) == (status, 0, [], None)


def test_a_window_can_be_named_by_period_or_relative_to_now(api, time_machine):
    time_machine.move_to("2024-01-01T00:30:00Z")
    api.create_board("b", periods=["weekly", "hourly", "all_time"])
    meant = {"current": "2024-W01", "previous": "2023-W52", "hourly": "2024-01-01T00Z", "all_time": "all"}
    assert {name: api.get("/v1/boards/b/scores", window=name).json["window"] for name in meant} == meant


@pytest.mark.parametrize("route", ["scores", "scores/mary", "distribution", "lookup"])
def test_what_does_not_exist_is_404_by_name(api, work, route):
    def read(slug="main", **query):
        method, body = ("POST", {"user_ids": ["mary"]}) if route == "lookup" else ("GET", None)
        return api.request(method, f"/v1/boards/{slug}/{route}", body, **query)

    score(api, {"mary": 1}, occurred_at=IN_MAY)
    work()
    assert_problem(read("other"), 404, "board_not_found", "other")
    assert_problem(read(segment="eu"), 404, "segment_not_found", "segment")
    for window in ("2024-13", "2024-5", "2024-W20", "daily", "all", "0000-01", "1969-12", "", "\0", "*"):
        assert_problem(read(window=window), 404, "window_not_found", "window")
    for query in ({"version": 1}, {"window": MAY, "version": 2}, {"window": MAY, "version": 2**53 - 1}):
        assert_problem(read(**query), 404, "version_not_found", "version")


def test_the_largest_pages_live_and_final(api, work):
    score(api, {f"p{number}": number for number in range(1_000)}, occurred_at=IN_MAY)
    everyone = [f"p{number}" for number in range(1_000)]
    for _ in ("live", "final"):
        assert len(api.top(window=MAY, limit=1_000)) == 1_000
        assert api.top(window=MAY, offset=999) == [(1_000, "p0", 0)]
        assert api.top(window=MAY, offset=2**53 - 1, limit=1_000) == []
        assert len(api.standing("p500", window=MAY, around=50)["neighbours"]) == 101
        assert len(api.post("/v1/lookup", {"user_ids": everyone}, window=MAY).json["items"]) == 1_000
        buckets = api.get("/v1/distribution", window=MAY, buckets=1_000).json["items"]
        assert column(buckets, "players") == [1] * 1_000
        work()


def test_an_offset_stops_at_ten_thousand_on_a_partitioned_board(api):
    api.create_board("b", partitions=2)
    assert api.top("b", offset=10_000) == api.top(offset=10_001) == []
    assert_invalid(api.get("/v1/boards/b/scores", offset=10_001), "offset")


@pytest.mark.parametrize(("ties", "partitions"), [("shared", 1), ("dense", 1), ("first", 1), ("shared", 4)])
def test_a_walk_meets_every_idle_player_once_however_busy_the_board(api, ties, partitions):
    dice, players = random.Random(1), [f"p{number:02}" for number in range(60)]
    api.create_board("b", ties=ties, partitions=partitions)
    score(api, {user_id: dice.randrange(3) for user_id in players}, "b")
    met, busy, cursor = [], set(), None
    while cursor or not met:
        page = api.get("/v1/boards/b/scores", limit=7, cursor=cursor).expect(200)
        met, cursor = met + column(page["items"], "user_id"), page["next_cursor"]
        moving = [met[-1], *dice.sample(players, 2), f"new{len(met)}"]  # the cursor's own row among them
        score(api, {user_id: dice.choice([-1, 1]) for user_id in moving}, "b")
        busy.update(moving)
    assert sorted(user_id for user_id in met if user_id not in busy) == sorted(set(players) - busy)


def test_a_walk_stays_in_its_window_and_segment(api, time_machine):
    time_machine.move_to(IN_MAY)
    api.create_board("b", segments=["eu"])
    score(api, {"a": 3, "b": 1}, "b", segment="eu")
    score(api, {"elsewhere": 2}, "b")
    cursor = api.get("/v1/boards/b/scores", segment="eu", limit=1).json["next_cursor"]
    time_machine.move_to("2024-06-01T00:00:01Z")
    page = api.get("/v1/boards/b/scores", cursor=cursor).expect(200)
    assert (page["window"], page["segment"], column(page["items"], "user_id")) == (MAY, "eu", ["b"])


def test_a_cursor_of_another_version_is_a_conflict(api, work):
    score(api, {"a": 3, "b": 2}, occurred_at=IN_MAY)
    live = api.get("/v1/scores", window=MAY, limit=1).json["next_cursor"]
    work()
    assert_problem(api.get("/v1/scores", cursor=live), 409, "version_conflict", "cursor")

    first = api.get("/v1/scores", window=MAY, limit=1).json["next_cursor"]
    score(api, {"b": 5}, occurred_at=IN_MAY)
    assert api.top(cursor=first) == [(2, "b", 2)]
    publish(api, work)
    assert_problem(api.get("/v1/scores", cursor=first), 409, "version_conflict", "cursor")
    assert_problem(api.get("/v1/scores", cursor=first, version=2), 409, "version_conflict", "cursor")
    assert api.top(cursor=first, version=1) == [(2, "b", 2)]


def test_a_cursor_serves_only_the_list_that_gave_it(api):
    api.create_board("b")
    score(api, {"a": 3, "b": 2})
    cursor = api.get("/v1/scores", limit=1).json["next_cursor"]
    for path in ("/v1/boards/b/scores", "/v1/events", "/v1/windows", "/v1/boards"):
        assert_invalid(api.get(path, cursor=cursor), "cursor")
    for altered in (cursor[:-2], cursor + "A", cursor.swapcase()):
        assert_invalid(api.get("/v1/scores", cursor=altered), "cursor")
    assert_invalid(api.get("/v1/scores", cursor=cursor, offset=1), "offset")
