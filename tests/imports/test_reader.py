"""Files as people save them."""

from datetime import date, datetime

import pytest

from scores.imports import dates
from scores.rules.api.refusals import Refusal
from scores.rules.windows.periods import Calendar
from scores.rules.windows.times import parse_time, to_text
from tests.imports.support import read, workbook

NOON = datetime.fromisoformat("2024-05-14 12:00")


CLEAN = "user_id,points,occurred_at\n007,1200,2024-05-14T10:00:00Z\n"


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffUser ID;Points;Occurred At\r\n007;1.200,00;14.05.2024 12:00\r\n",
        "sep=;\nuser_id;points;occurred_at;;\n;;;;\n007;1200,00;2024-05-14 12:00;;\n;;;;\n",
        '"May, as played\n\nUSER-ID\tScore\toccurredAt\n\n007\t1 200\t5/14/24 12:00 PM',
        'user_id , points , occurred_at\r 007 , "1,200", 14 May 2024 12:00\r',
        ",rank,user_id,points,occurred_at,#date\n0,1,007,1200.0,2024-05-14 10:00:00+00,x\n",
    ],
)
def test_other_ways_to_save_a_file_give_the_same_events(content):
    assert read(content) == read(CLEAN)


def test_a_workbook_gives_the_same_events():
    rows = [["May"], [], ["User ID", "Points", "Occurred at"], [7, 1200.0, NOON]]
    assert read(workbook([["Read me"]], rows, formats=[("A4", "000")]), "may.xlsx") == read(CLEAN)


def test_every_field_is_read():
    (entry,), _ = read(
        "user_id,points,event_id,name,segment,proof_ref,metadata,verified\n"
        'Zoë,-5,e 1,"Zoë, Jr",EU,"two\nlines","{""laps"": 1.50}",FALSE'
    )
    assert (entry.user_id, entry.points, entry.event_id, entry.name) == ("Zoë", -5, "e 1", "Zoë, Jr")
    assert (entry.segment, entry.proof_ref, entry.metadata) == ("eu", "two\nlines", '{"laps":1.50}')
    assert entry.verified is False


def test_what_may_surprise_is_noted():
    assert read("user_id,points,Remarks\n1001.0,1,fine")[1] == [
        "Columns left out, as they hold no field: Remarks.",
        "Ids count as written: 1001.0 on line 2 is not player 1001.",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "file: has no header"),
        ("user_id,name\na,b", "line 1: the header has no column points"),
        ("user_id,points,ocurred_at", "line 1, column ocurred_at: .* rename it to occurred_at"),
        ("user_id,points,Timestamp", "column Timestamp: .* rename it to occurred_at"),
        ("user_id,points,evnt_id", "column evnt_id: .* rename it to event_id"),
        ("user_id,points,score", "column score: holds points, as column points does"),
        ("user_id,points\na,1,200", "line 2, column C: '200' has no heading"),
        ('user_id,points,proof_ref\na,1,"x\ny"\n\nb,x', "line 5, column points"),
        ('user_id,points\n"a,1\nb,2', "line 2: is not valid CSV"),
        (b"user_id,points\na,1\nZo\xeb,1", "line 3: is not UTF-8"),
        ("user_id,points\na,1\nb,2\nTotal,3", "line 4: is the total"),
        ("User ID,points\n7.65612E+16,1", "line 2, column User ID: .* rounded"),
        ("user_id,points,metadata\na,1,[]", "column metadata: must be a JSON object"),
        ("user_id,points,verified\na,1,maybe", "column verified: must be true or false"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(content, message):
    with pytest.raises(Refusal, match=message):
        read(content)


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ([[[76561198000000001, 1]]], "line 2, column user_id: a spreadsheet keeps 15 digits"),
        ([[[date(2024, 3, 1), 1]]], "has turned this into 2024-03-01"),
        ([[["#N/A", 1]]], "the spreadsheet's error #N/A"),
        ([[["a", 1.5]]], "must be an integer"),
        ([[["a", 1]], [["b", 1]]], "several sheets"),
    ],
)
def test_a_bad_workbook_is_refused_with_the_cause(sheets, message):
    with pytest.raises(Refusal, match=message):
        read(workbook(*([["user_id", "points"], *rows] for rows in sheets)), "scores.xlsx")


def test_a_damaged_workbook_is_refused():
    with pytest.raises(Refusal, match="not a readable xlsx"):
        read(workbook([["user_id", "points"]])[:-100], "scores.xlsx")


