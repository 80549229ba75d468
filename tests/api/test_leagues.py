from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from players.models import Player
from scores.actions.sync.persist import persist
from scores.models import TierMove, Version
from scores.queries.boards.partitions import busy_now
from tests.support.contents import keys_holding
from tests.support.history import ban, column, publish, score
from tests.support.problems import assert_invalid, assert_problem
from tests.support.queries import sql_cursors
from tests.support.waiting import eventually

LEAGUE = {"size": 3, "tiers": ["bronze", "silver"], "promote": 1, "relegate": 1}
MONDAYS = {
    "2024-W19": "2024-05-06",
    "2024-W20": "2024-05-13",
    "2024-W21": "2024-05-20",
    "2024-W22": "2024-05-27",
}


@pytest.fixture
def week(api, time_machine):
    api.create_board("cup", periods=["weekly", "all_time"], league=LEAGUE)

    def week(name):
        time_machine.move_to(f"{MONDAYS[name]}T12:00:00Z")

    week("2024-W19")
    return week


def group(api, user_id, **query):
    return api.get(f"/v1/boards/cup/league/{user_id}", **query)


def tiers(api, user_ids):
    return [group(api, user_id).expect(200)["tier"] for user_id in user_ids]


def test_players_move_by_their_last_zone_across_an_idle_week(api, work, week):
    score(api, {"a": 3, "b": 2, "c": 1, "d": 9}, "cup")
    assert column(group(api, "d").expect(200)["items"], "zone") == ["promote"]
    assert column(group(api, "a").json["items"], "user_id") == ["a", "b", "c"]

    week("2024-W21")
    score(api, {"a": 1, "c": 2, "d": 3, "new": 1}, "cup")
    pending = group(api, "d")
    assert_problem(pending, 409, "league_pending")
    assert pending.headers["Retry-After"] == "1"
    assert tiers(api, ["new"]) == ["bronze"]
    work()

    assert tiers(api, "acd") == ["silver", "bronze", "silver"]
    assert_problem(group(api, "b"), 404, "not_ranked")
    assert_problem(group(api, "a", window="all"), 404, "window_not_found")


def test_a_ban_reaches_the_zones_and_leaves_the_seats(api, work, week):
    score(api, {"cheat": 9, "b": 2, "c": 1}, "cup")
    work()
    week("2024-W20")
    work()
    score(api, {"c": 1}, "cup")

    ban(api, "cheat")
    publish(api, work, "2024-W19", "cup")
    score(api, {"b": 1}, "cup")

    assert column(group(api, "b", window="previous", version=1).json["items"], "user_id") == [
        "cheat",
        "b",
        "c",
    ]
    assert column(group(api, "cheat", window="previous").json["items"], "zone") == ["promote", "stay"]
    assert tiers(api, "bc") == ["silver", "bronze"]


def test_only_an_event_that_arrived_in_time_earns_a_seat(api, work, week):
    score(api, {"in time": 1}, "cup")
    api.submit("unverified", 1, "cup", verified=False).expect(201)
    persist(busy_now())
    week("2024-W20")
    score(api, {"late": 1}, "cup", occurred_at="2024-05-07T00:00:00Z")

    work()

    statuses = [group(api, each, window="previous").status for each in ("in time", "unverified", "late")]
    assert statuses == [200, 404, 404]


def test_a_full_group_is_read_without_sql_and_forgets_an_erased_id(api, work, week, redis_server):
    score(api, {"mary-1934": 3, "b": 2, "c": 1}, "cup")
    work()
    with sql_cursors() as opened:
        assert len(group(api, "b").expect(200)["items"]) == 3
    assert opened == []

    api.delete("/v1/players/mary-1934").expect(204)

    assert len(group(api, "b").json["items"]) == 3
    assert keys_holding(redis_server.client, "mary-1934") == []


def test_racing_first_writes_fill_groups_one_at_a_time(api, week):
    def play(number):
        try:
            api.submit(f"p{number % 14}", 1, "cup").expect(201)
            return f"p{number % 14}", eventually(lambda: group(api, f"p{number % 14}").expect(200))["group"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        seats = set(threads.map(play, sorted([*range(14)] * 2)))

    assert sorted(number for _, number in seats) == [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5]


@pytest.mark.parametrize("wrong", [{"size": 1}, {"promote": 3}, {"tiers": []}, {"tiers": ["a", "a"]}])
def test_a_league_that_cannot_be(api, wrong):
    assert_invalid(api.post("/v1/boards", {"slug": "b", "league": LEAGUE | wrong}), "league")


def test_a_player_without_points_is_not_promoted(api, work, week):
    api.patch("/v1/boards/cup", {"league": LEAGUE | {"size": 5, "promote": 3}}).expect(200)
    score(api, {"a": 5, "b": 5, "idle": 0}, "cup")
    assert column(group(api, "a").expect(200)["items"], "zone") == ["promote", "promote", "stay"]
    week("2024-W20")
    work()
    score(api, {"a": 1, "b": 1, "idle": 1}, "cup")
    assert tiers(api, ["a", "b", "idle"]) == ["silver", "silver", "bronze"]
    assert group(api, "a", window="previous").json["items"][2]["zone"] == "stay"

    # As an earlier release would have published it.
    TierMove.objects.create(version=Version.objects.get(), player=Player.objects.get(user_id="idle"), step=1)
    assert group(api, "a", window="previous").json["items"][2]["zone"] == "promote"
