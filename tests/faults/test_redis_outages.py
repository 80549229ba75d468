import threading
from contextlib import closing

import pytest

from scores.actions.sync import sweep
from scores.models import SetAside
from stores import redis
from stores.redis import Node
from tests.support.faults import PAST, PAST_WINDOW, assert_unavailable, epoch, ledger_ids, main_partition, now
from tests.support.service import Service
from tests.support.waiting import eventually

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture(params=["down", "hung", "full"])
def outage(request, redis_server, configure_redis):
    """What begins it, and what ends it."""
    return {
        "down": (redis_server.kill, redis_server.start),
        "hung": (redis_server.freeze, redis_server.thaw),
        "full": (lambda: configure_redis("maxmemory", 1), lambda: configure_redis("maxmemory", 0)),
    }[request.param]


def test_writes_are_queued_and_published_windows_stay_readable(api, work, heal, outage):
    begin, end = outage
    api.submit("old", 9, occurred_at=PAST, name="Old Hand").expect(201)
    work()
    api.submit("A", 5, event_id="only-in-the-journal").expect(201)

    begin()
    queued = api.submit("B", 3, event_id="b").expect(202)
    assert [queued[field] for field in ("status", "position", "score", "rank")] == [
        "queued",
        None,
        None,
        None,
    ]
    assert api.submit("B", 3, event_id="b").expect(200)["status"] == "duplicate"
    assert api.submit("B", 4, event_id="b").expect(409)["code"] == "event_conflict"
    batch = api.submit_batch([{"user_id": "B", "points": 4}, {"user_id": "C", "points": 1}])
    assert [result["status"] for result in batch["results"]] == ["queued", "queued"]
    assert_unavailable(api.get("/v1/scores"))
    assert_unavailable(api.get("/v1/scores/A"))
    final = api.standing("old", window=PAST_WINDOW)
    assert (final["status"], final["name"], final["score"]) == ("final", "Old Hand", 9)
    assert api.get("/readyz").expect(200) == {"redis": False, "sql": True}

    end()
    heal()
    assert api.top() == [(1, "B", 7), (2, "A", 5), (3, "C", 1)]
    assert api.get("/v1/boards/main").expect(200)["backlog"] == 0
    assert api.get("/readyz").expect(200) == {"redis": True, "sql": True}


def test_no_read_misses_what_was_queued_during_the_outage(api, heal, outage):
    begin, end = outage
    api.create_board("untouched")
    api.submit("A", 5).expect(201)
    begin()
    api.submit("B", 1).expect(202)
    api.submit("B", 2).expect(202)

    end()
    eventually(lambda: not redis.breaker.is_open)
    assert_unavailable(api.get("/v1/scores"))
    heal()
    assert api.top() == [(1, "A", 5), (2, "B", 3)]


def test_journals_stop_growing_before_redis_is_full(api, work, redis_server, configure_redis):
    slugs = [api.create_board(f"b{number}")["slug"] for number in range(30)]
    configure_redis("maxmemory", redis_server.client.info("memory")["used_memory"] + 6_000_000)
    work()
    batch = [{"user_id": "A", "points": 1, "metadata": {"padding": "x" * 900}}] * 100

    statuses = {api.submit_batch(batch, slug)["results"][0]["status"] for slug in slugs * 2}

    assert statuses == {"accepted", "queued"}
    assert api.get("/v1/boards/b0/scores").status == 200
    work()
    assert {api.standing("A", slug)["score"] for slug in slugs} == {200}


def test_a_redis_that_forbids_info_is_not_ready(api, redis_server, running):
    redis_server.client.execute_command("ACL SETUSER default -info")
    try:
        assert api.get("/readyz").expect(503) == {"redis": False, "sql": True}
        with closing(Service(None, redis_server.url)) as service:
            service.prepare()
            refused = service.manage("serve", "--port", service.port, check=False, timeout=60)
    finally:
        redis_server.client.execute_command("ACL SETUSER default +@all")
    assert refused.returncode == 1
    assert "Redis refuses a script that calls INFO" in refused.stderr


def test_only_the_first_write_waits_for_a_hung_redis(api, redis_server, monkeypatch):
    redis_server.freeze()
    api.submit("A", 1).expect(202)

    askers, send = [], Node.send
    monkeypatch.setattr(Node, "send", lambda *args: askers.append(threading.current_thread()) or send(*args))
    api.submit("A", 1).expect(202)
    assert threading.current_thread() not in askers


