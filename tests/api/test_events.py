from scores.models import Event
from tests.support.history import IN_MAY, MAY, column, score, walk
from tests.support.problems import assert_problem


def test_an_event_is_found_at_once_as_it_was_sent(api, time_machine):
    time_machine.move_to("2024-05-20T00:00:00Z", tick=False)
    api.create_board("b", segments=["eu"])
    sent = {
        "event_id": "match:1",
        "user_id": "mary",
        "points": -3,
        "occurred_at": "2024-05-14T15:05:00.000001+02:00",
        "name": "Mary",
        "segment": "eu",
        "proof_ref": "replay/1",
        "metadata": {"map": "Ω\0", "seed": 2**70, "ratio": 0.1, "laps": [], "weather": {}, "bot": None},
        "verified": True,
    }
    position = api.post("/v1/boards/b/scores", sent).expect(201)["position"]
    expected = sent | {
        "occurred_at": "2024-05-14T13:05:00.000001Z",
        "received_at": "2024-05-20T00:00:00Z",
        "position": position,
        "windows": [MAY],
        "state": "counted",
    }
    assert api.get("/v1/boards/b/events/match:1").expect(200) == expected
    assert api.get("/v1/boards/b/events").json == {"items": [expected], "next_cursor": None}
    assert_problem(api.get("/v1/events/match:1"), 404, "event_not_found", "event_id")


def test_the_ledger_is_listed_by_arrival_newest_first(api, work):
    api.submit("mary", 1).expect(201)
    api.submit("john", 2).expect(201)
    api.submit("mary", 3, occurred_at=IN_MAY).expect(201)
    api.submit("mary", 4, verified=False).expect(201)
    work()
    assert [column(page, "points") for page in walk(api, "/v1/events", limit=2)] == [[4, 3], [2, 1]]
    of_mary = walk(api, "/v1/events", limit=2, user_id="mary")
    assert [column(page, "points") for page in of_mary] == [[4, 3], [1]]
    assert walk(api, "/v1/events", user_id="Mary") == [[]]


def test_a_list_has_a_hundred_items_unless_asked(api, work):
    score(api, dict.fromkeys(range(101), 1))
    work()
    assert [len(page) for page in walk(api, "/v1/events")] == [100, 1]


def test_events_of_equal_position_are_each_listed_once(api, work):
    score(api, dict.fromkeys("abcde", 1))
    work()
    Event.objects.update(position=7)  # as partitions on different hosts can give
    listed = [event["user_id"] for page in walk(api, "/v1/events", limit=2) for event in page]
    assert sorted(listed) == list("abcde")
