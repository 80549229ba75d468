"""Decimals, tie-breaks and row metadata at their edges. test_against_model.py covers their combinations."""

from decimal import Decimal

import pytest

from tests.support.contents import keys_holding, tables_holding
from tests.support.history import IN_MAY, MAY, column, correct, publish, score
from tests.support.problems import assert_invalid, assert_problem

LARGEST = 2**53 - 1
STARS = [{"name": "stars"}]
STARS_AND_TIME = [*STARS, {"name": "time", "order": "asc", "decimals": 2}]


@pytest.fixture
def api(api):
    return api.with_decimals()


@pytest.fixture
def lose_redis(redis_server, work):
    def lose_redis():
        work()
        redis_server.client.flushall()
        work()

    return lose_redis


def post_points(api, literal, user_id="mary"):
    return api.post("/v1/boards/b/scores", f'{{"user_id": "{user_id}", "points": {literal}}}'.encode())


def row_values(api, user_id="mary", **query):
    row = api.standing(user_id, "b", **query)
    return row["score"], row["tiebreaks"]


def test_a_best_is_one_that_was_played(api):
    api.create_board("b", operator="best", tiebreaks=STARS)
    api.submit("mary", 100, "b", tiebreaks={"stars": 1}).expect(201)
    api.submit("mary", 50, "b", tiebreaks={"stars": 9}).expect(201)
    assert row_values(api) == (100, {"stars": 1})


def test_a_row_shows_the_run_that_counts(api):
    api.create_board("b", operator="best", order="asc", row_metadata=["car"])
    for seconds, car in ((61, "red"), (60, "blue"), (62, "green")):
        api.submit("mary", seconds, "b", event_id=car, metadata={"car": car, "ip": "private"}).expect(201)
    assert api.standing("mary", "b")["metadata"] == {"car": "blue"}
    correct(api, "revoke", "blue", "b").expect(200)
    assert api.standing("mary", "b")["metadata"] == {"car": "red"}


def test_erasure_leaves_no_row_metadata_in_either_store(api, work, redis_server):
    api.create_board("b", periods=["monthly", "all_time"], row_metadata=["car"])
    api.submit("mary", 1, "b", occurred_at=IN_MAY, metadata={"car": "her-own-car"}).expect(201)
    work()
    assert api.standing("mary", "b", window=MAY, version=1)["metadata"] == {"car": "her-own-car"}
    assert keys_holding(redis_server.client, "her-own-car")

    api.delete("/v1/players/mary").expect(204)
    assert tables_holding("her-own-car") == keys_holding(redis_server.client, "her-own-car") == []


def test_a_plain_board_has_none_of_these_fields(api):
    api.submit("mary", 1, event_id="e", metadata={"car": "red"}).expect(201)
    (row,) = api.get("/v1/scores").expect(200)["items"]
    assert list(row) == ["rank", "user_id", "name", "avatar", "score"]
    assert "tiebreaks" not in api.get("/v1/events/e").expect(200)


def test_decimals_add_up_exactly(api):
    api.create_board("b", decimals=1)
    post_points(api, "0.1").expect(201)
    assert b'"score":0.3,' in post_points(api, "0.2").body


@pytest.mark.parametrize("text", ["9007199254.740991", "-9007199254.740991", "0.000001", "-0.000001"])
def test_every_digit_goes_in_and_comes_out(api, work, text):
    api.create_board("b", decimals=6, periods=["all_time", "monthly"], tiebreaks=[STARS[0] | {"decimals": 6}])
    value = Decimal(text)
    reply = api.submit("mary", value, "b", event_id="e", occurred_at=IN_MAY, tiebreaks={"stars": text})
    assert f'"score":{text},' in reply.text
    work()
    assert row_values(api) == row_values(api, window=MAY, version=1) == (value, {"stars": value})
    for event in api.get("/v1/boards/b/events/e").json, *api.get("/v1/boards/b/events").json["items"]:
        assert (event["points"], event["tiebreaks"]) == (value, {"stars": value})