def test_chosen_headings_come_first_and_the_others_never_stop_the_import():
    content = "Results\nName;Points;Total Strokes;Date;Segment;Par;Par\nAnn;1;70;soon;Back 9;3;4\n"
    (entry,), notes = read(content, columns={"user_id": "Name", "points": "total strokes", "segment": ""})
    assert (entry.user_id, entry.points, entry.name, entry.segment) == ("Ann", 70, None, "")
    assert notes == ["Columns left out, as they hold no field: Points, Date, Segment, Par, Par."]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "line 2: the header has no column user_id or points. The headings found are 'Who', 'Laps'"),
        ({"user_id": "Who", "points": "Lap"}, "line 2: the header has no column 'Lap'. The headings found"),
        ({"player": "Who"}, "'player' is none of the fields user_id, points"),
    ],
)
def test_a_refusal_of_the_headings_lists_them(columns, message):
    rows = [["Results"], ["Who", "Laps"], ["ann", "3"]]
    with pytest.raises(Refusal, match=message):
        read("\n".join(map(";".join, rows)), columns=columns)
    with pytest.raises(Refusal, match=message):
        read(workbook(rows), "scores.xlsx", columns=columns)


def test_each_tie_break_has_a_column():
    board = {
        "tiebreaks": [{"name": "goal_difference"}, {"name": "time", "format": "duration", "decimals": 1}]
    }
    (entry,), _ = read("user_id,points,T,Goal Difference\na,3,1:00.5,-1", board=board, columns={"time": "T"})
    assert entry.tiebreaks == (-1, 605)
    assert read("user_id,points,time\na,3,1", board=board)[1] == [
        "Tie-breaks that have no column, and so do not change: goal_difference."
    ]
    with pytest.raises(Refusal, match="rename it to goal_difference"):
        read("user_id,points,goal_diff\na,3,1", board=board)
    with pytest.raises(Refusal, match="no column goal_difference or time"):
        read("user_id,points\na,3", board=board | {"operator": "best"})
    with pytest.raises(Refusal, match="line 2, column Time: must have at most 1 decimal"):
        read("user_id,points,Time\na,3,1.25", board=board)


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("a,5 b,3 c,4 Gesamt,12", 5),
        ("a,5 b,3 c,4 Guztira,12", 5),
        ("a,5 Итого:,5 b,1", 3),
        ("Total,8 a,5 b,3", 2),
    ],
)
def test_a_row_of_totals_is_refused_in_any_language_unless_one_insists(rows, line):
    content = "\n".join(["user_id,points", *rows.split()])
    with pytest.raises(Refusal, match=rf"line {line}: is the total .* --keep-sum-row"):
        read(content)
    assert len(read(content, keep_sum_row=True)[0]) == len(rows.split())


@pytest.mark.parametrize(
    "content",
    [
        "user_id,points a,1 b,2 c,3",
        "user_id,points a,1 b,2 c,3 d,6 e,1",
        "user_id,points a,1 b,2 c,-3 d,0",
        "user_id,points a,1 b,2 c,3 a,6",
        "rank,user_id,points 1,a,1 2,b,2 3,c,3 4,d,6",
        "event_id,user_id,points 1,a,1 2,b,2 3,c,3 4,d,6",
    ],
)
def test_a_sum_by_chance_is_a_player(content):
    assert len(read(content.replace(" ", "\n"))[0]) == content.count(" ")


