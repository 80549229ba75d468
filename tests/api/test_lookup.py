import pytest

from tests.support.history import column, score
from tests.support.problems import assert_invalid


@pytest.mark.parametrize(
    ("ties", "ranks", "group_ranks"),
    [("shared", [2, 2, 5], [1, 1, 3]), ("dense", [2, 2, 4], [1, 1, 2]), ("first", [2, 3, 5], [1, 2, 3])],
)
def test_friends_are_ranked_on_the_board_and_among_themselves(api, ties, ranks, group_ranks):
    api.create_board("b", ties=ties)
    score(api, {"a": 9, "b": 7, "c": 7, "d": 3, "5": 1}, "b")
    reply = api.post("/v1/boards/b/lookup", {"user_ids": [5, "nobody", "c", "b", "c", "nobody"]}).expect(200)
    assert column(reply["items"], "user_id") == ["b", "c", "5"]
    assert (column(reply["items"], "rank"), column(reply["items"], "group_rank")) == (ranks, group_ranks)
    assert (reply["missing"], reply["total"]) == (["nobody"], 5)
    assert reply["items"][0].keys() == {"rank", "user_id", "name", "avatar", "score", "group_rank"}


def test_a_player_may_have_no_friends(api):
    score(api, {"a": 1})
    reply = api.post("/v1/lookup", {"user_ids": []}).expect(200)
    assert (reply["items"], reply["missing"], reply["total"]) == ([], [], 1)


def test_the_ids_are_a_list_of_up_to_a_thousand(api):
    for user_ids in (None, "a", ["a", None], [""], list(range(1_001))):
        assert_invalid(api.post("/v1/lookup", {"user_ids": user_ids}), "user_ids")
