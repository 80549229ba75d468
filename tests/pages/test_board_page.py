import html
import re
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from scores.queries.boards import catalog
from scores.queries.ranks import row_search
from tests.support.faults import PAST, PAST_WINDOW
from tests.support.history import ban
from tests.support.queries import sql_cursors

on_sqlite = pytest.mark.only_on("sqlite")


@pytest.fixture
def visit(api):
    return lambda slug="cup", **query: api.with_key(None).get(f"/boards/{slug}", **query)


def texts(reply, pattern):
    return [html.unescape(text) for text in re.findall(pattern, reply.text)]


def names(reply):
    return texts(reply, r'class="name"[^>]*>(.*?)</bdi>')


def scores(reply):
    return texts(reply, r'<td class="score">(.*?)</td>')


def state(reply):
    return texts(reply, r'"badge">(.*?)<')[0], texts(reply, r"<strong>(.*?)<")[0]


def link(reply, label):
    return texts(reply, rf'href="([^"]*)"[^>]*aria-label="{label}"')


@on_sqlite
def test_only_a_public_board_has_a_page(api, visit):
    api.create_board("cup", name="Secret Cup")
    missing = visit("nothing")
    for reply in (missing, visit(), api.get("/boards/cup"), visit("cup/"), visit("%00%FF")):
        assert (reply.status, reply.text) == (404, missing.text)
    api.patch("/v1/boards/cup", {"public": True}).expect(200)
    assert "Secret Cup" in visit(exact="false").text
    api.patch("/v1/boards/cup", {"public": False}).expect(200)
    assert visit(exact="false").status == 404


