import pytest

from scores import tasks
from scores.models import AnnouncedLeaders, LeaderCheck, NamedLeader
from tests.support.contents import tables_holding
from tests.support.history import ban, column, correct, score


@pytest.fixture
def news(api, work, time_machine):
    """`news()` does the work, and gives each new change's window and leaders."""
    time_machine.move_to("2024-05-14T00:00:00Z")
    told = []

    def news():
        work()
        feed = api.get("/v1/changes", limit=1000).expect(200)["items"]
        found, last = [each["data"] for each in feed if each["type"] == "leaders.changed"], {}
        for data in found:
            assert data["previous"] == last.get(data["window"], [])
            last[data["window"]] = data["leaders"]
        fresh, told[:] = found[len(told) :], found
        return [(data["window"], *(tuple(row.values()) for row in data["leaders"])) for data in fresh]

    return news


def test_every_cause_of_a_new_leader_is_announced(api, news, work, redis_server):
    api.create_board("b", decimals=1, partitions=2, periods=["all_time", "daily"])
    score(api, {"ann-secret": "9.5", "bo": 5, "cy": 1}, "b")
    assert news() == []
    api.patch("/v1/boards/b", {"announce_leaders": 2}).expect(200)
    assert news() == [("all", (1, "ann-secret", 9.5), (2, "bo", 5))]
    score(api, {"ann-secret": "0.5", "cy": 1}, "b")
    assert news() == []
    api.submit("bo", 5, "b", event_id="tie").expect(201)
    assert news() == [("all", (1, "ann-secret", 10), (1, "bo", 10))]
    correct(api, "revoke", "tie", "b").expect(200)
    assert news() == [("all", (1, "ann-secret", 10), (2, "bo", 5))]
    ban(api, "bo")
    assert news() == [("all", (1, "ann-secret", 10), (2, "cy", 2))]
    api.post("/v1/players/cy/merge", {"into": "account"}).expect(200)
    assert news() == [("all", (1, "ann-secret", 10), (2, "account", 2))]
    lowest_wins = {"settings": {"order": "asc", "operator": "sum"}, "reason": "golf"}
    api.post("/v1/boards/b/replay", lowest_wins).expect(202)
    assert news() + news() == [("all", (1, "account", 2), (2, "ann-secret", 10))]

    api.delete("/v1/players/ann-secret").expect(200, 204)
    redis_server.client.flushall()
    assert news() + news() == []
    assert ("ann-secret" in api.get("/v1/changes").text, tables_holding("ann-secret")) == (False, [])
    assert not LeaderCheck.objects.exists()
    api.delete("/v1/boards/b", confirm="b").expect(204)
    work()
    assert not AnnouncedLeaders.objects.exists()


def test_an_export_has_the_players_own_rows_of_each_announcement(api, news, time_machine):
    def exported(user_id):
        changes = api.get(f"/v1/player-data/{user_id}").expect(200)["changes"]
        found = [each["data"] for each in changes if each["type"] == "leaders.changed"]
        return [[column(data[name], "user_id") for name in ("leaders", "previous")] for data in found]

    api.create_board("b", announce_leaders=1, periods=["all_time"])
    for points, user_id in enumerate(["guest", "bo", "cy", "ann"], 1):
        score(api, {user_id: points, "last": 0}, "b")
        news()
    assert (exported("bo"), exported("last")) == ([[["bo"], []], [[], ["bo"]]], [])
    api.post("/v1/players/guest/merge", {"into": "ann"}).expect(200)
    assert exported("ann") == [[["guest"], []], [[], ["guest"]], [["ann"], []]]

    time_machine.move_to("2024-09-01T00:00:00Z")
    news()
    assert (exported("ann"), NamedLeader.objects.count()) == ([], 0)


def test_a_leader_who_is_still_in_a_journal(api, news):
    api.create_board("b", announce_leaders=1)
    api.submit("ann", 1, "b").expect(201)
    tasks.announce_leaders.run()
    assert api.get("/v1/changes").json["items"][0]["data"]["leaders"][0]["user_id"] == "ann"


def test_around_the_turn_of_a_window(api, news, time_machine):
    api.create_board("b", periods=["daily"], announce_leaders=1)
    time_machine.move_to("2024-05-14T23:58:00Z")
    api.submit("ann", 1, "b").expect(201)
    api.submit("early", 1, "b", occurred_at="2024-05-15T00:00:30Z").expect(201)
    assert news() == [("2024-05-14", (1, "ann", 1))]
    time_machine.move_to("2024-05-15T00:00:01Z")
    assert news() == [("2024-05-15", (1, "early", 1))]
    api.submit("straggler", 2, "b", occurred_at="2024-05-14T23:59:59Z").expect(201)
    assert news() == [("2024-05-14", (1, "straggler", 2))]

    time_machine.move_to("2024-05-16T12:00:00Z")
    api.submit("too-late", 9, "b", occurred_at="2024-05-15T12:00:00Z").expect(201)
    api.submit("ann", 1, "b").expect(201)
    assert news() == [("2024-05-16", (1, "ann", 1))]
    assert AnnouncedLeaders.objects.count() == 2
