"""Each test stages one race between Redis and the ledger, and fails without the rule that wins it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection

from players import profiles
from scores.actions.submit.submit import submit
from scores.actions.sync import rebuild
from scores.actions.sync import repair as repairing
from scores.actions.sync.checkpoints import LedgerBehind, locked
from scores.actions.sync.persist import persist
from scores.actions.sync.recover import recover
from scores.actions.sync.repair import repair, repair_chunk
from scores.ledger import append, player_scores
from scores.live import journal, repairs, state
from scores.live.scripts import NotReady
from scores.rules.scoring.events import JournalEvent, Submission
from stores import clock, redis
from stores.errors import Unavailable
from tests.support.faults import (
    PAST,
    PAST_WINDOW,
    assert_unavailable,
    back_up_sql,
    before_next,
    ledger_ids,
    main_partition,
    now,
    revoke,
)
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def two_players(api, work):
    api.submit("A", 5, event_id="a").expect(201)
    api.submit("B", 3, event_id="b").expect(201)
    work()


def test_an_old_snapshot_that_lacks_an_event(api, work, heal, redis_server):
    snapshot = redis_server.snapshot()
    api.submit("B", 4).expect(201)
    work()

    redis_server.restore(snapshot)
    assert_unavailable(api.get("/v1/scores"))
    api.submit("C", 1).expect(202)
    heal()
    assert api.top() == [(1, "B", 7), (2, "A", 5), (3, "C", 1)]


def test_an_old_snapshot_that_lacks_a_repair(api, heal, redis_server):
    snapshot = redis_server.snapshot()
    revoke(api, "a")

    redis_server.restore(snapshot)
    heal()

    assert api.top() == [(1, "B", 3)]


def test_a_restarted_redis_is_not_read_before_its_marks_are_served(api, redis_server):
    redis_server.kill()
    revoke(api, "a")
    redis_server.start()
    eventually(lambda: not redis.breaker.is_open)

    recover([main_partition()])

    assert api.top() == [(1, "B", 3)]


def test_an_old_backup_of_sql_overwrites_nothing(api, work, caplog):
    restore = back_up_sql()
    api.submit("B", 4, event_id="lost").expect(201)
    work()
    restore()

    api.submit("C", 1, event_id="c").expect(201)
    api.submit("old", 1, event_id="old", occurred_at=PAST).expect(201)
    for _ in range(2):
        with suppress(LedgerBehind):
            work()
    with pytest.raises(LedgerBehind):
        repair(main_partition(), ["B"])
    with pytest.raises(LedgerBehind):
        rebuild.rebuild(main_partition().board, "tests")
    assert [record.levelname for record in caplog.records if "is older than" in record.message] == [
        "CRITICAL"
    ]
    assert api.top() == [(1, "B", 7), (2, "A", 5), (3, "C", 1)]
    assert api.get(f"/v1/windows/{PAST_WINDOW}").expect(200)["version"] == 0
    assert ledger_ids() == ["a", "b", "c", "old"]

    rebuild.rebuild(main_partition().board, "tests", trust_ledger=True)
    work()
    assert api.top() == [(1, "A", 5), (2, "B", 3), (3, "C", 1)]
    assert api.get(f"/v1/windows/{PAST_WINDOW}").expect(200)["version"] == 1


@pytest.fixture
def late_script(monkeypatch):
    """A repair of A that timed out and gave up its lock. Calling this lets Redis run its script after all."""
    apply, held_up = repairs.apply, []

    def time_out(*args, **options):
        held_up.append(lambda: apply(*args, **options))
        raise Unavailable

    with monkeypatch.context() as patch, suppress(Unavailable):
        patch.setattr(repairs, "apply", time_out)
        repair(main_partition(), ["A"])

    def run():
        with suppress(NotReady):
            held_up[0]()

    return run


def test_a_late_repair_does_not_undo_a_persisted_event(api, late_script):
    api.submit("A", 4).expect(201)
    persist([main_partition()], even_if_empty=True)

    late_script()

    assert api.standing("A")["score"] == 9


def test_a_late_repair_does_not_undo_a_later_one(api, late_script):
    revoke(api, "a")

    late_script()

    assert api.top() == [(1, "B", 3)]


def test_redis_is_emptied_just_before_a_rebuild_declares_it_ready(api, work, redis_server, monkeypatch):
    def before_the_second_marking():  # the first lets only writes in
        before_next(monkeypatch, state, "mark_ready", redis_server.client.flushall)

    redis_server.client.flushall()
    before_next(monkeypatch, state, "mark_ready", before_the_second_marking)

    with suppress(NotReady):
        recover([main_partition()])

    assert_unavailable(api.get("/v1/scores"))
    api.submit("B", 4).expect(202)
    work()
    assert api.top() == [(1, "B", 7), (2, "A", 5)]


def test_a_rebuild_does_not_declare_its_successors_work_ready(api, work, redis_server, monkeypatch):
    partition = main_partition()

    def another_starts_from_nothing():
        redis_server.client.flushall()
        with locked([partition]) as checkpoints:
            checkpoint = checkpoints[partition]
            checkpoint.epoch += 1
            checkpoint.save()
        state.begin_rebuild(
            {partition: state.Start(checkpoint.epoch, checkpoint.position, checkpoint.token, 0)}
        )

    redis_server.client.flushall()
    before_next(monkeypatch, profiles, "refresh_stale", another_starts_from_nothing)

    with suppress(NotReady):
        recover([partition])

    assert_unavailable(api.get("/v1/scores"))
    work()
    assert api.top() == [(1, "A", 5), (2, "B", 3)]


@pytest.mark.only_on("mariadb")  # SQLite has one writer
def test_a_change_during_a_repair_keeps_its_mark(api, work, monkeypatch):
    board, of_users = main_partition().board, player_scores.of_users

    def queue_a_point():
        append.store_directly(board, [JournalEvent.of(board, Submission(user_id="A", points=1), clock.now())])

    def change_after_reading(*args):
        found = of_users(*args)
        with ThreadPoolExecutor(1) as elsewhere:
            elsewhere.submit(queue_a_point).result()
            elsewhere.submit(lambda: connection.close()).result()
        return found

    queue_a_point()
    with monkeypatch.context() as patch:
        patch.setattr(player_scores, "of_users", change_after_reading)
        repair(main_partition(), ["A"])
    work()

    assert api.standing("A")["score"] == 7


def test_a_submit_that_timed_out_and_also_ran_counts_once(api, heal, redis_server):
    partition = main_partition()
    redis_server.freeze()
    result = submit(partition.board, Submission(user_id="A", points=4, event_id="both", occurred_at=now()))
    redis_server.thaw()
    eventually(lambda: not redis.breaker.is_open and state.inspect([partition])[0].backlog == 1)
    assert result.status == "queued"

    redis_server.client.hdel(f"lb:{{{partition.tag}}}:state", "settling")  # to look at the ranking meanwhile
    repair_chunk(partition, ["A"], write=True)  # as if the script had run just after the repair's persist
    assert api.standing("A")["score"] == 9
    heal()
    assert api.standing("A")["score"] == 9
    assert ledger_ids() == ["a", "b", "both"]


def test_a_repair_leaves_out_an_event_that_awaits_the_ledgers_ruling(api, work):
    partition = main_partition()
    retry = JournalEvent.of(partition.board, Submission(user_id="A", points=4), clock.now())
    journal.submit([(partition, [retry])], rank=False, only_if_durable=False, held=[retry.digest])

    repair_chunk(partition, ["A"], write=True)

    assert api.standing("A")["score"] == 5
    work()
    assert api.standing("A")["score"] == 9


def test_events_on_a_deposed_primary_reach_its_successor(api, work, redis_server):
    old_primary = {key: redis_server.client.dump(key) for key in redis_server.client.keys("lb:{*.0}:*")}
    revoke(api, "b")
    successor = {key: redis_server.client.dump(key) for key in redis_server.client.keys("lb:{*.0}:*")}

    def connect_to(primary):
        redis_server.client.delete(*redis_server.client.keys("lb:{*.0}:*"))
        for key, value in primary.items():
            redis_server.client.restore(key, 0, value)

    connect_to(old_primary)
    api.submit("A", 4).expect(201)
    persist([main_partition()], even_if_empty=True)

    connect_to(successor)
    work()
    assert api.top() == [(1, "A", 9)]


def test_workers_side_by_side_do_not_repair_the_same_players(api, work, monkeypatch):
    api.submit("ann", 1).expect(201)
    work()
    partition, repaired, of_users = main_partition(), [], player_scores.of_users
    append.mark_for_repair(partition.board, [("ann", None)])
    monkeypatch.setattr(
        player_scores, "of_users", lambda wanted: repaired.extend(wanted[partition]) or of_users(wanted)
    )
    before_next(monkeypatch, repairing, "repair_chunk", lambda: repairing.repair_marked_players(partition))

    repairing.repair_marked_players(partition)

    assert repaired == ["ann"]