def moment(cell, order=None):
    return to_text(parse_time(dates.moment(cell, Calendar("Europe/Paris"), order)))


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("2024-05-14", "2024-05-13T22:00:00Z"),
        ("2024/1/2 9:05", "2024-01-02T08:05:00Z"),
        ("2024-05-14t13:05:07.123456z", "2024-05-14T13:05:07.123456Z"),
        ("2024-05-14 13:05:07 UTC", "2024-05-14T13:05:07Z"),
        ("2024-10-27 02:30+0100", "2024-10-27T01:30:00Z"),
        ("2024/05/14 1:05:22 PM GMT+2", "2024-05-14T11:05:22Z"),
        ("2024/05/14 1:05 PM GMT+5:30", "2024-05-14T07:35:00Z"),
        ("01.02.2024", "2024-01-31T23:00:00Z"),
        ("04/04/2024 12:30 am", "2024-04-03T22:30:00Z"),
        ("Wednesday, August 14th, 2024 1:05 PM", "2024-08-14T11:05:00Z"),
        ("14-May-24", "2024-05-13T22:00:00Z"),
    ],
)
def test_spellings_of_a_time(cell, meant):
    assert moment(cell) == meant


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("01/02/2024", "ambiguous: write 2024-01-02 or 2024-02-01"),
        ("2024-10-27 02:30", r"ambiguous, .* 2024-10-27T02:30:00\+02:00 or 2024-10-27T02:30:00\+01:00"),
        ("24-05-14", "ambiguous: write 2014-05-24 or 2024-05-14"),
        ("2024-03-31 02:30", "does not exist"),
        *(
            (cell, "must be a date")
            for cell in ("2024-02-30", "2024-05-14 25:00", "13:05", "45426", "May 2024")
        ),
        ("2024-05-14 13:05 CET", "must be a date"),
    ],
)
def test_a_doubtful_time_is_refused(cell, message):
    with pytest.raises(ValueError, match=message):
        moment(cell)


def test_the_order_of_day_and_month_can_be_given():
    assert moment("01/02/2024 13:00", "day-first") == "2024-02-01T12:00:00Z"
    assert moment("01/02/2024 13:00", "month-first") == "2024-01-02T12:00:00Z"


def test_unix_times_are_read_when_asked_for():
    assert moment("1715691900", "unix") == moment(1715691900, "unix") == "2024-05-14T13:05:00Z"
    assert moment(1715691900.25, "unix") == "2024-05-14T13:05:00.250000Z"
    with pytest.raises(ValueError, match="--dates unix"):
        moment("1715691900")
    with pytest.raises(ValueError, match="milliseconds"):
        moment("1715691900000", "unix")


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("a,12.3/b,4.1/c,5.2/Total,21.7", 5),
        ("a,5/b,3/c,4/Total red,12/d,1/e,2/Total blue,3/Grand Total,15", 5),
        ("Total red,8/a,5/b,3/Total blue,3/d,1/e,2", 2),
        ("Ann,5/Bob,3/Cy,4/Season total,12/Average,4", 5),
        ("Ann,5/Bob,3/Cy,4/Average,4/Total,12", 6),
    ],
)
def test_a_total_may_be_rounded_or_have_a_longer_label(rows, line):
    with pytest.raises(Refusal, match=rf"line {line}: is the total .* --keep-sum-row"):
        read("user_id,points\n" + rows.replace("/", "\n"), board={"decimals": 1})


@pytest.mark.parametrize("last", ["Total,8,all", ",8,", ",8,Total", "Season total,8,-", "Total,8 pts,"])
def test_a_row_of_totals_is_named_as_one_even_if_it_is_no_event(last):
    with pytest.raises(Refusal, match="line 4: is the total"):
        read(f"user_id,points,occurred_at\na,5,2024-05-02\nb,3,2024-05-03\n{last}")


def test_a_spreadsheets_serial_date_is_named_as_one():
    for order in (None, "unix"):
        with pytest.raises(ValueError, match="serial number for 2024-05-14, use --dates serial"):
            moment("45426.5", order)
    assert moment(45426, "serial") == moment("20240514") == moment("2024-05-14")
    assert moment("45426,545139", "serial") == moment("2024-05-14 13:05")


def test_a_column_is_named_by_its_letter():
    for content in (",Points\nann,5", "Results\n;Points;\nann;5;", ",Points,,Car\nann,5,fast,red"):
        with pytest.raises(Refusal, match=r"with --column user_id=A$"):
            read(content)
        (entry,), _ = read(content, columns={"user_id": "A"})
        assert (entry.user_id, entry.points) == ("ann", 5)
    table = ",F,A,Pts\nLeeds,3,1,9"
    with pytest.raises(Refusal, match=r"--column user_id='\$A' --column points=Pts$"):
        read(table)
    with pytest.raises(Refusal, match="column C: holds user_id"):
        read(table, columns={"user_id": "A", "points": "d"})
    assert read(table, columns={"user_id": "$A", "points": "d"})[0][0].user_id == "Leeds"


@pytest.mark.parametrize(
    ("content", "proposed"),
    [
        ("Pos,Driver,Name,Lap Time\n1,a,A,5", "user_id=Driver --column points='Lap Time'"),
        (
            "May, as played\nName,Rating,Datum\na,5,02.05.2024",
            "user_id=Name --column points=Rating --column occurred_at=Datum",
        ),
        ("Player,Score,Time\na,5,2024-05-02 10:00", "user_id=Player --column occurred_at=Time"),
    ],
)
def test_plain_headings_give_a_mapping_to_paste(content, proposed):
    with pytest.raises(Refusal, match=f"with --column {proposed}$"):
        read(content)


