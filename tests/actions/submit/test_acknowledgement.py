"""Which store must hold an event before it is acknowledged, and what `check --deploy` says of it."""

import pytest
from django.core import checks
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from scores.actions.submit import ask_ledger
from scores.live import durability
from stores.redis import whole
from tests.support.faults import ledger_ids, now
from tests.support.servers import RedisServer
from tests.support.waiting import eventually

pytestmark = pytest.mark.only_on("sqlite")


def messages():
    return {
        found.id: found for found in checks.run_checks(tags=["leaderboard"], include_deployment_checks=True)
    }


@pytest.mark.parametrize(
    ("mode", "appendfsync", "in_ledger", "message"),
    [
        ("auto", "always", [], "scores.I001"),
        ("auto", "everysec", ["e1"], "scores.I002"),
        ("ledger", "always", ["e1"], "scores.I002"),
        ("journal", "everysec", [], "scores.W002"),
    ],
)
def test_modes(api, work, settings, configure_redis, mode, appendfsync, in_ledger, message):
    settings.LEADERBOARD_ACK = mode
    configure_redis("appendfsync", appendfsync)
    work()

    assert api.submit("A", 5, event_id="e1").expect(201)["rank"] == 1
    assert ledger_ids() == in_ledger
    assert list(messages()) == [message]


def test_a_redis_without_an_append_only_file_loses_nothing(api, work, heal, redis_server, configure_redis):
    configure_redis("appendonly", "no")
    work()
    api.submit("A", 5).expect(201)
    api.submit_batch([{"user_id": "B", "points": 3}, {"user_id": "B", "points": 4}])

    redis_server.restart(keep_data=False)
    heal()

    assert api.top() == [(1, "B", 7), (2, "A", 5)]


def test_a_busy_journal_is_trimmed_later_and_counts_once(
    api, work, heal, redis_server, configure_redis, monkeypatch
):
    configure_redis("appendonly", "no")
    work()
    monkeypatch.setattr(ask_ledger, "TRIM_AFTER", 60 * 10**6)
    for number in range(3):
        api.submit("A", 5, event_id=f"e{number}").expect(201)
    assert ledger_ids() == ["e0", "e1", "e2"]
    assert api.get("/v1/boards/main").json["backlog"] >= 2

    redis_server.client.save()
    redis_server.restart()
    heal()

    assert (api.top(), api.get("/v1/boards/main").json["backlog"]) == ([(1, "A", 15)], 0)


def test_a_duplicate_waits_for_the_ledger_too(api, work, configure_redis, monkeypatch):
    configure_redis("appendfsync", "no")
    work()
    event = {"event_id": "e1", "occurred_at": now()}
    with monkeypatch.context() as crashed:
        crashed.setattr("scores.actions.submit.ask_ledger._waiting", lambda _: [])
        api.submit("A", 5, **event)
    assert ledger_ids() == []

    api.submit("A", 5, **event).expect(200)
    assert ledger_ids() == ["e1"]


def test_the_check_says_how_to_get_the_faster_way(configure_redis):
    configure_redis("appendonly", "no")

    message = messages()["scores.I002"]
    assert "appendonly is no" in message.msg
    assert "appendonly yes, appendfsync always" in message.hint


def test_the_check_fails_on_an_eviction_policy(configure_redis):
    configure_redis("maxmemory-policy", "allkeys-lru")

    with pytest.raises(SystemCheckError, match="maxmemory-policy is allkeys-lru"):
        call_command("check", "--deploy")


def test_the_check_warns_if_redis_is_down(transactional_db, redis_server):
    redis_server.kill()

    assert list(messages()) == ["scores.W001"]


def test_a_replica_makes_the_journal_unsafe(transactional_db, redis_server, running):
    running(RedisServer(config={"replicaof": f"127.0.0.1 {redis_server.port}"}))

    assert eventually(lambda: not durability.assess(whole).journal_acknowledges)


def test_a_redis_that_hides_its_configuration_is_not_trusted(transactional_db, redis_server):
    redis_server.client.execute_command("ACL SETUSER default -config")
    try:
        assert "does not answer CONFIG GET" in messages()["scores.I002"].msg
    finally:
        redis_server.client.execute_command("ACL SETUSER default +@all")
