import logging

import pytest
from msgspec.structs import replace

from scores.actions.publishing import publish as publishing
from scores.actions.publishing import standings
from scores.actions.publishing.schedule import publish_due_windows
from scores.actions.sync.persist import persist
from scores.ledger.window_scores import WindowScores
from scores.live import state
from scores.models import Standing, Version
from scores.queries.boards import catalog
from scores.queries.boards.partitions import every_partition
from stores import bulk
from tests.support.contents import keys_holding
from tests.support.history import IN_MAY, MAY, ban, correct, publish, score, window

RANKING = [(1, "a", 3), (2, "b", 2), (3, "c", 1)]


class Crash(Exception):
    pass


@pytest.fixture
def tick(api, time_machine):
    """`tick(seconds)` lets time pass, then does what beat would, with its wait for quiet."""
    time_machine.move_to("2024-06-01T00:00:00Z", tick=False)

    def tick(seconds):
        persist(every_partition())
        time_machine.shift(seconds)
        publish_due_windows(catalog.board("main"))
        return window(api)["version"]

    return tick


@pytest.fixture
def may(api):
    for _, user_id, points in RANKING:
        api.submit(user_id, points, event_id=user_id, occurred_at=IN_MAY).expect(201)


def test_the_month_turns_by_itself_and_redis_is_freed(api, tick, may, redis_server):
    api.submit("june", 1).expect(201)
    assert (tick(119), tick(15), tick(3_600)) == (0, 1, 1)
    assert (api.top(), api.top(window="previous")) == ([(1, "june", 1)], RANKING)
    api.submit("late", 1, occurred_at=IN_MAY).expect(201)
    assert redis_server.client.keys(f"*{MAY}*") == []
    assert keys_holding(redis_server.client, f"{MAY}/") == []


@pytest.mark.parametrize("verified", [True, False])
def test_stragglers_cannot_put_off_the_first_version(api, tick, verified):
    tick(1_000)
    versions = []
    for _ in range(12):
        score(api, {"straggler": 1}, occurred_at=IN_MAY, verified=verified)
        versions.append(tick(1))
    assert (versions[0], versions[-1]) == (0, 1)


def test_automatic_corrections_publish_a_burst_as_one_version(api, tick, may):
    api.patch("/v1/boards/main", {"corrections": "automatic"}).expect(200)
    assert tick(200) == 1
    correct(api, "revoke", "a").expect(200)
    assert tick(1) == 1
    ban(api, "b")
    assert tick(1) == 1
    score(api, {"late": 9}, occurred_at=IN_MAY)
    assert (tick(1), tick(3), tick(60)) == (1, 2, 2)
    assert api.top(window=MAY) == [(1, "late", 9), (2, "c", 1)]
    assert api.top(window=MAY, version=1) == RANKING


def test_automatic_versions_come_less_often_the_longer_one_takes(api, tick, may, monkeypatch, time_machine):
    def slowly(tally, rows=WindowScores.rows):
        time_machine.shift(5)
        return rows(tally)

    monkeypatch.setattr(WindowScores, "rows", slowly)
    api.patch("/v1/boards/main", {"corrections": "automatic"}).expect(200)
    assert tick(200) == 1
    correct(api, "revoke", "a").expect(200)
    assert (tick(15), tick(10)) == (1, 2)


def test_changes_under_review_wait_however_long(api, tick, may):
    assert tick(200) == 1
    correct(api, "revoke", "a").expect(200)
    assert tick(7 * 24 * 3_600) == 1


@pytest.mark.parametrize("step", ["second chunk", "_make_visible", "free_windows"])
def test_a_crash_in_mid_publish_yields_one_version(api, work, may, monkeypatch, step):
    def crash(*args, **kwargs):
        raise Crash

    def insert_once(model, *args, insert=bulk.insert, **options):
        return crash() if model is Standing and Standing.objects.exists() else insert(model, *args, **options)

    with monkeypatch.context() as faults:
        faults.setattr(standings, "CHUNK_SIZE", 2)
        if step == "second chunk":
            faults.setattr(bulk, "insert", insert_once)
        else:
            faults.setattr(state if step == "free_windows" else publishing, step, crash)
        with pytest.raises(Crash):
            work()
    assert window(api)["version"] == (step == "free_windows")
    assert api.top(window=MAY) == RANKING

    work()
    assert api.top(window=MAY, version=1) == RANKING
    assert (Version.objects.count(), Standing.objects.count()) == (1, 3)


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda rows: rows[1:], id="a row is lost"),
        pytest.param(lambda rows: [], id="all are lost"),
        pytest.param(lambda rows: [replace(row, score=row.score + 1) for row in rows], id="scores are off"),
    ],
)
def test_a_version_that_fails_its_check_is_never_seen(api, work, may, monkeypatch, caplog, spoil):
    work()
    score(api, {"late": 9}, occurred_at=IN_MAY)
    with monkeypatch.context() as faults:
        faults.setattr(
            WindowScores, "rows", lambda tally, rows=WindowScores.rows: (row for row in spoil([*rows(tally)]))
        )
        publish(api, work)
    assert [record.levelno for record in caplog.records if "Not publishing" in record.message] == [
        logging.ERROR
    ]
    assert (window(api)["version"], window(api)["has_changes"], api.top(window=MAY)) == (1, True, RANKING)
    assert Standing.objects.count() == 3

    publish(api, work)
    assert api.top(window=MAY, version=2)[0] == (1, "late", 9)
