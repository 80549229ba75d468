"""No page makes more queries as boards are added, and each can reach any of them."""

from unittest.mock import patch

import pytest
from django.db import connection

from scores.actions.setup.keys import create_key
from scores.admin.boards import board_search
from scores.admin.overview import queries as overview_queries
from scores.admin.overview import views as overview
from scores.admin.players import views as players
from scores.admin.shared import pickers
from scores.admin.shared.base import url
from scores.ledger import search
from scores.models import Activity, ApiKey, Board, Event
from scores.rules.windows.times import HOUR, MINUTE
from stores import clock
from stores.short_cache import ShortCache
from tests.admin.support import board_pk, event_pk, player_pk, words
from tests.support.queries import sql_cursors
from tests.test_cost_of_boards import add_boards, send


@pytest.mark.only_on("mariadb")
def test_pages_make_no_more_queries_with_more_boards(api, admin, work, monkeypatch):
    monkeypatch.setattr(board_search, "SEARCHED_BY_EVENT_ID", 10)
    monkeypatch.setattr(overview, "BOARDS_PER_PAGE", 5)
    api.submit("ann", 1, event_id="win", proof_ref="match", verified=False).expect(201)

    def cost(address):
        with sql_cursors() as opened:
            assert admin.get(address).status_code == 200
        return len(opened)

    def costs(numbers):
        add_boards(numbers)
        send(api, numbers)
        create_key(f"from {numbers[0]}", "read", [f"b{number}*" for number in numbers])
        work()
        Activity.objects.exclude(board=board_pk()).delete()  # they have been idle since
        lists = ["board", "event", "window", "apikey", "job", "auditentry"]
        addresses = [
            url("index"),
            *(url(f"scores_{model}_changelist") for model in lists),
            *(url("scores_event_changelist", q=text) for text in ("win", "match", "ann")),
            url("scores_event_changelist", state=1),
            url("scores_event_change", event_pk("win")),
            url("scores_event_correct", action="revoke", proof_ref="match"),
            url("scores_auditentry_changelist", q="tests"),
            url("scores_board_choices"),
            url("scores_board_delete", board_pk()),
            url("scores_apikey_add"),
            url("players_player_change", player_pk("ann")),
        ]
        return {address: min(cost(address), cost(address)) for address in addresses}  # one may fill a cache

    few, many = costs(range(30)), costs(range(30, 240))
    assert many == few


def test_lists_search_and_page(api, admin, work, monkeypatch):
    for module, size in ((overview, "BOARDS_PER_PAGE"), (pickers, "PAGE_SIZE"), (players, "BOARDS")):
        monkeypatch.setattr(module, size, 2)
    monkeypatch.setattr(board_search, "SEARCHED_BY_EVENT_ID", 2)
    add_boards(range(6))
    send(api, [4, 4, 4, 2, 2])
    send(api, [5], event_id="win", proof_ref="match")
    work()

    def overview_of(**query):
        summaries = admin.get(url("index", **query)).context["summaries"]
        return [f"{summary.board.slug} {spark['total']}" for summary, spark in summaries]

    pages = [overview_of(page=page) for page in (1, 2, 3, 4)]
    assert pages == [["b4 3", "b2 2"], ["b5 1", "b0 0"], ["b1 0", "b3 0"], ["main 0"]]
    assert overview_of(q="AI") == ["main 0"]

    def choices(**query):
        page = admin.get(url("scores_board_choices", **query)).context
        return [choice.key for choice in page["choices"]], page["after"]

    assert choices(q="b", after="b1") == (["b2", "b3"], "b3")
    assert choices(player=player_pk("regular"), after="b2") == (["b4", "b5"], None)
    ranks = admin.get(url("players_player_change", player_pk("regular"), page=2)).context["ranks"]
    assert len(ranks) == 1

    assert "only on the 2 busiest boards" in admin.read("scores_event_changelist", q="win")
    assert "Counted" in admin.read("scores_event_changelist", q="win", board=board_pk("b5"))
    assert "Counted" in admin.read("scores_event_changelist", q="match")
    gone = board_pk("b5")
    api.delete("/v1/boards/b5", confirm="b5").expect(204)
    assert len(admin.get(url("scores_event_changelist")).context["statuses"]) == 5
    assert (
        admin.get(url("scores_event_correct", action="revoke", proof_ref="match", board=gone)).status_code
        == 404
    )