@on_sqlite
def test_it_needs_no_session_and_no_sql_and_may_be_framed(api, work, visit):
    api.create_board("cup", public=True, teams=True, segments=["country:*"], periods=["all_time"])
    api.submit("mary", 5, "cup", name="Mary", team="red", segment="country:FR").expect(201)
    work()
    cookie = {"Cookie": f"sessionid={'a' * 32}"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(catalog, "FRESH_SECONDS", 0)
        with sql_cursors() as opened:
            page = visit(headers=cookie, utm_source="stream", window="", segment="", limit="")
    assert (page.status, names(page), opened) == (200, ["Mary", "red"], [])
    for reply in (page, visit("nothing"), visit(limit=0), visit(theme="overlay")):
        assert not {"Set-Cookie", "X-Frame-Options"} & set(reply.headers.keys())
        assert "Cookie" not in reply.headers.get("Vary", "")
        assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    known = {"If-None-Match": page.headers["ETag"]}
    assert visit(headers=known).status == 304
    api.submit("mary", 1, "cup").expect(201)
    assert scores(visit(headers=known)) == ["6", "5"]


@on_sqlite
def test_rows_are_exact_and_stay_text(api, visit):
    board = {
        "decimals": 3,
        "tiebreaks": [{"name": "best_lap", "format": "duration"}],
        "row_metadata": ["car"],
    }
    api.create_board("cup", name="<i>Cup", public=True, **board)
    markup = '"><i>{{ 7 }}'
    details = {"tiebreaks": {"best_lap": 83}, "metadata": {"car": markup, "address": "private"}}
    api.submit(markup, "9007199254740.991", "cup", name=markup, **details).expect(201)
    api.submit("unnamed", "0.1", "cup").expect(201)
    page = visit()
    assert (names(page), scores(page)) == ([markup, "unnamed"], ["9,007,199,254,740.991", "0.100"])
    assert "Best lap <b>1:23</b>" in page.text
    assert not re.search("<i>|private", page.text + visit(segment=markup).text)
    assert names(visit(limit=1)) == [markup]
    assert 'href="?limit=4#player-1"' in visit(limit=1).text


@on_sqlite
def test_a_wrong_link_is_explained(api, visit):
    api.create_board("cup", public=True, segments=["eu"])
    for query, status, cause in [
        ({"limit": "many"}, 400, "limit: must be an integer"),
        ({"limit": 1001}, 400, "limit: must lie between"),
        ({"theme": "pink"}, 400, "theme: must be"),
        ({"view": "teams", "segment": "eu"}, 400, "cannot be combined"),
        ({"window": "2026-13"}, 404, "no such window"),
        ({"segment": "us"}, 404, "no such segment"),
        ({"team": "red"}, 404, "no such team"),
    ]:
        reply = visit(**query)
        assert (reply.status, cause in reply.text) == (status, True), query


@on_sqlite
def test_a_season_from_before_its_start_to_its_final_results(api, work, visit):
    start = datetime.now(UTC).replace(microsecond=0) - timedelta(days=10)
    dates = {"starts_at": start.isoformat(), "ends_at": (start + timedelta(days=5)).isoformat()}
    api.create_board("cup", public=True, periods=["all_time"], grace_seconds=60, **dates)
    api.submit("mary", 5, "cup", occurred_at=dates["starts_at"]).expect(201)
    for since_start, expected in [
        (timedelta(hours=-25), ("Not started", "Starts in 1 day 1 hour")),
        (timedelta(days=4, hours=22, minutes=30), ("Live", "Ends in 1 hour 30 minutes")),
        (timedelta(days=5, seconds=-1), ("Live", "Ends in less than a minute")),
        (timedelta(days=5), ("Ended", "Late scores may still arrive")),
        (timedelta(days=6), ("Ended", "Results are not final yet")),
    ]:
        with time_machine.travel(start + since_start, tick=False):
            assert state(visit()) == expected
    work()
    assert (state(visit()), names(visit())) == (("Final", "Results are in"), ["mary"])


@on_sqlite
def test_windows_link_to_their_neighbours_within_the_season(api, visit):
    calendar = {"periods": ["weekly", "daily"], "timezone": "Asia/Tokyo", "week_starts": "friday"}
    api.create_board("cup", public=True, starts_at="2026-05-02T00:00:00Z", **calendar)
    with time_machine.travel(datetime(2026, 5, 16, tzinfo=UTC)):
        current, previous, first = (visit(window=each) for each in ("current", "previous", "2026-W18"))
        yesterday = visit(window="2026-05-15", theme="dark")
    assert "15 May \N{EN DASH} 21 May 2026" in current.text
    assert "No scores yet" in current.text
    assert (link(current, "Earlier"), link(current, "Later")) == (["?window=2026-W19"], [])
    assert link(previous, "Later") == ["?"]
    assert (link(first, "Earlier"), link(first, "Later")) == ([], ["?window=2026-W19"])
    assert link(yesterday, "Later") == ["?window=daily&theme=dark"]


def test_segments_and_teams_live_and_final(api, work, visit):
    api.create_board("cup", public=True, teams=True, segments=["pc", "city:*", "country:*"])
    events = [{"user_id": f"p{n}", "points": n, "segment": f"city:c{n:02}"} for n in range(40)]
    for n, country in enumerate(["F", "FR", "Fiji", "EZ", "G"]):
        events[n] |= {"segment": f"country:{country}", "team": "r&d" if n < 2 else "blue"}
    api.submit_batch(events + [event | {"occurred_at": PAST} for event in events], "cup")
    work()

    for window in ("current", PAST_WINDOW):

        def offered(window=window, **query):
            return texts(visit(window=window, **query), r'<li><a href="[^"]*segment=([^"&]*)')

        assert offered() == ["pc", *(f"city:c{n:02}" for n in range(5, 35))]
        assert offered(find="C39") == ["pc", "city:c39"]
        assert offered(find="f", family="country") == ["pc", "country:F", "country:FR", "country:Fiji"]
        assert offered(find="\ue000") == ["pc"]
        assert names(visit(window=window, segment="country:FR")) == ["p1"]
        teams = visit(window=window, view="teams")
        assert (names(teams), scores(teams)) == (["blue", "r&d"], ["9", "1"])
        assert "team=r%26d" in teams.text
        assert names(visit(window=window, team="r&d", theme="overlay")) == ["p1", "p0"]
    assert state(visit(window=PAST_WINDOW))[0] == "Final"


@on_sqlite
def test_it_shares_the_public_rate_limit_with_the_api(api, visit, settings):
    settings.LEADERBOARD_PUBLIC_READS_PER_MINUTE = 2
    api.create_board("cup", public=True)
    assert visit().status == api.with_key(None).get("/v1/boards/cup/scores").status == 200
    refused = visit()
    assert refused.status == 429
    assert 1 <= int(refused.headers["Retry-After"]) <= 60


@pytest.mark.only_on("mariadb")
def test_outages(api, work, visit, mariadb, redis_server):
    api.create_board("cup", public=True)
    api.submit("mary", 5, "cup", name="Mary").expect(201)
    work()
    mariadb.freeze()
    catalog.forget()
    assert names(visit()) == ["Mary"]
    redis_server.freeze()
    down = visit()
    assert (down.status, down.headers["Retry-After"], down.headers["Cache-Control"]) == (503, "3", "no-store")
    assert "Scores are unavailable" in down.text
    assert "Live" not in down.text


def matches(reply):
    return texts(reply, r'<li><a href="[^"]*(?:player|team)=([^"&]*)')


def chosen(reply):
    return texts(reply, r'<tr [^>]*data-key="([^"]*)"[^>]*aria-current')


def test_finding_a_player_or_a_team_reveals_only_the_ranking(api, work, visit, monkeypatch):
    monkeypatch.setattr(row_search, "LEADING_ROWS", 2)
    monkeypatch.setattr(row_search, "SUGGESTIONS", 3)
    api.create_board("cup", public=True, teams=True)
    named = ["The Great Zoo", "Ann", "Zoë <b>", "Zora", "Rude Zo", *(f"Other {n}" for n in range(9))]
    events = [
        {"user_id": f"p{n}", "points": 50 - n, "name": name, "team": f"Clan{n}"}
        for n, name in enumerate(named)
    ]
    api.submit_batch(events + [event | {"occurred_at": PAST} for event in events], "cup")
    api.submit_batch([{"user_id": f"secret{n}", "points": 1, "name": f"Zo {n}"} for n in range(5)])
    api.submit("guest-77", 0, "cup").expect(201)
    work()
    api.post("/v1/players/guest-77/merge", {"into": "p7"}).expect(200)
    ban(api, "p4")

    for window in ("current", PAST_WINDOW):

        def found(text, window=window, **query):
            return matches(visit(window=window, q=text, **query))

        assert found("ZO") == ["p0", "p2", "p3"]
        assert (found(" zoe "), found("p1")[:2], found("guest-77")) == (["p2"], ["p1", "p10"], ["p7"])
        assert found("rude") == found("secret0") == found("guest") == found("%") == []
        assert found("clan13", view="teams") == ["Clan13"]
        assert "<b>" not in visit(window=window, q="zoë <b>").text.replace("Players <b>", "")
        own = visit(window=window, player="guest-77", limit=3, theme="overlay")
        assert (names(own), chosen(own)) == (["Other 1", "Other 2", "Other 3"], ["p7"])
        team = visit(window=window, view="teams", team="Clan1", limit=3)
        assert (names(team), chosen(team)) == (["Clan0", "Clan1", "Clan2"], ["Clan1"])
    assert "<strong>#3</strong> of 13 players" in visit(player="p2").text
    assert "Top 24%" in visit(player="p2").text
    elsewhere, unknown = (visit(player=each).text.replace(each, "") for each in ("secret0", "nobody0"))
    assert (elsewhere, "no rank here" in unknown) == (unknown, True)


def test_namesakes_elsewhere_hide_nobody_from_a_search(api, work, visit, monkeypatch):
    monkeypatch.setattr(row_search, "LEADING_ROWS", 1)
    api.create_board("cup", public=True, segments=["eu"])
    for start in range(0, 2_100, 700):
        api.submit_batch(
            [{"user_id": f"a{n}", "points": 1, "name": "Alex"} for n in range(start, start + 700)]
        )
    api.submit("leader", 2, "cup", segment="eu").expect(201)
    api.submit("mine", 1, "cup", segment="eu", name="Alexa").expect(201)
    work()
    assert matches(visit(q="alex")) == matches(visit(q="alex", segment="eu")) == ["mine"]


def test_arrows_and_a_league_group(api, work, visit, time_machine):
    league = {"size": 4, "tiers": ["bronze", "silver"], "promote": 1, "relegate": 1}
    api.create_board("cup", public=True, teams=True, league=league)

    def moves(**query):
        return texts(visit(**query), r'role="img" title="([^"]*?)(?: since| as)? last time')

    time_machine.move_to("2024-04-10T00:00:00Z")
    for user_id, points in {"a": 3, "b": 2, "c": 1}.items():
        api.submit(user_id, points, "cup", team=user_id).expect(201)
    group = visit(view="group", player="b")
    assert texts(group, r'<tr [^>]*class="(promote|stay)"') == ["promote", "stay", "stay"]
    assert ("Bronze · Group 1" in group.text, chosen(group), moves()) == (True, ["b"], [])
    assert "no group here" in visit(view="group", player="nobody").text
    assert visit(view="group").status == 400

    time_machine.move_to("2024-05-10T00:00:00Z")
    for user_id, points in {"c": 9, "b": 8, "a": 7, "d": 1}.items():
        api.submit(user_id, points, "cup", team=user_id).expect(201)
    assert "Groups will be drawn" in visit(view="group", player="a").text
    for _ in ("while April is live", "once it is published"):
        assert moves(theme="overlay") == moves(view="teams") == ["Up 2", "Same rank", "Down 2", "Not ranked"]
        work()
    assert "Silver" in visit(view="group", player="a").text


@on_sqlite
def test_a_token_opens_the_page_of_a_private_board(api, make_key, visit, time_machine):
    api.create_board("cup", name="Secret Cup")
    good, for_main = (
        maker.post("/v1/player-tokens", {"user_id": "é"}).expect(201)["token"]
        for maker in (api, api.with_key(make_key("read", ["main"])))
    )
    page = api.with_key(good).get("/boards/cup", exact="false")
    assert ("Secret Cup" in page.text, good in page.text) == (True, False)
    assert (page.headers["Cache-Control"], page.headers["Leaderboard-Player"]) == (
        "private, no-store",
        "%C3%A9",
    )
    for refused in (visit(exact="false"), visit(token=good), api.with_key(for_main).get("/boards/cup")):
        assert (refused.status, refused.text) == (404, visit("nothing").text)
    time_machine.move_to(datetime.now(UTC) + timedelta(hours=1))
    expired = api.with_key(good).get("/boards/cup", exact="false")
    assert (expired.status, "Secret Cup" in expired.text) == (401, False)
