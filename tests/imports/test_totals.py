"""A file of the scores that players should now have."""

from datetime import UTC, datetime

import pytest
from django.db import OperationalError

from scores.imports import store
from scores.models import Event, UnfinishedImport, Window
from scores.rules.api.refusals import Refusal
from scores.rules.limits import MAX_SCORE
from stores.errors import Unavailable


@pytest.fixture
def totals(load):
    def totals(rows, header="user_id,points", window="current", **options):
        return load("\n".join([header, *rows.split()]), "cup", window=window, totals=True, **options)

    return totals


def test_moving_in_changes_each_window_alone(api, totals):
    api.create_board("cup", periods=["all_time", "weekly"], min_points=0, max_points=10)
    for points, window in ((9000, "all"), (300, "weekly"), (9100, "all")):
        totals(f"a,{points}", window=window)
    assert (api.top("cup"), api.top("cup", window="weekly")) == ([(1, "a", 9100)], [(1, "a", 300)])
    assert Window.objects.count() == 2


@pytest.mark.parametrize("operator", ["sum", "latest", "earliest"])
def test_a_total_can_return_to_an_earlier_value(api, totals, operator):
    api.create_board("cup", operator=operator, corrections="automatic")
    for window in ("current", "2024-05"):
        totals("b,1510 a,1500", window=window)
        for rating in (1520, 1500, 1520, 1500):
            assert [totals(f"a,{rating}", window=window).new for _ in "12"] == [1, 0]
            assert api.standing("a", "cup", window=window)["score"] == rating
        assert api.standing("b", "cup", window=window)["score"] == 1510


def test_without_totals_a_returning_rating_is_refused(api, load, totals):
    api.create_board("cup", operator="latest", periods=["all_time"])
    for rows in ("a,1500\nb,1510", "a,1520"):
        load(f"user_id,points\n{rows}", "cup", window="all")
    with pytest.raises(Refusal, match=r"line 2: equals a row .* --totals"):
        load("user_id,points\na,1500", "cup", window="all")
    totals("a,1500")
    assert api.top("cup") == [(1, "b", 1510), (2, "a", 1500)]


@pytest.mark.parametrize(("operator", "score"), [("sum", 13), ("latest", 3), ("earliest", 10), ("best", 10)])
def test_totals_take_live_events_into_account_and_play_goes_on(api, totals, operator, score):
    api.create_board("cup", operator=operator)
    api.submit("a", 7, "cup").expect(201)
    totals("a,10 b,0")
    assert api.top("cup") == [(1, "a", 10), (2, "b", 0)]
    assert api.submit("a", 3, "cup").expect(201)["score"] == score


def test_a_best_cannot_be_lowered(api, totals):
    api.create_board("cup", operator="best", tiebreaks=[{"name": "stars"}])
    totals("a,5,2 b,5,2", "user_id,points,stars")
    with pytest.raises(Refusal, match=r"line 3, column points: no added event .* another best result"):
        totals("a,5,3 b,5,1", "user_id,points,stars")
    assert Event.objects.count() == 2


def test_a_tie_break_without_a_column_stays(api, totals):
    api.create_board("cup", tiebreaks=[{"name": "goals"}, {"name": "cards", "order": "asc"}])
    api.submit("a", 3, "cup", tiebreaks={"goals": 2, "cards": 1}).expect(201)
    totals("a,3,5", "user_id,points,cards")
    assert api.standing("a", "cup").items() >= {"score": 3, "tiebreaks": {"goals": 2, "cards": 5}}.items()


@pytest.mark.parametrize("operator", ["sum", "best", "latest", "earliest"])
def test_segments_and_the_whole_board_in_one_file(api, totals, operator):
    api.create_board("cup", operator=operator, segments=["eu", "us"])
    for whole, eu in ((10, 4), (10, 5), (12, 5)):
        rows = f"a,{whole}, a,{eu},eu a,3,us"
        totals(rows, "user_id,points,segment")
        assert [api.standing("a", "cup", segment=part)["score"] for part in ("eu", "us")] == [eu, 3]
        assert api.standing("a", "cup")["score"] == whole
        assert totals(rows, "user_id,points,segment").new == 0
    totals("b,2", segment="us")
    assert api.top("cup", segment="us") == [(1, "a", 3), (2, "b", 2)]