def test_the_ways_to_write_a_number(api):
    api.create_board("b", operator="latest", decimals=2)
    for literal in ("1.25", '"1.25"', "1.25" + "0" * 40, '"1.2500"', "125e-2", "0.0125E+2"):
        assert post_points(api, literal).expect(201)["score"] == Decimal("1.25"), literal
    assert b'"score":0.00,' in post_points(api, "-0.0").body


def test_what_does_not_fit_is_refused_and_never_rounded(api):
    api.create_board("b", decimals=2)
    too_fine = ["0.125", '"0.125"', "1e-3", "1e-999999", "1e-9999999", "1.0000002", "1000000.0010001"]
    too_large = ["90071992547409.92", "-90071992547409.92", str(LARGEST), "1e999999", "1e9999999999999999999"]
    not_numbers = ['"1,5"', '"1:23.45"', '"NaN"', '"Infinity"', '""', '"1_0"', '"١"', "true", "[1]"]  # noqa: RUF001
    for literal in too_fine + too_large + not_numbers:
        assert_problem(post_points(api, literal), 400, "invalid")
    assert_invalid(post_points(api, "0.125"), "points: must have at most 2 decimal places")
    assert_invalid(post_points(api, "90071992547409.92"), "90071992547409.91")
    assert api.top("b") == []


def test_a_floats_noise_is_dropped_from_points_tiebreaks_and_bounds(api, work):
    noisy, meant = Decimal("83.45600128173828"), Decimal("83.456")
    board = api.create_board("b", decimals=3, min_points=noisy, tiebreaks=[STARS[0] | {"decimals": 2}])
    assert board["min_points"] == meant
    assert api.patch("/v1/boards/b", {"max_points": "99.99999999999999"}).expect(200)["max_points"] == 100
    api.submit("mary", noisy, "b", event_id="e", tiebreaks={"stars": "398.84000000000003"}).expect(201)
    assert row_values(api) == (meant, {"stars": Decimal("398.84")})
    api.submit("mary", meant, "b", event_id="e", tiebreaks={"stars": "398.84"}).expect(200)
    assert_invalid(post_points(api, "83.4561"), "at most 3 decimal places")
    assert_invalid(post_points(api, "83.456001"), "at most 3 decimal places")
    api.post(
        "/v1/boards/b/corrections", {"action": "revoke", "where": {"points_below": noisy}, "reason": "x"}
    ).expect(202)
    work()
    assert api.top("b") == [(1, "mary", meant)]


def test_a_time_of_zero_or_less_does_not_win(api, work):
    api.create_board("b", operator="best", order="asc", format="duration", decimals=3)
    for placeholder in ("0.000", "-1"):
        assert_problem(post_points(api, placeholder), 422, "points_out_of_bounds", "above 0")
    post_points(api, "0.001").expect(201)
    api.patch("/v1/boards/b", {"min_points": 0}).expect(200)
    api.submit("kai", 0, "b", event_id="no-time").expect(201)
    assert_problem(post_points(api, "-1"), 422, "points_out_of_bounds", "at least 0")

    job = api.post("/v1/boards/b/replay", {"settings": {"min_points": None}, "reason": "x"}).expect(202)[
        "job"
    ]
    work()
    assert "no-time has a time of 0 or less" in api.get(f"/v1/jobs/{job}").text


def test_a_total_stops_at_the_range_of_its_last_place(api):
    api.create_board("b", decimals=2)
    post_points(api, "90071992547409.90").expect(201)
    assert post_points(api, "0.01").expect(201)["score"] == Decimal("90071992547409.91")
    assert_problem(post_points(api, "0.01"), 422, "score_out_of_range")


def test_bounds_have_the_boards_decimals(api):
    board = api.create_board("b", decimals=2, min_points="0.1", max_points=Decimal("90071992547409.90"))
    assert (board["min_points"], board["max_points"]) == (Decimal("0.1"), Decimal("90071992547409.90"))
    assert_problem(post_points(api, "0.09"), 422, "points_out_of_bounds", "at least 0.1")
    assert_problem(post_points(api, "90071992547409.91"), 422, "points_out_of_bounds", "90071992547409.9")
    post_points(api, "0.10").expect(201)
    post_points(api, "90071992547409.90", "kai").expect(201)
    assert_invalid(api.patch("/v1/boards/b", {"min_points": Decimal("0.125")}), "min_points")
    assert api.patch("/v1/boards/b", {"name": "B"}).expect(200)["max_points"] == board["max_points"]


