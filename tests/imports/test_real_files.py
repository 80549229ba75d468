"""What results from elsewhere have in them, beside results."""

import pytest
from django.core.management import CommandError, call_command

from scores.rules.api.refusals import Refusal

LAPS = {"operator": "best", "order": "asc", "format": "duration", "decimals": 3, "periods": ["all_time"]}


def test_rows_without_a_result_and_placeholders(api, load):
    api.create_board("laps", **LAPS)
    with pytest.raises(Refusal, match="has no row with a result"):
        load("user_id,points\na,-\nb,n/a\nc,D.N.S.\nd,\u2014\ne,--:--.---", "laps", window="all")
    with pytest.raises(Refusal, match="has no row with a result"):
        load("user_id,points\na,DNF (engine)\nb,DSQ - 1:30.5\nc,Ret: lap 12\nd,\\N", "laps", window="all")
    with pytest.raises(Refusal, match="line 3, column points: must be a time above 0"):
        load("user_id,points\na,1:30.5\nb,0:00.000\nc,-1", "laps", window="all")
    with pytest.raises(Refusal, match="line 2, column points"):
        load("user_id,points\na,#N/A\nb,5", "laps", window="all")

    report = load("user_id,points\na,61.5\nb,DNF\nc,", "laps", window="all")
    assert (report.rows, report.new, report.duplicates) == (3, 1, 0)
    assert report.notes == ["Rows with no result, which add no event: 2, the first on line 3."]
    assert api.top("laps") == [(1, "a", 61.5)]


def test_ids_that_look_the_same_are_refused_unless_one_insists(api, load):
    api.create_board("cup", teams=True)
    for one, other in (("Zo\xeb,x", "Zoe\u0308,x"), ("A B,x", "A\xa0B,x"), ("a,Red", "b,Red\u200b")):
        content = f"user_id,team,points\n{one},1\nzoe,y,1\n{other},2"
        with pytest.raises(
            Refusal, match=r"line 4, column \w+: .* looks the same as .* on line 2.* --keep-similar"
        ):
            load(content, "cup", window="current")
    assert load(content, "cup", window="current", keep_similar_ids=True).new == 3


def test_the_proposed_mapping_gives_the_right_rating_and_is_remembered(api, tmp_path, capsys):
    api.create_board("elo", operator="latest", periods=["all_time"])
    path = tmp_path / "ratings.csv"
    path.write_text("Player,Rating,Date\nann,1600,2024-06-02\nann,1500,2024-05-14\n")
    chosen = ["--column", "user_id=Player", "--column", "points=Rating"]
    for given in ([], chosen, [*chosen, "--window=all"]):
        with pytest.raises(
            CommandError, match=f"with {' '.join(chosen)} --column occurred_at=Date$"
        ) as refused:
            call_command("import_scores", "elo", path, *given)
    call_command("import_scores", "elo", path, *str(refused.value).rpartition(" with ")[2].split())
    assert api.top("elo") == [(1, "ann", 1600)]

    path.write_text("July\nPLAYER;RATING;DATE\nann;1700;1.7.2024\n")
    call_command("import_scores", "elo", path)
    assert "--column points=RATING --column user_id=PLAYER" in capsys.readouterr().out
    assert api.top("elo") == [(1, "ann", 1700)]


def test_a_combined_board_is_refused_before_the_file_is_read(api, load):
    api.create_board("laps", **LAPS)
    api.create_board("campaign", **LAPS, sources={"boards": ["laps"]})
    with pytest.raises(Refusal, match=r"^board: campaign is combined .* one of its sources"):
        load("Who,What\nann,5", "campaign")


def test_rows_older_than_the_retention_come_with_a_warning(api, load):
    api.create_board("short", retention_days=90)
    assert load("user_id,points\na,1", "short", window="current").notes == []
    assert "retention is 90 days" in load("user_id,points\na,1", "short", window="2024-05").notes[0]