def test_a_retry_of_an_event_that_only_the_journal_has_counts_once(api, heal, redis_server):
    event = {"event_id": "e1", "occurred_at": now()}
    api.submit("A", 5, **event).expect(201)
    redis_server.kill()
    api.submit("A", 5, **event).expect(202)

    redis_server.start()
    heal()
    assert api.top() == [(1, "A", 5)]
    assert ledger_ids() == ["e1"]


@pytest.mark.parametrize("loss", ["flushed", "restarted without data"])
def test_a_cold_cache_never_answers(api, work, heal, redis_server, loss):
    first = {"event_id": "e1", "occurred_at": now()}
    last_position = api.submit("A", 5, **first).expect(201)["position"]
    api.submit("B", 3).expect(201)
    work()

    if loss == "flushed":
        redis_server.client.flushall()
    else:
        redis_server.restart(keep_data=False)
    assert api.submit("B", 4).expect(202)["score"] is None
    assert_unavailable(api.get("/v1/scores"))

    heal()
    assert api.top() == [(1, "B", 7), (2, "A", 5)]
    assert api.submit("A", 5, **first).expect(200)["status"] == "duplicate"
    assert api.submit("C", 1).expect(201)["position"] > last_position


@pytest.mark.parametrize("how", ["stop", "kill"])
def test_a_durable_redis_restarts_without_a_rebuild(api, work, heal, redis_server, how):
    api.submit("A", 5).expect(201)
    work()
    api.submit("B", 3).expect(201)
    before = epoch()

    getattr(redis_server, how)()
    redis_server.start()
    heal()

    assert api.top() == [(1, "A", 5), (2, "B", 3)]
    assert epoch() == before


def test_a_rebuild_saves_the_journal_of_a_redis_that_is_behind(api, work, heal, redis_server):
    api.submit("A", 5, event_id="a").expect(201)
    snapshot = redis_server.snapshot()
    redis_server.restart(keep_data=False)
    heal()
    api.submit("B", 3, event_id="b").expect(201)
    work()

    redis_server.restore(snapshot)
    heal()

    assert api.top() == [(1, "A", 5), (2, "B", 3)]
    assert ledger_ids() == ["a", "b"]


def test_past_the_journals_bound_writes_go_to_the_ledger(api, work, settings):
    settings.LEADERBOARD_JOURNAL_LIMIT = 2
    work()

    assert [api.submit("A", 1).status for _ in range(3)] == [201, 201, 202]
    work()
    assert api.submit("A", 1).expect(201)["score"] == 4


@pytest.mark.parametrize("payload", [b"\xc1 is no MessagePack", b"\x93\x01\x02\x03", b""])
def test_an_unreadable_entry_blocks_nothing(api, work, redis_server, payload):
    position = api.submit("A", 5, event_id="before").expect(201)["position"]
    journal = f"lb:{{{main_partition().tag}}}:journal"
    redis_server.client.xadd(journal, {"e": payload}, id=f"{position + 1}-0")
    api.submit("B", 3, event_id="behind").expect(201)

    work()

    assert ledger_ids() == ["before", "behind"]
    assert [(row.cause, row.position) for row in SetAside.objects.all()] == [("unreadable", position + 1)]
    assert api.get("/v1/boards/main").expect(200)["backlog"] == 0
    assert api.top() == [(1, "A", 5), (2, "B", 3)]


def test_a_ranked_event_that_becomes_unreadable_leaves_the_ranking_and_can_be_sent_again(
    api, work, redis_server
):
    api.submit("A", 5).expect(201)
    work()
    position = api.submit("B", 9, event_id="lost", occurred_at=(at := now())).expect(201)["position"]
    journal = f"lb:{{{main_partition().tag}}}:journal"
    redis_server.client.delete(journal)
    redis_server.client.xadd(journal, {"e": b"\xc1"}, id=f"{position}-0")

    work()

    assert api.top() == [(1, "A", 5)]
    api.submit("B", 9, event_id="lost", occurred_at=at).expect(201)
    assert api.top() == [(1, "B", 9), (2, "A", 5)]


@pytest.mark.parametrize(("keep_data", "status"), [(True, 200), (False, 503)])
def test_a_start_waits_for_a_board_only_if_it_needs_no_rebuild(api, work, redis_server, keep_data, status):
    api.submit_batch([{"user_id": user_id, "points": 1} for user_id in "ABC"])
    work()
    redis_server.restart(keep_data=keep_data)
    sweep.resume_first_boards()
    assert api.get("/v1/scores").status == status
