"""Slow work, of any kind and in any amount, leaves scores and live reads a turn and a connection."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.contrib.auth.models import User
from django.test import Client
from werkzeug.test import EnvironBuilder

from leaderboard_site.serve.concurrency import in_lanes
from scores.admin.rankings import ranking
from scores.models import Board
from scores.queries.history import events
from scores.queries.ranks.published import PublishedRanking
from stores import lanes, sql
from stores.errors import Overloaded
from stores.sql_pool import Pool
from tests.support.problems import assert_problem
from tests.support.waiting import eventually

CROWD = 100
EXPORTS = ["/v1/player-data/kai", "/admin/scores/board/{board}/export/"]


@pytest.fixture
def start(api, work, monkeypatch):
    """`start(path)` returns the status and the unread reply. Nothing gives up waiting."""
    from leaderboard_site import wsgi

    api.submit("kai", 1, occurred_at="2024-05-14T00:00:00Z").expect(201)
    api.submit("kai", 1).expect(201)
    api.post("/v1/windows/2024-05/publish").expect(202)
    work()
    browser, board = Client(), Board.objects.get().pk
    browser.force_login(User.objects.create_superuser("staff"), "django.contrib.auth.backends.ModelBackend")
    headers = {
        "Authorization": f"Bearer {api.key}",
        "Cookie": f"sessionid={browser.cookies['sessionid'].value}",
    }
    monkeypatch.setattr(wsgi, "application", in_lanes(wsgi.application))
    monkeypatch.setattr(sql, "_long_pool", Pool(3, timeout_seconds=60, wait_seconds=-1))
    for lane in (sql._readers, sql._pages):
        monkeypatch.setattr(lane, "wait_seconds", -1)

    def start(path):
        statuses, request = [], EnvironBuilder(path.format(board=board), headers=headers)
        reply = wsgi.application(request.get_environ(), lambda status, _: statuses.append(int(status[:3])))
        return statuses[0], reply

    yield start
    assert [lane.taken for lane in (lanes.LIVE, lanes.SITE, lanes.ASIDE, lanes.DOWNLOADS)] == [0, 0, 0, 0]


def assert_the_game_goes_on(api):
    assert (lanes.LIVE.taken, lanes.SITE.taken) == (0, 0)
    with sql.short_timeout():  # as a score does, to ask whether it is a retry
        assert Board.objects.exists()
    api.submit("mary", 5, event_id="undated").expect(201)
    assert api.top() == [(1, "mary", 5), (2, "kai", 1)]
    api.get("/healthz").expect(200)


@pytest.mark.parametrize(
    ("path", "owner", "step"),
    [
        ("/v1/distribution?window=2024-05", PublishedRanking, "histogram"),
        ("/v1/scores?window=2024-05", PublishedRanking, "page"),
        ("/v1/events", events, "page"),
        ("/admin/scores/board/{board}/ranking/", ranking, "_rows"),
    ],
)
def test_a_crowd_that_is_stuck_in_sql_holds_up_no_score(api, start, monkeypatch, path, owner, step):
    released, original = threading.Event(), getattr(owner, step)
    monkeypatch.setattr(owner, step, lambda *args: released.wait() and original(*args))

    with ThreadPoolExecutor(CROWD) as threads, ExitStack() as stuck:
        stuck.callback(released.set)
        crowd = [threads.submit(start, path) for _ in range(CROWD)]
        eventually(lambda: lanes.ASIDE.taken == CROWD and not lanes.LIVE.taken + lanes.SITE.taken, 60)
        assert_the_game_goes_on(api)
    assert {each.result()[0] for each in crowd} == {200}


@pytest.mark.parametrize("path", EXPORTS)
def test_exports_that_nobody_reads_hold_up_nothing_but_further_exports(api, start, monkeypatch, path):
    monkeypatch.setattr(lanes.DOWNLOADS, "width", CROWD)
    with ExitStack() as unread:
        for _ in range(CROWD):
            status, reply = start(path)
            unread.callback(reply.close)
            assert (status, bool(next(iter(reply)))) == (200, True)

        assert_the_game_goes_on(api)
        api.get("/v1/events").expect(200)
        assert_problem(api.get(EXPORTS[0]), 503, "unavailable")
    assert api.get(EXPORTS[0]).expect(200)["player"]["user_id"] == "kai"


def test_an_export_that_has_begun_outlasts_a_crowd_of_pages(start, monkeypatch):
    _, reply = start(EXPORTS[0])
    monkeypatch.setattr(sql._pages, "wait_seconds", 0.01)
    with ThreadPoolExecutor(1) as threads, ExitStack() as pages:
        for _ in range(sql._pages.width):
            pages.enter_context(sql._pages)
        body = threads.submit(b"".join, reply)
        with pytest.raises(TimeoutError):
            body.result(0.2)
    reply.close()
    assert body.result().endswith(b"}\n")


def test_a_page_on_another_origin_can_read_that_it_must_wait(api, start, monkeypatch):
    def full():
        raise Overloaded("Too many requests are waiting.")

    monkeypatch.setattr(lanes.LIVE, "enter", full)
    reply = api.get("/v1/scores")
    assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (503, "*")
    assert "Retry-After" in reply.headers["Access-Control-Expose-Headers"]