@pytest.mark.parametrize(
    ("board", "heading", "field"),
    [
        ({"operator": "latest"}, "Date", "occurred_at"),
        ({"ties": "first"}, "Gespielt", "occurred_at"),
        ({"teams": True}, "Clan", "team"),
        ({"tiebreaks": [{"name": "goal_difference"}]}, "Goal diff", "goal_difference"),
    ],
)
def test_a_column_that_decides_the_result_is_left_out_only_on_purpose(board, heading, field):
    content = f"Player,Rating,{heading}\nann,1600,{'2024-05-02' if field == 'occurred_at' else 4}"
    columns = {"user_id": "Player", "points": "Rating"}
    with pytest.raises(Refusal, match=f"points=Rating --column {field}='?{heading}'?$"):
        read(content, board=board, columns=columns)
    assert read(content, board=board, columns=columns | {field: ""})[0]


@pytest.mark.parametrize(
    "rest",
    [
        "Played/cy,DNS/bob,1400,/ann,1600,2024-05-02",
        "last_match_time/ann,1600,1715691900",
        "updatedAt/ann,1600,1715691900000",
        "Match date/ann,1600,45426",
    ],
)
def test_a_date_that_decides_is_found_below_a_gap_and_as_a_number(rest):
    content, columns = "user_id,Rating," + rest.replace("/", "\n"), {"points": "Rating"}
    with pytest.raises(Refusal, match="seems to hold occurred_at"):
        read(content, board={"operator": "latest"}, columns=columns)
    assert read("user_id,Rating,Play time\nann,1600,45426", board={"operator": "latest"}, columns=columns)[0]


def test_a_result_is_not_taken_for_the_header():
    by_letter = {"user_id": "A", "points": "C"}
    for content in ("ann,red,5\nbob,blue,6", "ann,red,5\nbob,blue,DNF\ncy,red,6"):
        with pytest.raises(Refusal, match="seems to be a result, not a header"):
            read(content, columns=by_letter)
    assert read("Player,2023,2024\nann,4,5", columns=by_letter)[0][0].points == 5
    assert read("Land,Gruppe,2024\nann,x,5", columns=by_letter | {"points": "2024"})[0][0].points == 5


def test_a_sheet_can_be_chosen():
    content = workbook([["user_id", "points"], ["a", 1]], [["user_id", "points"], ["b", 2]])
    for sheet in ("sheet2", "#3"):
        assert read(content, "scores.xlsx", sheet=sheet)[0][0].user_id == "b"
    with pytest.raises(Refusal, match="has no sheet 'May', only 'Sheet', 'Sheet1', 'Sheet2'"):
        read(content, "scores.xlsx", sheet="May")


def test_a_player_may_be_called_total():
    assert len(read("user_id,points\nTotal War,9\na,5\nTotal,4\nb,3")[0]) == 4


def test_a_heading_that_only_looks_like_a_field_has_a_way_out():
    columns = {"user_id": "Player"}
    assert read("Player,points,Segment\nAnn,1,Pro Am", columns=columns)[0][0].segment == ""
    for heading in ("Verified", "Metadata"):
        content = f"Player,points,{heading}\nAnn,1,pending"
        with pytest.raises(Refusal, match=f"leave it out with --column {heading.lower()}=$"):
            read(content, columns=columns)
        assert read(content, columns=columns | {heading.lower(): ""})[0]


def test_a_key_of_row_metadata_can_have_its_own_column():
    board = {"row_metadata": ["car", "name"]}
    (entry,), notes = read("user_id,points,Car,name\na,1,red,Ann", board=board)
    assert (entry.row_metadata, entry.name, notes) == ('{"car":"red"}', "Ann", [])
    content = 'user_id,points,Ride,metadata\na,1,red,"{""%s"": ""x""}"'
    (entry,), _ = read(content % "map", board=board, columns={"metadata.car": "Ride"})
    assert entry.metadata == '{"map":"x","car":"red"}'
    with pytest.raises(Refusal, match="line 2, column Ride: differs from car"):
        read(content % "car", board=board, columns={"car": "Ride"})
