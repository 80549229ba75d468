import pytest

from tests.support.history import IN_MAY, MAY, column, score
from tests.support.problems import assert_problem


def test_the_reply_is_the_header_and_the_row(api):
    score(api, {"a": 3, "b": 2, "c": 1})
    page = api.get("/v1/scores").json
    header = {field: value for field, value in page.items() if field not in ("items", "next_cursor")}
    assert api.standing("a") == header | page["items"][0] | {"top_percent": 33.3334}
    assert api.standing("b", around=0)["neighbours"] == [page["items"][1]]


@pytest.mark.parametrize(
    ("ties", "percents"),
    [("shared", [25, 25, 75, 100]), ("dense", [25, 25, 75, 100]), ("first", [25, 50, 75, 100])],
)
def test_top_percent_counts_the_players_strictly_ahead(api, ties, percents):
    api.create_board("b", ties=ties)
    score(api, {"a": 9, "b": 9, "c": 5, "d": 1}, "b")
    assert [api.standing(user_id, "b")["top_percent"] for user_id in "abcd"] == percents


def test_a_player_without_a_score_in_the_window_is_not_ranked(api, work):
    score(api, {"then": 1}, occurred_at=IN_MAY)
    score(api, {"now": 1})
    work()
    assert_problem(api.get("/v1/scores/then", around=2), 404, "not_ranked", "user_id")
    assert_problem(api.get("/v1/scores/now", window=MAY), 404, "not_ranked", "user_id")


def test_a_published_row_has_the_current_name_and_avatar(api, work):
    score(api, {"a": 2, "b": 1}, occurred_at=IN_MAY, name="Old")
    work()
    api.put("/v1/players/a", {"name": "New", "avatar": "https://cdn.example/a.png"}).expect(200)
    standing = api.standing("a", window=MAY, version=1, around=1)
    assert (standing["name"], standing["avatar"]) == ("New", "https://cdn.example/a.png")
    assert column(standing["neighbours"], "name") == ["New", "Old"]
