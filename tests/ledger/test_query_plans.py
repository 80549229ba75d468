"""Searches that MariaDB would plan badly, by how many rows they read."""

import pytest

from players.models import Player
from scores.ledger.search import has_played_on
from scores.ledger.seats import is_seated_in
from scores.models import Seat, Window
from scores.queries.boards import catalog
from stores import bulk

pytestmark = pytest.mark.only_on("mariadb")


def rows_read(way="next"):
    return int(bulk.fetch(f"SHOW SESSION STATUS LIKE 'Handler_read_{way}'")[0][1])


def test_whether_a_player_has_played_is_not_found_by_reading_the_board(api, work):
    api.create_board("other")
    api.submit_batch([{"user_id": f"p{number % 50}", "points": 1} for number in range(1_000)])
    api.submit_batch([{"user_id": f"q{number}", "points": 1} for number in range(500)], "other")
    work()
    bulk.fetch("ANALYZE TABLE scores_event, scores_total, players_player")
    played = Player.objects.filter(has_played_on(catalog.board("main").id), user_id__contains="q49")

    before = rows_read()
    assert not list(played)
    assert rows_read() - before < 1_000


def test_a_small_league_is_not_searched_by_reading_every_namesake(api, work):
    api.submit("ann", 1).expect(201)
    work()
    window = Window.objects.first()
    Player.objects.bulk_create(Player(user_id=f"p{number}") for number in range(2_000))
    player = Player.objects.get(user_id="p999")
    Seat.objects.create(board=window.board, player=player, start=window.start, window=window, tier=0, group=1)
    bulk.fetch("ANALYZE TABLE scores_seat, players_player")
    seated = Player.objects.filter(is_seated_in(window), user_id__range=("p", "q")).order_by("user_id")

    ways = "key", "next", "rnd_next"
    before = sum(map(rows_read, ways))
    assert list(seated[:50]) == [player]
    assert sum(map(rows_read, ways)) - before < 100
