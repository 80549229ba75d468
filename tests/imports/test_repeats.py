"""Rows without a time or an id that equal rows of another file."""

import pytest
from django.db import OperationalError

from scores.imports import store
from scores.models import Event, ImportRun, UnfinishedImport
from scores.rules.api.refusals import Refusal
from stores.errors import Unavailable

ROUND_1 = "user_id,points,Round\na,15,1\nb,9,1\n"
ROUND_2 = "user_id,points,Round\na,15,2\nb,4,2\n"


@pytest.fixture
def play(api, load):
    api.create_board("cup", periods=["all_time"])
    return lambda content, **options: load(content, "cup", window="all", **options)


@pytest.mark.parametrize(("repeats", "score"), [("count", 30), ("skip", 15)])
def test_they_are_refused_until_one_says_what_they_are(api, play, repeats, score):
    play(ROUND_1)
    with pytest.raises(Refusal, match=r"line 2: equals a row of an earlier, different file.* --repeats"):
        play(ROUND_2)
    play(ROUND_2, repeats=repeats)

    for again in (ROUND_1, ROUND_2, "Points;User ID\n4;b\n15.0;a"):
        assert [play(again, repeats=asked).new for asked in (None, "count", "skip")] == [0, 0, 0]
    assert api.top("cup") == [(1, "a", score), (2, "b", 13)]


def test_each_different_file_counts_them_again(api, play):
    for rows in ("a,1", "a,1\na,1", "a,1\na,1\nb,1", "b,1"):
        play(f"user_id,points\n{rows}", repeats="count")
    assert api.top("cup") == [(1, "a", 5), (2, "b", 2)]


def test_an_import_that_was_cut_short_is_finished_even_after_another(api, play, monkeypatch):
    def fail_after_two_rows(share):
        if Event.objects.count() == 4:
            raise OperationalError("gone away")

    play(ROUND_1)
    monkeypatch.setattr(store, "CHUNK_SIZE", 1)
    content = "user_id,points\nc,1\na,15\nb,9\nd,2\n"
    with pytest.raises(Unavailable, match="Stopped after 2 of 4"):
        play(content, repeats="count", progress=fail_after_two_rows)
    play("user_id,points\nd,2\n")
    assert play(content, repeats="count").new == 2
    assert api.top("cup") == [(1, "a", 30), (2, "b", 18), (3, "d", 4), (4, "c", 1)]
    assert not UnfinishedImport.objects.exists()


def test_a_file_that_format_1_imported_is_still_a_duplicate(play):
    play(ROUND_1)
    ImportRun.objects.all().delete()
    play("user_id,points\nc,1\n")
    assert play(ROUND_1).new == play(ROUND_1, repeats="count").new == 0
    for different in (ROUND_2, "user_id,points\na,15\n"):
        with pytest.raises(Refusal, match="line 2: equals a row"):
            play(different)


def test_the_season_so_far_knows_the_copies_that_were_counted(api, play):
    play(ROUND_1)
    play(ROUND_2, repeats="count")
    season = "user_id,points\na,15\nb,9\na,15\nb,4\n"
    assert play(season, repeats="skip").new == 0
    for rounds in (1, 2):
        assert [play(season + "a,15\n" * rounds, repeats="skip").new for _ in "12"] == [1, 0]
    assert [play("user_id,points" + "\na,15" * 5, repeats="count").new for _ in "12"] == [5, 0]
    assert api.top("cup") == [(1, "a", 9 * 15), (2, "b", 13)]


def test_a_decision_that_stands_against_the_option_is_explained(play):
    play(ROUND_1)
    assert not any("stands" in note for note in play(ROUND_2, repeats="skip").notes)
    assert "repeats skipped, and that stands" in play(ROUND_2, repeats="count").notes[-1]


def test_two_rounds_with_the_same_scores_are_two_files(api, play):
    play(ROUND_1)
    same_scores = ROUND_1.replace(",1\n", ",2\n")
    with pytest.raises(Refusal, match="line 2: equals a row of an earlier, different file"):
        play(same_scores)
    assert [play(each, repeats="count").new for each in (same_scores, same_scores, ROUND_1)] == [2, 0, 0]
    assert api.top("cup") == [(1, "a", 30), (2, "b", 18)]


def test_a_file_that_is_mapped_another_way_is_still_the_same_file(api, play):
    match = "Home,Away,For,Against,Round\na,b,3,1,7\nb,a,2,4,0\n"
    home = {"user_id": "Home", "points": "For"}
    number = play(match, columns=home).number
    for other in ({"proof_ref": "Round"}, {"points": "Against"}, {"user_id": "Away"}):
        with pytest.raises(Refusal, match=f"already imported.* undo_import cup {number}, or use --again"):
            play(match.replace(",", ";"), columns=home | other)
    play(match, columns={"user_id": "Away", "points": "Against"})
    assert [play(match, columns=home | {"points": "Round"}, again=again).new for again in (True, False)] == [
        2,
        0,
    ]
    assert api.top("cup") == [(1, "a", 14), (2, "b", 3)]
