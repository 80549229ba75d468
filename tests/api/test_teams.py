import pytest
from django.core.management import CommandError

from tests.support.contents import keys_holding, live_key, redis_commands
from tests.support.history import IN_MAY, MAY, ban, correct, manage, publish, score, walk
from tests.support.model import LARGEST_SCORE
from tests.support.problems import assert_invalid, assert_problem


def teams(api, **query):
    page = api.get("/v1/boards/clans/teams", **query).expect(200)
    return [tuple(row.values()) for row in page["items"]]


@pytest.fixture
def clans(api):
    api.create_board("clans", teams=True, segments=["country:*", "pc"], periods=["all_time", "monthly"])


def test_a_banned_member_does_not_lift_the_team(api, work, clans):
    for user_id, team, points in (("A", "red", 9), ("B", "red", 1), ("C", "blue", 5)):
        api.submit(user_id, points, "clans", team=team, occurred_at=IN_MAY).expect(201)
    work()

    ban(api, "A")
    publish(api, work, board="clans")

    assert teams(api) == teams(api, window=MAY) == [(1, "blue", 5, 1), (2, "red", 1, 1)]
    assert teams(api, window=MAY, version=1) == [(1, "red", 10, 2), (2, "blue", 5, 1)]


def test_one_event_counts_in_each_segment_and_is_revoked_in_all(api, clans):
    sent = {"event_id": "lap", "segment": ["pc", "country:FR"], "team": "red"}
    api.submit("cheat", 9, "clans", **sent).expect(201)
    assert api.submit("cheat", 9, "clans", **sent | {"segment": ["country:FR", "pc", "pc"]}).status == 200
    assert_problem(api.submit("cheat", 9, "clans", **sent | {"team": "blue"}), 409, "event_conflict", "team")
    assert api.top("clans") == api.top("clans", segment="country:FR") == [(1, "cheat", 9)]

    event = correct(api, "revoke", "lap", "clans").expect(200)

    assert {field: event[field] for field in sent} == sent
    assert api.top("clans", segment="pc") == api.top("clans", team="red") == teams(api) == []
    assert api.top("clans", segment="country:never") == walk(api, "/v1/boards/clans/segments")[0] == []


def test_what_is_refused(api, clans):
    for segment in ("land:FR", "country", "country:", "country: FR", "~red", ["pc"] * 9, [1], "country:a\nb"):
        assert_invalid(api.submit("A", 1, "clans", segment=segment), "segment")
    assert_invalid(api.submit("A", 1, team="red"), "team")
    assert_invalid(api.get("/v1/boards/clans/scores", team="red", segment="pc"), "team")
    assert_problem(api.get("/v1/boards/clans/scores", segment="~red"), 404, "segment_not_found")
    assert_problem(api.get("/v1/boards/clans/segments", family="land"), 404, "segment_not_found")
    assert_problem(api.get("/v1/boards/clans/teams/red"), 404, "not_ranked")
    for route in ("teams", "teams/red", "scores?team=red", "league/A"):
        assert_problem(api.get(f"/v1/{route}"), 404, "not_found")
    for field, settings in (
        ("partitions", {"partitions": 2}),
        ("teams", {"order": "asc", "operator": "best"}),
    ):
        assert_invalid(api.post("/v1/boards", {"slug": "b", "teams": True, **settings}), field)


def test_a_teams_sum_stays_exact_past_the_range(api, work, clans):
    api.submit("A", LARGEST_SCORE - 1, "clans", team="red").expect(201)
    assert_problem(api.submit("B", 2, "clans", team="red"), 422, "score_out_of_range")
    api.submit("B", LARGEST_SCORE - 4, "clans", team="red", event_id="b", verified=False).expect(201)

    correct(api, "confirm", "b", "clans").expect(200)
    assert teams(api) == [(1, "red", LARGEST_SCORE, 2)]
    ban(api, "A")
    assert teams(api) == [(1, "red", LARGEST_SCORE - 4, 1)]


