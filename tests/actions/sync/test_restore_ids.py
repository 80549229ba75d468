"""After Redis is lost, reads wait only for the players. Until its ids are back, writes ask the ledger."""

import pytest

from scores import tasks
from scores.actions.submit import ask_ledger
from scores.actions.sync import restore_ids
from scores.actions.sync.recover import recover
from scores.live import recent_ids
from scores.queries.boards import catalog
from tests.support.faults import before_next, now
from tests.support.problems import assert_problem


@pytest.mark.parametrize("partitions", [1, 4])
def test_no_retry_counts_before_the_ids_are_back_or_after(api, work, redis_server, monkeypatch, partitions):
    api.create_board("cup", partitions=partitions)
    at, board, asked, find = now(), catalog.board("cup"), [], ask_ledger.find
    monkeypatch.setattr(ask_ledger, "find", lambda digests: asked.append(digests) or find(digests))

    def send(user_id, event_id):
        return api.submit(user_id, 1, "cup", event_id=event_id, occurred_at=at)

    def lose_redis():
        redis_server.client.flushall()
        recover(board.all_partitions())

    def check(new_id):
        asked.clear()
        for other in "abcdef":
            assert_problem(send(other, "first"), 409, "event_conflict")
        send("kai", "first").expect(200)
        send(new_id, new_id).expect(201)
        assert api.top("cup")[-1][2] == api.top("cup")[0][2] == 1
        return bool(asked)

    send("kai", "first").expect(201)
    work()
    lose_redis()
    assert not redis_server.client.keys("*:seen:*")
    assert api.top("cup") == [(1, "kai", 1)]
    assert check("second")

    lost_again = []
    before_next(monkeypatch, recent_ids, "mark_restored", lambda: lost_again.append(lose_redis()))
    restore_ids.restore(board)
    assert lost_again
    assert len(restore_ids.lacking(board.all_partitions())) == partitions
    assert check("third")

    tasks.restore_recent_ids.run(*tasks.restore_recent_ids.find_work().pop())
    assert not restore_ids.lacking(board.all_partitions())
    assert not check("fourth")