def test_the_first_event_fixes_all_but_the_format(api):
    api.create_board("b")
    api.submit("mary", 1, "b").expect(201)
    for field, value in {"decimals": 1, "tiebreaks": STARS, "min_events": 2, "row_metadata": []}.items():
        assert_invalid(api.patch("/v1/boards/b", {field: value}), field)
    assert api.patch("/v1/boards/b", {"format": "duration"}).expect(200)["format"] == "duration"


@pytest.mark.parametrize("operator", ["best", "latest", "earliest"])
def test_every_tiebreak_is_required_unless_they_add_up(api, operator):
    api.create_board("b", operator=operator, tiebreaks=STARS_AND_TIME)
    assert_invalid(api.submit("mary", 1, "b"), "tiebreaks.stars")
    assert_invalid(api.submit("mary", 1, "b", tiebreaks={"stars": 1}), "tiebreaks.time")


def test_a_tiebreak_must_fit_its_column(api):
    api.create_board("b", tiebreaks=STARS_AND_TIME)
    misfits = [("Stars", 1), ("stars", "0.5"), ("stars", "x"), ("stars", LARGEST + 1), ("time", LARGEST)]
    for name, value in misfits:
        assert_invalid(api.submit("mary", 1, "b", tiebreaks={name: value}), f"tiebreaks.{name}")
    assert_invalid(api.submit("mary", 1, "b", tiebreaks=[1, 2]), "tiebreaks")
    assert_invalid(api.submit("mary", 1, tiebreaks={"stars": 1}), "tiebreaks.stars")
    assert api.top("b") == api.top() == []


def test_a_null_tiebreak_is_one_left_out(api):
    api.create_board("b", tiebreaks=STARS_AND_TIME)
    api.submit("mary", 1, "b", tiebreaks={"stars": 2, "time": None}).expect(201)
    assert row_values(api) == (1, {"stars": 2, "time": 0})


@pytest.mark.parametrize("sign", [1, -1])
def test_a_tiebreak_total_out_of_range_changes_nothing(api, sign):
    api.create_board("b", tiebreaks=STARS)
    api.submit("mary", 1, "b", tiebreaks={"stars": sign * LARGEST}).expect(201)
    assert_problem(api.submit("mary", 1, "b", tiebreaks={"stars": sign}), 422, "score_out_of_range")
    assert row_values(api) == (1, {"stars": sign * LARGEST})


def test_a_revocation_that_overflows_a_tiebreak_stops_at_the_limit(api, work):
    api.create_board("b", periods=["all_time", "monthly"], tiebreaks=STARS)
    for number, stars in enumerate([LARGEST, -9, 5]):
        api.submit("mary", 1, "b", event_id=number, occurred_at=IN_MAY, tiebreaks={"stars": stars}).expect(
            201
        )
    work()
    correct(api, "revoke", 1, "b").expect(200)
    publish(api, work, board="b")
    assert row_values(api) == (2, {"stars": LARGEST})
    assert row_values(api, window=MAY) == (3, {"stars": LARGEST - 4})  # the next version is held

    api.submit("mary", 1, "b", tiebreaks={"stars": -6}).expect(201)
    work()
    assert row_values(api) == (3, {"stars": LARGEST - 1})


@pytest.mark.parametrize("known_to", ["Redis", "the ledger"])
def test_tiebreaks_tell_a_retry_from_a_conflict(api, lose_redis, known_to):
    api.create_board("b", tiebreaks=STARS_AND_TIME)
    api.submit("mary", 1, "b", event_id="e", tiebreaks={"time": "1.5"}).expect(201)
    if known_to == "the ledger":
        lose_redis()

    same = {"stars": 0, "time": Decimal("1.50")}
    retry = api.submit("mary", 1, "b", event_id="e", tiebreaks=same).expect(200)
    assert (retry["rank"], retry["previous_rank"], retry["previous_score"]) == (1, None, None)
    for other in (None, {"time": "1.51"}, {"time": "1.5", "stars": 1}, {"stars": 150}):
        assert_problem(
            api.submit("mary", 1, "b", event_id="e", tiebreaks=other), 409, "event_conflict", "tiebreaks"
        )
    assert row_values(api) == (1, same)


