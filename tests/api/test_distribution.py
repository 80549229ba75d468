import pytest

from tests.support.history import IN_MAY, MAY, column, score

LARGEST = 2**53 - 1


@pytest.mark.parametrize("order", ["desc", "asc"])
@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([0, 4, 5, 14], [(0, 4, 2), (5, 9, 1), (10, 14, 1)]),
        ([-9, -1], [(-9, -7, 1), (-6, -4, 0), (-3, -1, 1)]),
        ([7, 7], [(7, 7, 2)]),
        (
            [-LARGEST, LARGEST],
            [
                (-LARGEST, -3002399751580331, 1),
                (-3002399751580330, 3002399751580330, 0),
                (3002399751580331, LARGEST, 1),
            ],
        ),
    ],
)
def test_ranges_are_inclusive_and_cover_everyone(api, work, order, scores, expected):
    api.create_board("b", operator="best", order=order)
    score(api, dict(enumerate(scores)), "b", occurred_at=IN_MAY)
    for status in ("closed", "final"):
        reply = api.get("/v1/boards/b/distribution", window=MAY, buckets=3).expect(200)
        assert (reply["status"], reply["total"]) == (status, len(scores))
        assert [(item["low"], item["high"], item["players"]) for item in reply["items"]] == expected
        work()


def test_there_are_twenty_ranges_unless_asked(api):
    assert api.get("/v1/distribution").json["items"] == []
    score(api, {number: number for number in range(100)})
    assert column(api.get("/v1/distribution").json["items"], "players") == [5] * 20
