"""Pages that must not say what is not so."""

import time_machine

from scores.models import Window
from tests.admin.support import LAST_YEAR, board_pk, player_pk
from tests.support.history import ban, correct, prune, publish, score


def test_deleting_a_pruned_board_names_its_totals(admin, published):
    assert "deletes 3 events, 1 window" in admin.read("scores_board_delete", board_pk())
    assert prune("2025-07-01T00:00:00Z") == 3
    assert "deletes the totals of all its pruned events, 1 window" in admin.read(
        "scores_board_delete", board_pk()
    )


def test_comparing_backwards_says_what_the_older_version_lacks(api, admin, work, published):
    api.submit("cat", 50, occurred_at=LAST_YEAR).expect(201)
    correct(api, "revoke", "ann-1").expect(200)
    work()
    publish(api, work, published.key)
    forwards, backwards = (
        admin.read("scores_window_compare", published.pk, old=old, new=3 - old) for old in (1, 2)
    )
    for words in ("Without 1 late event", "Not yet done in version 1: Revoked the event"):
        assert (words in forwards, words in backwards) == (False, True)


def test_correcting_a_banned_player_leaves_nothing_to_review(api, work, published):
    ban(api, "ann")
    publish(api, work, published.key)
    for action in ("revoke", "restore"):
        correct(api, action, "ann-1").expect(200)
        work()
        assert not Window.objects.get(pk=published.pk).changed


def test_a_player_s_page_has_their_last_move_and_says_that_a_ban_counts_for_no_team(api, admin, work):
    league = {"size": 2, "tiers": ["Tin", "Gold"], "promote": 1, "relegate": 1}
    api.create_board("cup", teams=True, league=league)
    with time_machine.travel(LAST_YEAR):
        score(api, {"ann": 2, "bob": 1}, "cup", team="red")
        work()
        assert "Promoted" not in admin.read("players_player_change", player_pk("ann"))
    work()
    assert "When they next play Gold Promoted" in admin.read("players_player_change", player_pk("ann"))
    page = admin.read("players_player_change", player_pk("bob"))
    assert ("Relegated" in page, "do not count for their teams" in page) == (False, False)
    ban(api, "bob")
    assert "do not count for their teams" in admin.read("players_player_change", player_pk("bob"))
