import pytest

from scores.rules.api.cursors import encode_cursor
from tests.support.history import column, score, walk
from tests.support.problems import assert_invalid, assert_problem

DEFAULTS = {
    "operator": "sum",
    "order": "desc",
    "ties": "shared",
    "decimals": 0,
    "format": "number",
    "min_events": 1,
    "row_metadata": None,
    "tiebreaks": [],
    "periods": ["monthly"],
    "timezone": "UTC",
    "day_starts": "00:00",
    "week_starts": "monday",
    "segments": [],
    "teams": False,
    "membership": "event",
    "league": None,
    "starts_at": None,
    "ends_at": None,
    "grace_seconds": 120,
    "publishing": "automatic",
    "corrections": "review",
    "min_points": None,
    "max_points": None,
    "public": False,
    "announce_leaders": 0,
    "partitions": 1,
    "retention_days": None,
}
FIXED = {
    "slug": "other",
    "operator": "best",
    "membership": "latest",
    "order": "asc",
    "ties": "first",
    "periods": ["daily", "all_time"],
    "timezone": "Asia/Tokyo",
    "starts_at": "2020-01-01T00:00:00.000001Z",
    "day_starts": "17:00",
    "week_starts": "friday",
    "league": {"size": 30, "tiers": ["bronze", "gold"], "promote": 7, "relegate": 5},
    "partitions": 3,
    "decimals": 2,
    "min_events": 3,
    "row_metadata": ["car"],
    "tiebreaks": [{"name": "pit_time", "order": "asc", "decimals": 1, "format": "duration"}],
}
FREE = {
    "name": "Größte 🏁",
    "segments": ["eu", "us"],
    "ends_at": "2999-01-01T00:00:00Z",
    "grace_seconds": 0,
    "publishing": "review",
    "corrections": "automatic",
    "format": "duration",
    "min_points": -(2**53 // 100),
    "max_points": 2**53 // 100,
    "public": True,
    "announce_leaders": 3,
    "retention_days": 90,
}
UNUSED = {"sources": None, "backlog": 0, "pruned_before": None, "teams": False}


def test_main_and_a_new_board_have_every_default(api):
    assert api.get("/v1/boards/main").json == DEFAULTS | {"slug": "main", "name": "main"} | UNUSED
    assert api.create_board("b") == DEFAULTS | {"slug": "b", "name": "b"} | UNUSED
    assert api.create_board("c", **dict.fromkeys(DEFAULTS)).items() >= DEFAULTS.items()


def test_every_setting_is_kept(api):
    assert api.post("/v1/boards", FIXED | FREE).expect(201) == FIXED | FREE | UNUSED
    assert api.get("/v1/boards/other").json == FIXED | FREE | UNUSED


def test_a_slug_is_taken_once(api):
    assert_problem(api.post("/v1/boards", {"slug": "main"}), 409, "board_exists", "slug")
    api.create_board("b")
    assert_problem(api.patch("/v1/boards/b", {"slug": "main"}), 409, "board_exists", "slug")
    api.submit("mary", 1, "b").expect(201)


@pytest.mark.parametrize("slug", ["scores", "boards", "players", "-", "9" * 64])
def test_any_slug_works_at_once(api, slug):
    api.create_board(slug)
    api.submit("mary", 1, slug).expect(201)
    assert (api.top(slug), api.top()) == ([(1, "mary", 1)], [])


def test_a_refused_board_is_not_made(api):
    assert_invalid(api.post("/v1/boards", {"slug": "laps", "order": "asc"}), "operator")
    assert_problem(api.get("/v1/boards/laps"), 404, "board_not_found")


def test_boards_are_listed_by_slug(api):
    for slug in "cab":
        api.create_board(slug)
    assert [column(page, "slug") for page in walk(api, "/v1/boards", limit=2)] == [["a", "b"], ["c", "main"]]


def test_a_cursor_made_elsewhere_is_refused(api):
    assert_invalid(api.get("/v1/boards", cursor=encode_cursor("boards", "two", "values")), "cursor")


def test_everything_can_change_before_the_first_event(api):
    assert api.patch("/v1/boards/main", FIXED | FREE).expect(200) == FIXED | FREE | UNUSED
    assert_problem(api.get("/v1/scores"), 404, "board_not_found")
    for points in (7, 5, 6):
        api.submit("mary", points, "other", tiebreaks={"pit_time": 2}).expect(201)
    assert api.top("other", window="all") == [(1, "mary", 5)]


@pytest.mark.parametrize("partitions", [1, 4])
@pytest.mark.parametrize("persisted", [False, True])
def test_the_first_event_fixes_the_rules(api, work, persisted, partitions):
    api.create_board("b", operator="latest", partitions=partitions)
    api.submit("mary", 1, "b", verified=False).expect(201)
    if persisted:
        work()
    for field, value in FIXED.items():
        assert_invalid(api.patch("/v1/boards/b", {field: value, "name": "Changed"}), field)
    for user_id in "abcdefgh":
        assert api.submit(user_id, 1, "b").expect(201)["rank"] == 1
    assert api.get("/v1/boards/b").json["name"] == "b"
    unchanged = {"slug": "b", "operator": "latest", "ties": None}
    assert api.patch("/v1/boards/b", FREE | unchanged).expect(200).items() >= FREE.items()


def test_null_clears_a_setting(api):
    api.create_board("b", **FREE)
    cleared = dict.fromkeys(FREE.keys() - {"segments"})
    changed = api.patch("/v1/boards/b", cleared).expect(200)
    assert changed == DEFAULTS | {"slug": "b", "name": "b", "segments": ["eu", "us"]} | UNUSED


def test_segments_may_only_grow(api):
    api.create_board("b", segments=["eu"])
    api.submit("mary", 1, "b", segment="eu").expect(201)
    for segments in (["us"], [], None):
        assert_invalid(api.patch("/v1/boards/b", {"segments": segments}), "segments")
    api.patch("/v1/boards/b", {"segments": ["us", "eu"]}).expect(200)
    api.submit("john", 2, "b", segment="us").expect(201)
    assert (api.top("b", segment="eu"), api.top("b", segment="us")) == ([(1, "mary", 1)], [(1, "john", 2)])


def test_the_backlog_counts_events_not_yet_in_sql(api, work):
    score(api, {"a": 1, "b": 1})
    assert api.get("/v1/boards/main").json["backlog"] == 2
    work()
    assert api.get("/v1/boards/main").json["backlog"] == 0
    assert api.patch("/v1/boards/main", {"backlog": 7}).expect(200)["backlog"] == 0


def test_deleting_needs_the_slug_again(api):
    for confirm in (None, "", "yes", "MAIN"):
        assert_invalid(api.delete("/v1/boards/main", confirm=confirm), "confirm")
    assert api.delete("/v1/boards/main", confirm="main").expect(204) is None
    assert_problem(api.submit("mary", 1), 404, "board_not_found")
    assert_problem(api.delete("/v1/boards/main", confirm="main"), 404, "board_not_found")
    assert api.get("/v1/boards").json == {"items": [], "next_cursor": None}