@pytest.mark.only_on("sqlite")
def test_a_queued_event_keeps_its_tiebreaks_and_metadata(api, work, heal, redis_server):
    api.create_board("b", decimals=1, tiebreaks=STARS, min_events=2, row_metadata=["car"])
    api.submit("mary", "0.1", "b", tiebreaks={"stars": 1}).expect(201)
    work()
    event = {"event_id": "e", "user_id": "mary", "points": "0.2", "tiebreaks": {"stars": -3}}
    redis_server.kill()
    queued = api.post("/v1/boards/b/scores", event | {"metadata": {"car": "red"}}, overtaken=5).expect(202)
    assert [queued[field] for field in ("previous_score", "previous_rank", "overtaken")] == [None, None, []]
    api.post("/v1/boards/b/scores", event).expect(200)
    api.post("/v1/boards/b/scores", event | {"tiebreaks": {"stars": 3}}).expect(409)

    redis_server.start()
    heal()
    assert row_values(api) == (Decimal("0.3"), {"stars": -2})
    assert api.standing("mary", "b")["metadata"] == {"car": "red"}
    api.post("/v1/boards/b/scores", event).expect(200)


def test_a_batch_judges_each_events_values(api):
    api.create_board("b", operator="best", decimals=1, tiebreaks=STARS)
    event = {"event_id": "e", "user_id": "mary", "points": Decimal("0.5"), "tiebreaks": {"stars": 1}}
    changes = [
        {"event_id": "too fine", "points": Decimal("0.55")},
        {},
        {"event_id": "no column", "tiebreaks": None},
        {"tiebreaks": {"stars": "1.0"}},
        {"tiebreaks": {"stars": 2}},
        {"event_id": "better", "tiebreaks": {"stars": 3}},
    ]
    results = api.submit_batch([event | change for change in changes], "b")["results"]
    assert column(results, "event_id") == ["too fine", "e", "no column", "e", "e", "better"]
    outcomes = [result.get("code", result["status"]) for result in results]
    assert outcomes == ["invalid", "accepted", "invalid", "duplicate", "event_conflict", "accepted"]
    assert row_values(api) == (Decimal("0.5"), {"stars": 3})


def test_overtaken_lists_named_rows_up_to_its_limit(api):
    score(api, {f"p{number:02}": 1 for number in range(60)}, name="Named")
    event = {"user_id": "p30", "points": 1}
    for most in (0, 51, "all"):
        assert_invalid(api.post("/v1/scores", event, overtaken=most), "overtaken")
    rows = api.post("/v1/scores", event, overtaken=50).expect(201)["overtaken"]
    assert column(rows, "user_id") == [f"p{number:02}" for number in range(51) if number != 30]
    assert {(row["rank"], row["name"]) for row in rows} == {(2, "Named")}


def test_the_reference_describes_the_fields(api):
    reference = api.get("/openapi.json").expect(200)
    schemas = reference["components"]["schemas"]
    new_board = reference["paths"]["/v1/boards"]["post"]["requestBody"]["content"]["application/json"]
    board = new_board["schema"]["$ref"].rpartition("/")[2]
    for name, fields in {
        board: {"decimals", "format", "tiebreaks", "min_events", "row_metadata"},
        "Submission": {"tiebreaks"},
        "SubmitReply": {"previous_score", "previous_rank", "overtaken"},
        "Row": {"tiebreaks", "occurred_at", "metadata"},
        "Problem": {"events", "score"},
    }.items():
        assert all(schemas[name]["properties"][field]["description"] for field in fields)
    assert "earliest" in str(schemas[board]["properties"]["operator"])
    assert schemas["Row"]["properties"]["score"]["type"] == "number"
    assert "overtaken" in column(reference["paths"]["/v1/boards/{slug}/scores"]["post"]["parameters"], "name")
