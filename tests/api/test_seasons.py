from tests.support.history import column, window
from tests.support.problems import assert_invalid, assert_problem

START, END = "2024-05-10T18:00:00Z", "2024-05-12T22:00:00Z"


def bounds(api, name=None):
    page = api.get("/v1/boards/cup/scores", window=name).expect(200)
    return page["window"], page["window_start"], page["window_end"]


def test_a_season_takes_events_from_its_start_until_just_before_its_end(api):
    api.create_board("cup", starts_at=START, ends_at=END)
    for inside in (START, "2024-05-12T21:59:59.999999Z"):
        api.submit("mary", 1, "cup", occurred_at=inside).expect(201)
    for outside in ("2024-05-10T17:59:59.999999Z", END, None):
        reply = api.submit("mary", 1, "cup", occurred_at=outside)
        assert_problem(reply, 422, "outside_board_dates", "occurred_at")
    assert api.top("cup") == [(1, "mary", 2)]


def test_windows_are_clipped_and_the_nearest_is_current(api, time_machine):
    api.create_board("cup", periods=["daily", "all_time"], starts_at=START, ends_at=END)
    assert bounds(api) == ("2024-05-12", "2024-05-12T00:00:00Z", END)
    assert bounds(api, "previous") == ("2024-05-11", "2024-05-11T00:00:00Z", "2024-05-12T00:00:00Z")
    assert bounds(api, "all") == ("all", START, END)
    time_machine.move_to("2024-01-01T00:00:00Z")
    assert bounds(api) == ("2024-05-10", START, "2024-05-11T00:00:00Z")
    for outside in ("previous", "2024-05-09", "2024-05-13"):
        assert_problem(api.get("/v1/boards/cup/scores", window=outside), 404, "window_not_found")


def test_all_time_has_no_bounds_without_a_season(api):
    api.create_board("cup", periods=["all_time"])
    assert bounds(api) == ("all", None, None)
    assert_problem(api.get("/v1/boards/cup/scores", window="previous"), 404, "window_not_found")


def test_every_window_closes_with_the_season_however_its_end_was_moved(api, work, time_machine):
    time_machine.move_to(START)
    api.create_board("cup", periods=["all_time", "yearly"], ends_at="2024-05-11T00:00:00Z", grace_seconds=0)
    api.submit("mary", 1, "cup", event_id="e").expect(201)
    work()
    assert_invalid(api.patch("/v1/boards/cup", {"ends_at": "2024-05-10T00:00:00Z"}), "ends_at")
    api.patch("/v1/boards/cup", {"ends_at": END}).expect(200)
    time_machine.move_to("2024-05-12T21:59:00Z")
    work()
    assert window(api, "all", "cup")["status"] == "open"

    time_machine.move_to("2024-05-12T22:00:05Z")
    work()
    assert column(api.get("/v1/boards/cup/windows").json["items"], "status") == ["final", "final"]
    for ends_at in ("2030-01-01T00:00:00Z", None):
        assert_invalid(api.patch("/v1/boards/cup", {"ends_at": ends_at}), "ends_at")
    api.patch("/v1/boards/cup", {"ends_at": END, "name": "Over"}).expect(200)
    assert api.submit("mary", 1, "cup", event_id="e").expect(200)["window"] == "all"


def test_days_follow_the_time_zone_through_daylight_saving(api, work):
    api.create_board("cup", periods=["daily", "hourly"], timezone="America/New_York")
    for points, time in [
        (1, "2024-03-10T04:59:59Z"),
        (2, "2024-03-10T05:00:00Z"),
        (4, "2024-03-11T04:00:00Z"),
    ]:
        api.submit("mary", points, "cup", occurred_at=time).expect(201)
    assert bounds(api, "2024-03-10") == ("2024-03-10", "2024-03-10T05:00:00Z", "2024-03-11T04:00:00Z")
    windows = ["2024-03-09", "2024-03-10", "2024-03-11", "2024-03-10T05Z"]
    for _ in ("live", "final"):
        assert [api.standing("mary", "cup", window=name)["score"] for name in windows] == [1, 2, 4, 2]
        work()
