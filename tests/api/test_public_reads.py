from datetime import UTC, datetime, timedelta

import pytest

from leaderboard_site import wsgi
from leaderboard_site.proxies import trust_proxies
from tests.support.history import ban
from tests.support.problems import assert_problem

ORIGIN = {"Origin": "https://game.example"}


@pytest.fixture
def visitor(api):
    api.patch("/v1/boards/main", {"public": True}).expect(200)
    return api.with_key(None)


def statuses(visitor, forwarded_for):
    return [visitor.get("/v1/scores", headers={"X-Forwarded-For": hops}).status for hops in forwarded_for]


def test_any_origin_may_read_replies_and_errors(visitor):
    for path, status in [("/v1/scores", 200), ("/v1/scores/nobody", 404), ("/v1/scores?limit=0", 400)]:
        reply = visitor.get(path, headers=ORIGIN)
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (status, "*")
        assert "Access-Control-Allow-Credentials" not in reply.headers


def test_a_browser_may_post_a_lookup_but_not_a_score(visitor):
    def preflight(path):
        return visitor.request("OPTIONS", path, headers=ORIGIN | {"Access-Control-Request-Method": "POST"})

    headers = preflight("/v1/lookup").headers
    assert (headers["Access-Control-Allow-Origin"], headers["Access-Control-Allow-Methods"]) == ("*", "POST")
    assert "Content-Type" in headers["Access-Control-Allow-Headers"]
    assert preflight("/v1/scores").headers["Access-Control-Allow-Methods"] == "GET"
    assert "Access-Control-Allow-Origin" not in preflight("/v1/events").headers


def test_a_private_board_is_neither_shared_nor_cached(api):
    reply = api.get("/v1/scores", headers=ORIGIN)
    assert "Access-Control-Allow-Origin" not in reply.headers
    assert reply.headers["Cache-Control"] == "no-store"


def test_only_a_key_is_shown_who_a_banned_player_was(api, work, visitor, make_key):
    api.create_board("other")
    last_month = (datetime.now(UTC).replace(day=1) - timedelta(days=9)).isoformat()
    for user_id in ("guest", "kai"):
        api.submit(user_id, 1, name="Rude", occurred_at=last_month).expect(201)
    api.put("/v1/players/guest", {"avatar": "https://example.com/rude.png"}).expect(200)
    api.put("/v1/players/kai", {"name": "Kai"}).expect(200)
    work()
    api.post("/v1/players/guest/merge", {"into": "cheat"}).expect(200)
    ban(api, "cheat")
    client = api.with_key(api.post("/v1/player-tokens", {"user_id": "cheat"}).expect(201)["token"])

    def shown(caller):
        replies = [
            caller.get("/v1/scores", window="previous"),
            caller.get("/v1/scores", window="previous", exact="false"),
            caller.get("/v1/scores/cheat", window="previous", around=1),
            caller.post("/v1/lookup", {"user_ids": ["guest", "kai"]}, window="previous"),
        ]
        assert all("Kai" in reply.text for reply in replies)
        return {"rude" in reply.text.lower() for reply in replies}

    assert shown(api) == {True}
    assert api.get("/v1/scores", window="previous").headers["Cache-Control"] == "private, max-age=2"
    assert shown(visitor) == shown(client) == shown(api.with_key(make_key("read", ["other"]))) == {False}
    assert client.get("/v1/ranks/cheat", window="previous").expect(200)["items"][0]["name"] is None
    page = visitor.get("/boards/main", window="previous").text
    assert ("Kai" in page, "rude" in page.lower()) == (True, False)
    ban(api, "cheat", False)
    assert "Rude" in visitor.get("/v1/scores", window="previous").text


def test_an_etag_holds_until_the_reply_changes(api, visitor):
    first = visitor.get("/v1/scores")
    known = {"If-None-Match": first.headers["ETag"]}
    assert first.headers["Cache-Control"] == "public, max-age=2"
    unchanged = visitor.get("/v1/scores", headers=known)
    assert (unchanged.status, unchanged.body, unchanged.headers["ETag"]) == (304, b"", first.headers["ETag"])
    assert unchanged.headers["Access-Control-Allow-Origin"] == "*"
    api.submit("mary", 1).expect(201)
    assert visitor.get("/v1/scores", headers=known).expect(200)["total"] == 1


def test_a_board_can_be_made_private_again(api, visitor):
    api.patch("/v1/boards/main", {"public": False}).expect(200)
    assert_problem(visitor.get("/v1/scores"), 401, "unauthenticated")


@pytest.mark.only_on("sqlite")
def test_reads_without_a_key_stop_at_six_hundred_a_minute(api, visitor, redis_server):
    assert {visitor.get("/v1/scores").status for _ in range(600)} == {200}
    refused = visitor.post("/v1/lookup", {"user_ids": []})
    assert_problem(refused, 429, "rate_limited")
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    assert refused.headers["Access-Control-Allow-Origin"] == "*"
    api.get("/v1/scores").expect(200)

    (counter,) = redis_server.client.keys("*reads:*")
    assert 0 < redis_server.client.ttl(counter) <= 60
    redis_server.client.expire(counter, 0)
    visitor.get("/v1/scores").expect(200)


def test_forwarded_addresses_are_ignored_by_default(visitor, settings):
    settings.LEADERBOARD_PUBLIC_READS_PER_MINUTE = 1
    assert statuses(visitor, ["192.0.2.1", "192.0.2.2"]) == [200, 429]


def test_behind_a_trusted_proxy_each_caller_has_a_limit_of_their_own(visitor, settings, monkeypatch):
    settings.LEADERBOARD_PUBLIC_READS_PER_MINUTE, settings.TRUSTED_PROXIES = 1, ["127.0.0.1"]
    monkeypatch.setattr(wsgi, "application", trust_proxies(wsgi.application))
    assert statuses(visitor, ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1"]) == [200, 200, 429]
    assert statuses(visitor, ["2001:db8::1", "2001:db8:0:1::1", "2001:db8::2"]) == [200, 200, 429]
