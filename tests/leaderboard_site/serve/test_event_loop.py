"""The application as `serve` runs it, on a loop of the test's own."""

import asyncio
import json
import threading
from urllib.parse import quote

import pytest
from django.http import StreamingHttpResponse
from rest_framework.settings import api_settings

from leaderboard_site.serve.event_loop import on_event_loop
from players import profile_cache
from scores.actions.submit import submit, to_journal
from scores.api import base
from scores.api import scores as views
from scores.api.responses import exception_handler
from scores.live import catalog_copy, scripts
from scores.models import Event
from stores import lanes, loop, lua, redis
from tests.support.faults import before_next
from tests.support.history import score


class Caller:
    def __init__(self, key, application=None):
        from leaderboard_site import wsgi

        self.key, self.serve = key, on_event_loop(application or wsgi.application)

    def scope(self, path, body=b""):
        path, _, query = path.partition("?")
        headers = {
            "host": "localhost",
            "authorization": f"Bearer {self.key}",
            "content-length": str(len(body)),
        }
        return {
            "method": "POST" if body else "GET",
            "raw_path": quote(path).encode(),
            "query_string": query.encode(),
            "client": ("127.0.0.1", 1),
            "server": ("127.0.0.1", 80),
            "http_version": "1.1",
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        }

    async def ask(self, path, content=None):
        body, sent = json.dumps(content).encode() if content else b"", []

        async def receive():
            return {"type": "http.request", "body": body}

        async def send(message):
            sent.append(message)

        await self.serve(self.scope(path, body), receive, send)
        return sent[0]["status"], json.loads(sent[1]["body"])

    def together(self, *requests):
        async def all_of_them():
            return await asyncio.gather(*(self.ask(*each) for each in requests))

        return asyncio.run(all_of_them())


@pytest.fixture
def caller(api):
    return Caller(api.key)


@pytest.fixture
def round_trips(monkeypatch):
    """The commands of each."""
    sent, send = [], redis.Node.send
    monkeypatch.setattr(
        redis.Node, "send", lambda node, commands: sent.append(commands) or send(node, commands)
    )
    return sent


