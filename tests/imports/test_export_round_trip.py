import codecs
import csv
import io

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from scores.actions.publishing.requests import request_publish
from scores.actions.publishing.standings_export import standings_csv, teams_csv
from scores.queries.boards import catalog
from scores.queries.ranks.rankings import Selection
from scores.rules import limits
from scores.rules.api.refusals import Refusal
from scores.rules.text.spreadsheet_formulas import guard, unguard

PLAYERS = [("=1+1", '@SUM(A1),"x"', 3), ("007", "Zoë;=A1", 0), ("'-a", " +1", -5)]


def exported(*args):
    output = io.StringIO()
    call_command("export_standings", *args, stdout=output)
    return output.getvalue()


@pytest.fixture
def players(main, api):
    api.submit_batch([{"user_id": user, "name": name, "points": points} for user, name, points in PLAYERS])


def test_text_is_never_a_formula_and_scores_stay_numbers(players):
    assert list(csv.reader(io.StringIO(exported("main", "current")))) == [
        ["rank", "user_id", "name", "score"],
        ["1", "'=1+1", '\'@SUM(A1),"x"', "3"],
        ["2", "007", "Zoë;'=A1", "0"],
        ["3", "''-a", "' +1", "-5"],
    ]


def test_only_excel_gets_a_byte_order_mark(players):
    download = b"".join(standings_csv(Selection(catalog.board("main"))))
    assert download.startswith(codecs.BOM_UTF8 + b"rank,user_id,name,score\r\n")
    assert exported("main", "current", "--excel").encode() == download


def test_an_export_imports(api, players, load):
    before = exported("main", "current", "--excel")
    load(before, window="2024-05")
    assert exported("main", "2024-05", "--excel") == before


@settings(derandomize=True, database=None)
@given(st.text("'=-;\" a", max_size=8))
def test_the_guard_is_undone_exactly(text):
    assert unguard(guard(text)) == text
    assert not any(cell.lstrip(' "').startswith(("=", "-")) for cell in guard(text).split(";"))


def test_segments_and_versions(api, load, work, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_SIZE", 1)
    api.create_board("cup", segments=["eu"])
    load("user_id,points,segment\nann,3,eu\nbob,2,\ncy,1,eu\n", "cup", window="2024-05")
    board = catalog.board("cup")
    under_way = standings_csv(Selection(board, "2024-05"), excel=False)
    load("user_id,points\ncy,9\n", "cup", window="2024-05")
    request_publish(board, "2024-05", "more results", "tests")
    work()

    first = "rank,user_id,name,score\n1,ann,,3\n2,bob,,2\n3,cy,,1\n"
    assert b"".join(under_way).decode() == exported("cup", "2024-05", "--version", "1") == first
    assert exported("cup", "2024-05").splitlines()[1] == "1,cy,,10"
    assert exported("cup", "2024-05", "--segment", "eu").splitlines()[1:] == ["1,ann,,3", "2,cy,,1"]


def test_a_wrong_selection_is_refused_before_any_output(main):
    with pytest.raises(Refusal, match="no segment"):
        standings_csv(Selection(catalog.board("main"), segment="eu"))
    with pytest.raises(CommandError, match="no window 'May'"):
        exported("main", "May")


@pytest.mark.parametrize("operator", ["sum", "best", "latest", "earliest"])
@pytest.mark.parametrize("row_metadata", [None, ["car"]])
def test_an_export_gives_the_same_ranking_as_totals(api, load, operator, row_metadata):
    for slug in ("old", "new"):
        api.create_board(
            slug,
            **{"operator": operator, "order": "asc", "ties": "first", "min_events": 2},
            **{"decimals": 3, "format": "duration", "row_metadata": row_metadata},
            tiebreaks=[{"name": "fuel", "decimals": 3}],
        )
    laps = [("zoe", "83.456"), ("ann", "83.456"), ("bob", "1.2"), ("cy", "3723")] * 2
    details = {"tiebreaks": {"fuel": "1.5"}, "metadata": {"car": "red;=1", "ip": "private"}}
    for minute, (user_id, lap) in enumerate(laps):
        api.submit(user_id, lap, "old", occurred_at=f"2024-05-14T12:0{minute}:00Z", **details).expect(201)

    before = exported("old", "2024-05")
    header, _, second, *_ = csv.reader(io.StringIO(before))
    assert header == [
        "rank",
        "user_id",
        "name",
        "score",
        "fuel",
        *(["occurred_at", "metadata"] if row_metadata else []),
    ]
    assert second[1:5] == (
        ["zoe", "", "2:46.912", "3.000"] if operator == "sum" else ["zoe", "", "1:23.456", "1.500"]
    )
    assert ";" not in before
    load(before, "new", window="2024-05", totals=True)
    assert exported("new", "2024-05") == before
    assert load(before, "new", window="2024-05", totals=True).new == 0


def test_without_its_times_an_export_of_sums_keeps_its_ties(api, load):
    for slug in ("old", "new"):
        api.create_board(slug, ties="first", row_metadata=[])
    for day, (user_id, points) in enumerate([("z", 5), ("q", 5), ("z", 0)], 1):
        api.submit(user_id, points, "old", occurred_at=f"2024-05-0{day}T00:00:00Z").expect(201)
    load(exported("old", "2024-05"), "new", window="2024-05", totals=True, columns={"occurred_at": ""})
    assert api.top("new", window="2024-05") == [(1, "z", 5), (2, "q", 5)]


def test_a_live_export_has_each_player_once_however_they_move(api, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_SIZE", 1)
    api.create_board("cup", teams=True)
    for user_id, points in (("ann", 3), ("bob", 2), ("cy", 1)):
        api.submit(user_id, points, "cup", team=user_id.upper()).expect(201)
    selection = Selection(catalog.board("cup"))
    players, teams = standings_csv(selection, excel=False), teams_csv(selection, excel=False)
    begun = [next(export) + next(export) for export in (players, teams)]
    api.submit("cy", 9, "cup", team="CY").expect(201)
    api.submit("ann", -9, "cup", team="ANN").expect(201)

    assert begun[0] + b"".join(players) == b"rank,user_id,name,score\n1,ann,,3\n2,bob,,2\n3,cy,,1\n"
    assert begun[1] + b"".join(teams) == b"rank,team,score,players\n1,ANN,3,1\n2,BOB,2,1\n3,CY,1,1\n"
    assert exported("cup", "current", "--team", "CY").splitlines()[1:] == ["1,cy,,10"]
