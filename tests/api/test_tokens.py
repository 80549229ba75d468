import logging
import re
import uuid
from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client

from scores.api.reference.schema import document
from scores.live import rate_limit
from tests.support.contents import keys_holding, tables_holding
from tests.support.history import column, manage, score
from tests.support.problems import assert_invalid, assert_problem
from tests.support.queries import sql_cursors

LEAGUE = {"size": 5, "tiers": ["only"]}
IN_PATH = {"slug": "main", "user_id": "mary", "team": "red", "window": "current"}
OF_A_PUBLIC_BOARD = re.compile(
    r"GET /v1(/boards/main)?/(scores(/mary)?|distribution|segments"
    r"|teams(/red)?|league/mary|windows(/current)?)"
    r"|POST /v1(/boards/main)?/lookup"
)


def every_route():
    for path, operations in document()["paths"].items():
        if path not in ("/healthz", "/readyz"):
            filled = re.sub(r"{(\w+)}", lambda name: IN_PATH.get(name[1], "1"), path)
            yield from (f"{method.upper()} {filled}" for method in operations)


def call(client, route):
    method, path = route.split()
    return client.request(method, path, None if method == "GET" else {"user_ids": ["mary"]})


def client_of(maker, user_id="mary", **fields):
    made = maker.post("/v1/player-tokens", {"user_id": user_id, **fields}).expect(201)
    return maker.with_key(made["token"])


def test_every_route_against_every_kind_of_token(api, make_key, work, time_machine, caplog, redis_server):
    caplog.set_level(logging.DEBUG)
    api.patch("/v1/boards/main", {"teams": True, "league": LEAGUE}).expect(200)
    api.create_board("other")
    score(api, {"mary": 3, "guest": 2, "gone": 1}, team="red")
    work()
    good, merged, erased = (client_of(api, user_id) for user_id in ("mary", "guest", "gone"))
    api.post("/v1/players/guest/merge", {"into": "mary"}).expect(200)
    api.delete("/v1/players/gone").expect(200, 204)
    elsewhere = client_of(api.with_key(make_key("admin", ["other"])))
    doomed = api.with_key(manage("create_api_key", "doomed", "--scope", "read").split()[-1])
    revoked, expired = client_of(doomed), client_of(api, ttl_seconds=1)
    for client in (revoked, expired):
        client.get("/v1/scores").expect(200)
    manage("revoke_api_key", "doomed")
    time_machine.move_to(datetime.now(UTC) + timedelta(seconds=1))
    contents, signature = good.key.split(".")
    altered = [f"{erased.key.split('.')[0]}.{signature}", f"{contents}.", good.key[1:], f"{good.key}é"]

    routes = list(every_route())
    reads = set(filter(OF_A_PUBLIC_BOARD.fullmatch, routes))
    assert (len(reads), "POST /v1/player-tokens" in routes) == (20, True)
    own = {"GET /v1/ranks/mary"}
    for client, allowed, refusal in [
        (good, reads | own, 403),
        (merged, reads | own, 403),
        (erased, reads, 403),
        (elsewhere, own, 403),
        *((each, (), 401) for each in (revoked, expired, *map(api.with_key, altered))),
    ]:
        for route in routes:
            reply = call(client, route)
            assert reply.status == (200 if route in allowed else refusal), (route, reply.text)
            assert reply.headers["Access-Control-Allow-Origin"] == "*"
            assert "no-store" in reply.headers["Cache-Control"]
            assert client.key not in reply.text

    assert column(merged.get("/v1/ranks/guest").expect(200)["items"], "score") == [5]
    assert erased.get("/v1/ranks/gone").expect(200)["items"] == []
    assert elsewhere.get("/v1/ranks/mary").expect(200)["items"] == []
    assert elsewhere.get("/v1/boards/missing/scores").text == elsewhere.get("/v1/scores").text
    assert_problem(good.get("/v1/boards/missing/scores"), 404, "board_not_found")
    for path, status in (("/v1/scores/", 404), ("/v1/lookup", 405)):  # refused before the token is read
        reply = good.get(path)
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (status, "*")
    assert signature not in caplog.text
    assert tables_holding(signature) == keys_holding(redis_server.client, signature) == []


@pytest.mark.only_on("sqlite")
def test_making_and_using_one(api, make_key, time_machine):
    time_machine.move_to("2024-05-14T00:00:00Z", tick=False)
    reader = api.with_key(make_key("read"))
    for ttl, end in [(None, "2024-05-14T01:00:00Z"), (86_400, "2024-05-15T00:00:00Z")]:
        made = reader.post("/v1/player-tokens", {"user_id": "a/é", "ttl_seconds": ttl}).expect(201)
        assert made["expires_at"] == end
    for ttl in (0, 86_401):
        assert_invalid(reader.post("/v1/player-tokens", {"user_id": "a", "ttl_seconds": ttl}), "ttl_seconds")
    client = api.with_key(made["token"])
    client.get("/v1/ranks/a%2F%C3%A9").expect(200)
    with sql_cursors() as opened:
        first = client.get("/v1/scores")
    assert (opened, client.get("/v1/scores", headers={"If-None-Match": first.headers["ETag"]}).status) == (
        [],
        304,
    )
    through_django = Client().get("/v1/scores", headers={"Authorization": f"Bearer {client.key}"})
    assert set(first.headers.items()) <= set(through_django.headers.items()) | {
        ("Content-Length", str(len(first.body)))
    }

    stranger = api.with_key(None)
    assert_problem(stranger.get("/v1/scores"), 401, "unauthenticated")
    for path in ("/v1/scores", "/v1/boards/missing/scores", "/v1/ranks/a"):
        assert "Authorization" in stranger.request("OPTIONS", path).headers["Access-Control-Allow-Headers"]
    api.patch("/v1/boards/main", {"public": True}).expect(200)
    assert client.get("/v1/scores").headers["Cache-Control"] == "private, no-store"


@pytest.mark.only_on("sqlite")
def test_the_limit_is_each_players_own(api, settings, redis_server, monkeypatch):
    settings.LEADERBOARD_PUBLIC_READS_PER_MINUTE = 100
    user_id = uuid.uuid4().hex
    phone, tablet = client_of(api, user_id), client_of(api, user_id)
    assert {client.get("/v1/scores").status for client in [phone, tablet] * 50} == {200}
    refused = phone.get(f"/v1/ranks/{user_id}")
    assert_problem(refused, 429, "rate_limited")
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    client_of(api, "neighbour").get("/v1/scores").expect(200)
    assert keys_holding(redis_server.client, user_id) == []

    monkeypatch.setattr(rate_limit, "_players", {})  # as in another process
    assert [phone.get("/v1/scores").status for _ in range(5)] == [200, 200, 200, 429, 429]