NO_TOTALS = [
    ("a,1", {"window": None}, "window: is required with --totals"),
    ("b,1 b,2", {}, "line 3, column user_id: has a total already, on line 2"),
    ("a,1,e", {"header": "user_id,points,event_id"}, "line 2, column event_id: names an event"),
    ("a,1,no", {"header": "user_id,points,verified"}, "line 2, column verified: must not be false"),
    (f"a,{MAX_SCORE}", {}, "line 2, column points: would need an event beyond"),
]


def test_what_cannot_be_a_total_is_refused(api, totals):
    api.create_board("cup")
    api.submit("a", -1, "cup").expect(201)
    for rows, options, message in NO_TOTALS:
        with pytest.raises(Refusal, match=message):
            totals(rows, **options)


def test_totals_that_were_cut_short_are_finished_by_repeating_them(api, totals, monkeypatch):
    def fail_once_storing(share):
        if Event.objects.exists():
            raise OperationalError("gone away")

    api.create_board("cup", min_events=2)
    monkeypatch.setattr(store, "CHUNK_SIZE", 1)
    with pytest.raises(Unavailable, match="Stopped after 1 of 4"):
        totals("a,5 b,3", progress=fail_once_storing)
    assert totals("b,3 a,5").new == 3
    assert api.top("cup") == [(1, "a", 5), (2, "b", 3)]
    assert not UnfinishedImport.objects.exists()


def revoke(api, **which):
    api.post("/v1/boards/cup/corrections", {"action": "revoke", "reason": "cheat", **which}).expect(200)


def test_a_revoked_best_does_not_come_back(api, totals):
    api.create_board("cup", operator="best", tiebreaks=[{"name": "stars"}])
    totals("cheat,999,2", "user_id,points,stars")
    revoke(api, user_id="cheat")
    with pytest.raises(Refusal, match=r"line 3, column points: was revoked, as event total-.* restore"):
        totals("a,1,1 cheat,999,2", "user_id,points,stars")
    assert totals("cheat,999,1", "user_id,points,stars").new == 1
    assert totals("cheat,999,2", "user_id,points,stars", window="2024-05").new == 1


def test_a_revoked_sum_comes_back_with_a_note(api, totals):
    api.create_board("cup")
    totals("a,999")
    revoke(api, user_id="a")
    assert totals("a,999").notes == ["Totals add again what was revoked, as on line 2."]


def test_the_events_of_one_total_are_revoked_together(api, totals):
    api.create_board("cup", operator="best", min_events=3)
    totals("a,9999 b,5")
    for _ in range(3):
        api.submit("a", 10, "cup").expect(201)
    (proof,) = set(Event.objects.filter(points=9999).values_list("proof_ref", flat=True))
    revoke(api, proof_ref=proof)
    assert api.top("cup") == [(1, "a", 10), (2, "b", 5)]


def test_equal_sums_are_in_the_order_in_which_they_were_reached(api, totals):
    api.create_board("cup", ties="first")
    totals("a,5 b,10")
    totals("z,10 a,10 b,10 zed,0 amy,0")
    assert [user_id for _, user_id, _ in api.top("cup")] == ["b", "z", "a", "amy", "zed"]


def test_totals_move_a_player_only_if_they_name_another_place(api, load, totals):
    def after(rows):
        added = totals(rows, "user_id,points,team").new
        return added, {row["team"]: row["score"] for row in api.get("/v1/boards/cup/teams").json["items"]}

    api.create_board("cup", teams=True, membership="latest")
    assert [after("ann,10,red") for _ in "12"] == [(1, {"red": 10}), (0, {"red": 10})]
    assert after("ann,12,") == (1, {"red": 12})
    assert after("ann,12,blue") == (1, {"blue": 12})
    with pytest.raises(Refusal, match="another team"):
        after("ann,12,red ann,12,green")

    api.submit("bob", MAX_SCORE - 5, "cup", team="red").expect(201)
    with pytest.raises(Refusal, match="team red"):
        load(
            f"user_id,points,team,occurred_at\nann,1,red,{datetime.now(UTC).isoformat()}", "cup", window=None
        )
