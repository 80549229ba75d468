from django.core.management import call_command

from players.models import Player
from scores.admin.overview import queries as overview
from scores.models import Board, Event, Seat, Window
from scores.rules.windows.times import HOUR
from stores import clock


def test_the_demo_has_named_players_and_published_months_and_loads_once(api):
    call_command("load_demo")
    events = Event.objects.count()
    call_command("load_demo")
    assert Event.objects.count() == events
    assert Player.objects.count() > 2000

    for slug in ("demo-ladder", "demo-laps", "demo-rating", "demo-league", "demo-title", "demo-recent"):
        page = api.get(f"/v1/boards/{slug}/scores").expect(200)
        assert (page["status"], len(page["items"])) == ("open", 10)
        assert all(row["name"] for row in page["items"])
    lap = api.get("/v1/boards/demo-laps/scores").expect(200)["items"][0]
    assert (60 < lap["score"] < 120, list(lap["metadata"])) == (True, ["car"])
    clubs = api.get("/v1/boards/demo-league/scores", limit=100).expect(200)["items"]
    assert (len(clubs), sum(club["tiebreaks"]["goal_difference"] for club in clubs)) == (20, 0)
    months = api.get("/v1/boards/demo-ladder/windows", period="monthly").expect(200)["items"]
    assert {(month["status"], month["version"]) for month in months[2:]} == {("final", 1)}
    assert api.top() == []

    assert api.get("/v1/boards/demo-clans/teams").expect(200)["total"] > 5
    assert len(api.get("/v1/boards/demo-ladder/segments", family="country").expect(200)["items"]) > 5
    assert Board.objects.get(slug="demo-ladder").rules.public
    hour = clock.now() // HOUR * HOUR
    assert sum(count > 0 for _, count in overview.activity(range(hour - 23 * HOUR, hour + 1, HOUR))) > 10

    now, _, *weeks = Window.objects.filter(board__slug="demo-weekly").order_by("-start")
    assert (now.version, {week.version for week in weeks}, len(weeks) > 2) == (0, {1}, True)
    tiers = [set(Seat.objects.filter(window=week).values_list("tier", flat=True)) for week in weeks]
    assert (tiers[-1], tiers[0]) == ({0}, {0, 1, 2})
    leader = api.get("/v1/boards/demo-weekly/scores", window=weeks[0].key).expect(200)["items"][0]
    group = api.get(f"/v1/boards/demo-weekly/league/{leader['user_id']}", window=weeks[0].key).expect(200)
    assert group["items"][0]["user_id"] == leader["user_id"]
