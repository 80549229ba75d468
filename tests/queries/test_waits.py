import pytest
import time_machine

from scores.actions.sync.persist import persist
from scores.ledger import append, folding
from scores.ledger.combining import pending
from scores.models import Board, Job
from scores.queries import waits
from scores.rules.windows.times import HOUR, to_datetime
from stores import clock


def test_every_kind_of_work_shows_how_long_it_has_waited(api, work, admin_client):
    league = {"size": 4, "promote": 1, "relegate": 1, "tiers": ["low", "high"]}
    api.create_board("cup", periods=["daily"], league=league, retention_days=9_000, announce_leaders=1)
    board = Board.objects.get(slug="cup")
    for step in (folding.fold_tail, lambda: None):
        api.submit("ann", 1, board="cup").expect(201)
        api.submit("kai", 1, board="cup", occurred_at="2024-05-02T10:00:00Z").expect(201)
        persist(board.rules.all_partitions())
        step()
    append.mark_for_repair(board.rules, [("ann", None)])
    api.create_board("title", sources={"boards": ["main"]})
    pending.start_over([Board.objects.get(slug="title").pk])
    board.jobs.create(kind=Job.Kind.VERIFY, actor="tests")

    with time_machine.travel(to_datetime(clock.now() + 13 * HOUR)):
        assert waits.ages() == dict.fromkeys(waits.WORK, pytest.approx(13 * HOUR, rel=0.01))
        assert 'leaderboard_wait_seconds{work="seating"} 468' in api.get("/metrics").text
        page = admin_client.get("/admin/").text
        assert page.count("13\xa0hours behind") == len(waits.WORK)

    work()
    assert waits.ages() == dict.fromkeys(waits.WORK, 0)
