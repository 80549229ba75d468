import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.support.contents import keys_holding, tables_holding
from tests.support.history import column
from tests.support.problems import assert_problem

SCOPES = ["read", "write", "admin"]
EVENT = {"user_id": "mary", "points": 1}
UNDER_A_BOARD = [
    ("read", "GET", "scores", None),
    ("read", "GET", "scores/mary", None),
    ("read", "POST", "lookup", {"user_ids": ["mary"]}),
    ("read", "GET", "distribution", None),
    ("read", "GET", "windows", None),
    ("read", "GET", "windows/current", None),
    ("write", "POST", "scores", EVENT),
    ("write", "POST", "events", {"events": [EVENT]}),
    ("write", "GET", "events", None),
    ("write", "GET", "events/e", None),
    ("write", "POST", "corrections", {"action": "confirm", "event_id": "e"}),
    ("admin", "POST", "corrections", {"action": "revoke", "event_id": "e"}),
    ("admin", "POST", "corrections", {"action": "restore", "event_id": "e"}),
    ("admin", "POST", "windows/2024-05/publish", {}),
]
OF_MAIN = [
    *(
        (scope, method, f"{prefix}/{route}", body)
        for prefix in ("/v1", "/v1/boards/main")
        for scope, method, route, body in UNDER_A_BOARD
    ),
    ("read", "GET", "/v1/boards/main", None),
    ("admin", "PATCH", "/v1/boards/main", {"name": "Main"}),
    ("admin", "DELETE", "/v1/boards/main?confirm=main", None),
]
OF_ANY_BOARD = [
    ("read", "GET", "/v1/boards", None),
    ("write", "GET", "/v1/players/mary", None),
    ("write", "PUT", "/v1/players/mary", {"name": "Mary"}),
]
OF_ALL_BOARDS = [
    ("admin", "POST", "/v1/boards", {"slug": "new"}),
    ("admin", "PATCH", "/v1/players/mary", {"banned": True}),
    ("admin", "DELETE", "/v1/players/mary", None),
]
ROUTES = OF_MAIN + OF_ANY_BOARD + OF_ALL_BOARDS


@pytest.fixture
def api(api):
    api.submit("mary", 1, event_id="e", occurred_at="2024-05-14T00:00:00Z").expect(201)
    api.submit("mary", 1).expect(201)
    return api


def assert_allowed(caller, routes, is_allowed):
    for scope, method, path, body in routes:
        reply = caller.request(method, path, body)
        if is_allowed(scope):
            reply.expect(200, 201, 202, 204)
        else:
            assert_problem(reply, *((403, "forbidden") if caller.key else (401, "unauthenticated")))


@pytest.mark.parametrize("held", SCOPES)
def test_scopes_nest(api, make_key, held):
    assert_allowed(
        api.with_key(make_key(held)), ROUTES, lambda scope: scope in SCOPES[: SCOPES.index(held) + 1]
    )


def test_every_route_needs_a_key(api):
    assert_allowed(api.with_key(None), ROUTES, lambda scope: False)
    assert api.with_key(None).get("/v1/boards/missing/scores").headers["WWW-Authenticate"] == "Bearer"


def test_a_key_must_be_known_and_a_bearer(api):
    for header in ("Bearer", "Bearer ", "Bearer kéy", f"Bearer {api.key}0", f"Basic {api.key}", api.key):
        assert_problem(api.get("/v1/scores", headers={"Authorization": header}), 401, "unauthenticated")
    api.get("/v1/scores", headers={"Authorization": f"bearer {api.key}"}).expect(200)


def test_a_limited_key_reaches_its_own_boards_only(api, make_key):
    api.create_board("other")
    stranger, owner = (api.with_key(make_key("admin", [slug])) for slug in ("other", "main"))
    assert column(stranger.get("/v1/boards").json["items"], "slug") == ["other"]
    assert_allowed(stranger, OF_MAIN + OF_ALL_BOARDS, lambda scope: False)
    assert_allowed(owner, OF_ANY_BOARD + OF_MAIN, lambda scope: True)


def test_a_limited_key_does_not_pass_to_the_next_board_of_that_slug(api, make_key, work):
    limited = api.with_key(make_key("admin", ["main"]))
    api.delete("/v1/boards/main", confirm="main").expect(204)
    work()
    api.create_board("main")
    assert_problem(limited.get("/v1/scores"), 403, "forbidden")


def test_a_public_board_opens_only_its_reads(api):
    api.patch("/v1/boards/main", {"public": True}).expect(200)
    under_main = OF_MAIN[: 2 * len(UNDER_A_BOARD)]
    assert_allowed(api.with_key(None), under_main, lambda scope: scope == "read")
    assert_allowed(api.with_key(None), ROUTES[len(under_main) :], lambda scope: False)


def test_a_staff_session_is_no_credential(api):
    browser = Client()
    browser.force_login(User.objects.create_superuser("staff"), "django.contrib.auth.backends.ModelBackend")
    cookie = {"Cookie": f"sessionid={browser.cookies['sessionid'].value}"}
    reply = api.with_key(None).post("/v1/scores", EVENT, headers=cookie)
    assert_problem(reply, 401, "unauthenticated")


def test_neither_store_holds_a_key(api, redis_server):
    assert tables_holding(api.key) == keys_holding(redis_server.client, api.key) == []


def test_health_needs_no_key(api):
    api.with_key(None).get("/healthz").expect(200)
    assert api.with_key(None).get("/readyz").expect(200) == {"redis": True, "sql": True}