@pytest.mark.parametrize(
    "settings", [{}, {"ties": "first", "partitions": 4}, {"ties": "dense", "min_events": 2}]
)
def test_reads_that_wait_together_get_the_answers_that_they_would_alone(api, work, caller, settings):
    api.create_board("b", **settings)
    points = {f"é/{number}": number // 3 for number in range(12)}
    for _ in range(2):
        score(api, points, "b")
    score(api, {"new": 1, "guest": 5}, "b")
    api.post("/v1/players/guest/merge", {"into": "é/1"}).expect(200)
    api.submit("kai", 1, "b", occurred_at="2024-05-14T00:00:00Z").expect(201)
    work()
    users = [*points, "new", "guest", "nobody", "kai"]
    paths = [f"scores/{user}{query}" for user in users for query in ("", "?around=1", "?window=2024-05")]
    paths += [
        "scores",
        "scores",
        "scores?offset=5",
        "scores?window=2024-05",
        "distribution",
        "events?limit=2",
    ]

    replies = caller.together(*((f"/v1/boards/b/{path}",) for path in paths))

    alone = (api.get(f"/v1/boards/b/{quote(path, '/?=')}") for path in paths)
    assert replies == [(each.status, each.json) for each in alone]


def test_league_groups_that_are_read_together_are_each_their_players_own(api, work, caller, round_trips):
    api.create_board("cup", league={"size": 3, "tiers": ["bronze", "silver"], "promote": 1})
    users = [f"p{number}" for number in range(8)]  # two full groups, which Redis caches, and one that is not
    for points, user in enumerate(users):
        api.submit(user, points // 2, "cup", name=user.upper()).expect(201)
    work()
    paths = [f"/v1/boards/cup/league/{user}" for user in (*users, "p0", "nobody")]
    alone = [(each.status, each.json) for each in map(api.get, paths)]

    assert caller.together(*((path,) for path in paths)) == alone
    assert all(row["name"] == row["user_id"].upper() for _, group in alone[:-1] for row in group["items"])
    round_trips.clear()
    assert caller.together(*((path,) for path in paths[:6])) == alone[:6]
    assert [len(each) for each in round_trips if each[0][1] == scripts.CACHED_GROUPS.sha] == [1]


def test_probes_are_answered(caller):
    assert [status for status, _ in caller.together(("/healthz",), ("/readyz",))] == [200, 200]


def test_they_share_their_calls(api, work, caller, round_trips):
    users = [f"p{number}" for number in range(30)]
    score(api, dict.fromkeys(users, 1))
    work()
    caller.together(("/v1/scores/p0",), ("/v1/scores",))
    for requests, script, calls in [
        ([(f"/v1/scores/{user}",) for user in users], scripts.LOOKUP, [1]),
        ([("/v1/scores",)] * 30, scripts.SLICE, [1]),
        ([(f"/v1/scores/{user}?around=2",) for user in users], scripts.SLICE, [1]),
        ([(f"/v1/scores?offset={offset}",) for offset in range(30)], scripts.SLICE, [30]),
        ([("/v1/scores", {"user_id": user, "points": 1}) for user in users], scripts.SUBMIT, [1]),
    ]:
        round_trips.clear()
        assert {status for status, _ in caller.together(*requests)} <= {200, 201}
        assert [len(each) for each in round_trips if each[0][1] == script.sha] == calls


def test_a_shared_read_begins_after_all_its_callers_have_asked(api, work, caller, monkeypatch):
    api.submit("kai", 1).expect(201)
    work()
    has_read, go_on, send = threading.Event(), threading.Event(), lua.Script.try_alone

    def slow_to_return(script, calls):
        replies = send(script, calls)
        if script is scripts.LOOKUP:
            has_read.set()
            redis.off_the_loop(lambda: go_on.wait(10))
        return replies

    async def play():
        early = asyncio.create_task(caller.ask("/v1/scores/kai"))
        await asyncio.to_thread(has_read.wait, 10)  # the loop goes on meanwhile
        await asyncio.to_thread(api.submit, "kai", 1)
        late = asyncio.create_task(caller.ask("/v1/scores/kai"))
        await asyncio.sleep(0.01)
        go_on.set()
        return [(await each)[1]["score"] for each in (early, late)]

    monkeypatch.setattr(lua.Script, "try_alone", slow_to_return)
    assert asyncio.run(play()) == [1, 2]


def test_one_callers_bad_arguments_reach_no_other(api):
    def count(reads):
        return loop.run(lambda: scripts.COUNT_READ.run("lb:reads:{x}:", reads=reads, seconds=60)[0])

    async def play():
        return await asyncio.gather(count(1), count(2**70), count(1), return_exceptions=True)

    first, bad, last = asyncio.run(play())
    assert (first, type(bad), last) == (1, OverflowError, 2)


def test_a_write_is_never_begun_again(api, work, caller, monkeypatch):
    monkeypatch.setattr(views, "rank_change", lambda *_: loop.require_thread())
    with pytest.raises(RuntimeError, match="too late"):
        caller.together(("/v1/scores", {"user_id": "kai", "points": 1}))
    work()
    assert Event.objects.count() == 1


def test_a_write_that_needs_sql_leaves_the_loop(api, heal, caller, redis_server, monkeypatch):
    threads, queue = [], submit._queue
    monkeypatch.setattr(submit, "_queue", lambda *args: (queue(*args), threads.append(threading.get_ident())))
    api.top()
    redis_server.stop()
    assert caller.together(("/v1/scores", {"user_id": "kai", "points": 1}))[0][0] == 202
    assert len(threads) == 1
    assert threads != [threading.get_ident()]
    redis_server.start()
    heal()
    assert api.top() == [(1, "kai", 1)]


def test_an_export_keeps_pace_with_its_reader_and_ends_when_they_leave(transactional_db):
    made, closed = [], threading.Event()

    def application(environ, start_response):
        def pieces():
            try:
                while True:
                    made.append(b"row")
                    yield b"row"
            finally:
                closed.set()

        start_response("200 OK", [])
        return StreamingHttpResponse(pieces())

    async def play():
        caller, sent, left = Caller("", application), [], asyncio.Event()

        async def receive():
            await left.wait()
            return {"type": "http.disconnect"}

        async def send(message):
            sent.append(message)
            if len(sent) > 3:
                await left.wait()

        serving = asyncio.create_task(caller.serve(caller.scope("/export"), receive, send))
        while len(sent) <= 3:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.05)
        assert len(made) == 3
        left.set()
        await asyncio.wait_for(serving, 10)

    asyncio.run(play())
    assert closed.is_set()


def test_a_rank_is_right_when_the_names_of_the_overtaken_come_from_sql(api, work, caller, monkeypatch):
    api.create_board("b", partitions=4)
    score(api, {f"p{number}": 10 * number for number in range(1, 21)}, "b")
    work()
    monkeypatch.setattr(profile_cache, "read", lambda user_ids: (False, [None] * len(user_ids)))

    ((_, reply),) = caller.together(("/v1/boards/b/scores?overtaken=5", {"user_id": "p1", "points": 15}))

    assert (reply["previous_rank"], reply["rank"]) == (20, 19)
    assert [row["user_id"] for row in reply["overtaken"]] == ["p2"]


def test_a_write_to_a_board_that_has_just_gone_is_refused_when_only_sql_knows(api, caller, monkeypatch):
    api.create_board("b")

    @lanes.on_thread
    def delete():
        api.delete("/v1/boards/b", confirm="b").expect(204)
        monkeypatch.setattr(catalog_copy, "boards", lambda revision, slugs: None)

    before_next(monkeypatch, to_journal, "offer", delete)
    ((status, reply),) = caller.together(("/v1/boards/b/scores", {"user_id": "kai", "points": 1}))
    assert (status, reply["code"]) == (404, "board_not_found")


def test_an_operators_exception_handler_never_runs_on_the_loop(caller, monkeypatch):
    on_loop = []

    def handler(error, context):
        on_loop.append(loop.is_on_loop())
        return exception_handler(error, context)

    monkeypatch.setattr(api_settings, "EXCEPTION_HANDLER", handler)
    monkeypatch.setattr(base, "_has_only_our_classes", base._has_only_our_classes.__wrapped__)
    replies = caller.together(("/v1/distribution", {"not": "allowed"}), ("/v1/scores/nobody",))
    assert [status for status, _ in replies] == [405, 404]
    assert on_loop == [False, False]


def test_on_a_cluster_nobody_waits_for_a_node_that_only_another_needs(monkeypatch):
    released = threading.Event()

    def try_alone(calls):
        in_time = all(call.prefix != "hung" or released.wait(3) for call in calls)
        return [in_time] * len(calls)

    monkeypatch.setattr(lua, "IS_CLUSTER", True)
    monkeypatch.setattr(scripts.LOOKUP, "try_alone", try_alone)

    def ask(*prefixes):
        return loop.run(lambda: scripts.LOOKUP.run_all([lua.Call(prefix, {}) for prefix in prefixes]))

    async def play():
        wide = asyncio.create_task(ask("well", "hung"))
        narrow = await ask("well")
        released.set()
        return narrow, await wide

    assert asyncio.run(play()) == ([True], [True, True])