@pytest.mark.parametrize(
    ("key", "member"), [("scores:all/~", "red"), ("scores:all/~red", "p7"), ("scores:all/country:FR", "p7")]
)
def test_damage_is_found_and_mended(api, work, clans, redis_server, key, member):
    for thousand in range(4 if member == "red" else 1):  # more members than one script adds up
        score(api, {f"p{thousand * 800 + number}": 1 for number in range(800)}, "clans", team="red")
    api.submit("other", 1, "clans", segment="country:FR").expect(201)
    work()
    before = teams(api), api.top("clans", segment="country:FR")
    manage("verify_board", "clans")

    redis_server.client.zadd(live_key("clans", key), {member: -5})

    with pytest.raises(CommandError, match="Differences"):
        manage("verify_board", "clans")
    manage("rebuild_board", "clans")
    manage("verify_board", "clans")
    assert (teams(api), api.top("clans", segment="country:FR")) == before


def test_many_segments_cost_a_repair_nothing_and_are_all_freed(api, work, clans, redis_server):
    def cost_of_a_ban(countries):
        events = [
            {"user_id": f"p{each}", "points": 1, "segment": f"country:{each}", "occurred_at": IN_MAY}
            for each in countries
        ]
        api.submit_batch(events, "clans")
        work()
        return redis_commands(redis_server.client, lambda: ban(api, f"p{countries[0]}"))

    few, many = cost_of_a_ban(range(5)), cost_of_a_ban(range(5, 700))

    assert many <= few + 20
    assert keys_holding(redis_server.client, f"{MAY}/") == []
    listed = walk(api, "/v1/boards/clans/segments", family="country", limit=400)
    assert list(map(len, listed)) == [400, 298]
    api.submit_batch(
        [{"user_id": "p1", "points": 1, "segment": f"country:x{n}"} for n in range(400)], "clans"
    )
    api.delete("/v1/boards/clans", confirm="clans").expect(204)
    assert redis_server.client.keys("*country*") == []


def test_a_week_can_turn_on_friday_afternoon(api):
    api.create_board("b", periods=["weekly"], week_starts="friday", day_starts="17:00")

    replies = [api.submit("A", 1, "b", occurred_at=f"2026-05-15T{at}:00Z").json for at in ("16:59", "17:00")]

    assert [reply["window"] for reply in replies] == ["2026-W19", "2026-W20"]
    assert api.get("/v1/boards/b/windows/2026-W20").json["window_start"] == "2026-05-15T17:00:00Z"


def test_under_first_the_team_that_got_there_first_leads(api, work, redis_server):
    api.create_board("clans", teams=True, ties="first", tiebreaks=[{"name": "stars"}])

    def play(user_id, team, points, day, **fields):
        at = f"{MAY}-{day}T00:00:00Z"
        api.submit(user_id, points, "clans", team=team, occurred_at=at, **fields).expect(201)

    play("z1", "zebra", 10, 11)
    play("a1", "apple", 4, 10)
    play("a2", "apple", 6, 12)
    play("m1", "mango", 10, 12)
    first = [(1, "zebra", 10, 1), (2, "apple", 10, 2), (3, "mango", 10, 1)]
    assert teams(api, window=MAY) == first
    assert api.get("/v1/boards/clans/teams/mango", window=MAY).expect(200)["rank"] == 3
    pages = walk(api, "/v1/boards/clans/teams", window=MAY, limit=1)
    assert [page[0]["team"] for page in pages] == ["zebra", "apple", "mango"]
    play("z2", "zebra", 0, 13, tiebreaks={"stars": 1}, event_id="late")
    assert teams(api, window=MAY)[2] == (3, "zebra", 10, 2)
    correct(api, "revoke", "late", "clans").expect(200)
    assert teams(api, window=MAY) == first

    (times,) = redis_server.client.keys(f"*reached:{MAY}/~zebra")
    redis_server.client.zadd(times, {"z1": 5, "stranger": 2**52})
    with pytest.raises(CommandError):
        manage("verify_board", "clans")
    manage("rebuild_board", "clans")
    manage("verify_board", "clans")
    assert teams(api, window=MAY) == first
    work()
    assert teams(api, window=MAY, version=1) == first
