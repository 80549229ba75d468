import pytest

from tests.support.history import ban, column, publish, score, walk
from tests.support.problems import assert_problem

APRIL, MAY = {"occurred_at": "2024-04-10T00:00:00Z"}, "2024-05-14T00:00:00Z"


def moves(api, **query):
    rows = api.get("/v1/boards/b/scores", **{"compare": "previous"} | query).expect(200)["items"]
    return {row["user_id"]: row["compared"] and tuple(row["compared"].values()) for row in rows}


@pytest.mark.parametrize("partitions", [1, 3])
def test_rows_say_where_their_players_stood(api, work, time_machine, partitions):
    time_machine.move_to(MAY)
    api.create_board("b", decimals=1, segments=["eu"], partitions=partitions)
    score(api, {"ann": "9.5", "guest": 8}, "b", **APRIL)
    score(api, {"bo": 7, "cy": 1}, "b", segment="eu", **APRIL)
    score(api, {"bo": 3, "new": 2, "ann": 1}, "b", segment="eu")
    score(api, {"cy": 0}, "b")

    for _ in ("while April is live", "once it is published"):
        expected = {"bo": (3, 7), "new": None, "ann": (1, 9.5), "cy": (4, 1)}
        assert moves(api) == moves(api, compare="2024-04") == moves(api, exact="false") == expected
        assert moves(api, segment="eu") == {"bo": (1, 7), "new": None, "ann": None}
        assert moves(api, window="previous", compare="2024-05")["bo"] == (1, 3)
        assert set(moves(api, window="previous").values()) == {None}
        own = api.standing("bo", "b", compare="previous", around=1)
        assert [own["compared"], None] == column(own["neighbours"], "compared")
        group = api.post("/v1/boards/b/lookup", {"user_ids": ["ann"]}, compare="previous").expect(200)
        assert column(group["items"], "compared") == [{"rank": 1, "score": 9.5}]
        assert walk(api, "/v1/boards/b/scores", limit=2, compare="previous")[1][0]["compared"]["rank"] == 1
        work()
    assert "compared" not in api.standing("bo", "b")

    api.post("/v1/players/guest/merge", {"into": "cy"}).expect(200)
    assert moves(api)["cy"] == (2, 8)
    assert moves(api, window="previous", compare="2024-05")["guest"] == (4, 0)
    ban(api, "ann")
    assert moves(api)["bo"] == (3, 7)
    publish(api, work, "2024-04", "b")
    assert moves(api) == {"bo": (2, 7), "new": None, "cy": (1, 9)}
    api.post("/v1/boards/b/replay", {"settings": {"decimals": 3}, "reason": "finer"}).expect(202)
    work()
    work()
    assert (api.get("/v1/boards/b").json["decimals"], moves(api)["bo"]) == (3, (2, 7))
    api.delete("/v1/players/bo").expect(200, 204)
    api.submit("bo", 1, "b").expect(201)
    assert api.standing("bo", "b", compare="previous")["compared"] is None


def test_the_previous_window_is_of_the_same_period_and_season(api, time_machine):
    time_machine.move_to(MAY)
    api.create_board("b", periods=["monthly", "daily", "all_time"], starts_at="2024-05-01T00:00:00Z")
    for wrong in ({"compare": "2024-04"}, {"compare": "soon"}, {"compare": "previous", "window": "all"}):
        assert_problem(api.get("/v1/boards/b/scores", **wrong), 404, "window_not_found", "compare")
    score(api, {"ann": 5}, "b", occurred_at="2024-05-13T00:00:00Z")
    score(api, {"ann": 1}, "b")
    assert (moves(api), moves(api, window="daily")) == ({"ann": None}, {"ann": (1, 5)})