@pytest.mark.only_on("sqlite")
def test_a_key_takes_patterns(admin):
    assert "There is no board" in admin.send("scores_apikey_add", name="k", scope="read", boards="track-")
    admin.send("scores_apikey_add", name="k", scope="history", boards="track-*, main", unmatched="track-*")
    assert ApiKey.objects.get(name="k").prefixes == ["track-"]
    assert "track-*, main" in admin.read("scores_apikey_changelist")


def test_a_key_for_many_boards_is_cut_short_and_links_to_them_all(api, admin, staff):
    add_boards(range(10, 31))
    create_key("wide", "read", ["cup-*", *(f"b{number}" for number in range(10, 30))])
    assert "b21 and 9 more." in admin.read("scores_auditentry_changelist")
    api.delete("/v1/boards/b10", confirm="b10").expect(204)

    page = admin.get(url("scores_apikey_changelist", q="wide"))
    (key,) = page.context["cl"].result_list
    assert len(key.first_boards) == 3
    assert "cup-*, b11, b12 and 17 more (no board matches cup-* yet)" in words(page)
    address = url("scores_board_changelist", key=key.pk)
    assert address in page.text

    page = admin.get(address)
    assert [board.slug for board in page.context["boards"]] == [f"b{number}" for number in range(11, 30)]
    assert "also covers every board that matches cup-*." in words(page)
    assert staff("Viewers").get(address).status_code == 403


@pytest.mark.only_on("mariadb")
def test_a_refresh_of_the_week_does_not_read_every_boards_week(admin, mariadb, monkeypatch):
    monkeypatch.setattr(overview, "BOARDS_PER_PAGE", 1)
    monkeypatch.setattr(overview_queries, "_settled_counts", ShortCache(1_000, most=1))
    now = clock.now()
    monkeypatch.setattr(clock, "now", lambda: now)
    add_boards(range(20))
    minute = now // MINUTE * MINUTE
    rows = Activity.objects.bulk_create(
        Activity(board=board, minute=minute - hours * HOUR, events=1)
        for board in Board.objects.all()
        for hours in range(150)
    )
    mariadb.query(f"ANALYZE TABLE {connection.settings_dict['NAME']}.scores_activity")

    def rows_read():
        return sum(int(count) for _, count in mariadb.query("SHOW GLOBAL STATUS LIKE 'Handler_read%'"))

    assert "3,150 in the last week" in admin.read("index", span="week")
    Activity.objects.filter(minute=minute).update(events=2)
    before = rows_read()
    assert "3,171 in the last week" in admin.read("index", span="week")
    assert rows_read() - before < len(rows)


@pytest.mark.only_on("sqlite")
def test_a_players_newest_events_are_read_from_few_boards(api, admin, work, monkeypatch):
    monkeypatch.setattr(players, "EVENTS", 2)
    add_boards(range(5))
    send(api, range(5))
    work()
    newest = list(Event.objects.order_by("-pk"))

    def events(**query):
        page = admin.get(url("players_player_change", player_pk("regular"), **query)).context
        return [status.event for status in page["statuses"]], page["next_from"]

    with patch.object(search, "events_of", wraps=search.events_of) as events_of:
        assert events() == (newest[:2], newest[2].pk)
    assert len(events_of.call_args.args[1]) == 3
    assert events(**{"from": newest[2].pk}) == (newest[2:4], newest[4].pk)
