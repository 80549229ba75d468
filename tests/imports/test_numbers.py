"""Scores and durations are read exactly, or refused."""

import csv
import io
from datetime import date, time, timedelta

import pytest

from scores.rules.api.refusals import Refusal
from scores.rules.limits import MAX_SCORE
from tests.imports.support import read, workbook

LAPS = {"decimals": 3, "format": "duration"}


def units(cells, separator=",", decimal_mark=None, **board):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["user_id", "points"], *(["a", cell] for cell in cells)])
    return [entry.points for entry in read(text.getvalue(), board=board, decimal_mark=decimal_mark)[0]]


def units_in_workbook(cells, formats=(), **board):
    content = workbook([["user_id", "points"], *(["a", cell] for cell in cells)], formats=formats)
    return [entry.points for entry in read(content, "scores.xlsx", board)[0]]


@pytest.mark.parametrize(
    "cell",
    [
        *("1234000", "+01234000", "1,234,000", "1.234.000", "1'234'000", "1\u202f234\u202f000", "12,34,000"),
        *("1,234,000.00", "1.234.000,00", "1.234000E+06"),
    ],
)
def test_spellings_of_a_whole_number(cell):
    assert units([cell]) == [1234000]


def test_spellings_of_a_fraction():
    assert units(["1234.5", "1234,50", "1,234.5", "1.234,500", "1 234,5"], decimals=1) == [12345] * 5
    assert units(["0,125", ".125", "-0.125", "1.25e-01"], decimals=3) == [125, 125, -125, 125]


def test_signs_and_the_ends_of_the_range():
    assert units(["-1,000", "\u22125", "(5)", "'-5", MAX_SCORE]) == [-1000, -5, -5, -5, MAX_SCORE]
    assert units(["9007199254.740991"], decimals=6) == units_in_workbook([float(MAX_SCORE)]) == [MAX_SCORE]


@pytest.mark.parametrize(
    "cell", ["1.200", "1.000", "1,5", "0,500", "1,20", "1.2E+06", "5%", "9" * 5000, "1:23", "1,2,3", "--5"]
)
def test_a_doubtful_number_is_refused(cell):
    with pytest.raises(Refusal, match=r"ambiguous|integer|rounded|between|is a duration"):
        units([cell])


@pytest.mark.parametrize(
    ("cells", "separator", "decimals", "first"),
    [
        (["58,123", "61"], ";", 3, 58_123),
        (["58.123", "61"], ",", 3, 58_123),
        (["58,123", "61"], ",", 0, 58_123),
        (["1,200", "0,5"], ",", 1, 12),
        (["1,200", "0.5"], ";", 1, 12_000),
        (["1.200", "1.000.000"], ";", 0, 1_200),
        (["1.200", "61,5"], ";", 3, 1_200_000),
    ],
)
def test_the_rest_of_the_file_settles_a_mark_before_three_digits(cells, separator, decimals, first):
    assert units(cells, separator, decimals=decimals)[0] == first


@pytest.mark.parametrize(
    ("cells", "separator", "decimals"),
    [
        (["58,123", "61"], ";", 0),
        (["58,123", "61"], ",", 3),
        (["58,123", "61"], "\t", 3),
        (["58.123", "61"], ";", 3),
        (["1.200", "61"], ",", 1),
        (["58,123", "3.723"], ";", 3),
        (["1.200", "0.5", "0,5"], ",", 3),
    ],
)
def test_where_nothing_settles_it_the_mark_must_be_given(cells, separator, decimals):
    with pytest.raises(Refusal, match=r"line 2, column points: .* is ambiguous: .* --decimal-mark"):
        units(cells, separator, decimals=decimals)
    groups = "point" if "," in cells[0] else "comma"
    thousands = int(cells[0].replace(",", "").replace(".", ""))
    assert units(cells, separator, groups, decimals=decimals)[0] == thousands * 10**decimals


def test_looking_ahead_loses_no_row_and_is_noted():
    entries, notes = read("user_id;points\na;1,200\n" + "b;2\n" * 5000 + "c;0,5\n", board={"decimals": 1})
    assert [entry.points for entry in entries] == [12, *[20] * 5000, 5]
    assert notes == ["The decimal mark is taken to be a comma, so 1,200 is 1.200."]


def test_a_workbooks_floats_lose_their_noise_and_nothing_else():
    cells = [0.1 + 0.2, 4.35 * 100, 1234567890.123456, 1e-06]
    assert units_in_workbook(cells, decimals=6) == [300_000, 435_000_000, 1234567890123456, 1]
    with pytest.raises(Refusal, match="at most 2 decimal places"):
        units_in_workbook([0.125], decimals=2)


def test_durations():
    cells = ["1:23.456", "59.9", "1:02:03.0", "01:23,4", "75:00", "-0:01.5"]
    assert units(cells, **LAPS) == [83_456, 59_900, 3_723_000, 83_400, 4_500_000, -1_500]
    cells = [time(0, 1, 23, 456_000), timedelta(hours=26), 59.9, "1:23.456"]
    assert units_in_workbook(cells, [("B2", "mm:ss.000")], **LAPS) == [83_456, 93_600_000, 59_900, 83_456]


def test_other_spellings_of_a_duration():
    cells = [
        "1m33.2s",
        "1M 33,2S",
        "93.2s",
        "1'33.2\"",
        "1\u203233\u20332",
        "1min33s200ms",
        "1m33.2",
        "1:33:200",
    ]
    assert units(cells, **LAPS) == [93_200] * len(cells)
    assert units(["2:39:340", "1h 2m 3s", "2m", "1:02:03:004"], **LAPS) == [
        159_340,
        3_723_000,
        120_000,
        3_723_004,
    ]


def test_three_parts_are_hours_unless_the_column_suggests_hundredths():
    assert units(["1:29:20", "59:58", "1:30:00.5"], **LAPS) == [5_360_000, 3_598_000, 5_400_500]
    for cells, line in ((["1:29:20", "1:30.500"], 2), (["59.9", "1:29:20"], 3), (["1:29:20", "1:30:500"], 2)):
        with pytest.raises(
            Refusal, match=f"line {line}, .* ambiguous .* 1:29:20.0 if it has hours, or 1:29.20"
        ):
            units(cells, **LAPS)


def test_noise_in_text_gives_the_same_event_as_the_number_meant():
    for noisy, meant, decimals in (("398.84000000000003", "398.84", 2), ("83.45600128173828", "83.456", 3)):
        one, other = (
            read(f"user_id,points\na,{each}", board={"decimals": decimals}) for each in (noisy, meant)
        )
        assert one == other


@pytest.mark.parametrize(
    "cell",
    ["1:60", "1:2", "1:23:4567", "1m75s", "1h30", "1:29:75", "1:75:00", "1.23.456", "9:10am", "1:23.4567"],
)
def test_a_doubtful_duration_is_refused(cell):
    with pytest.raises(Refusal, match=r"must be a duration|at most 3 decimal"):
        units([cell], **LAPS)


@pytest.mark.parametrize(
    ("cell", "number_format", "board", "message"),
    [
        (time(1, 23), "h:mm", LAPS, "01:23 is ambiguous: the spreadsheet took it for hours and minutes"),
        (time(0, 1, 23), "mm:ss", {}, "is a duration, but"),
        (date(2024, 5, 1), "d-mmm", LAPS, "turned this into the date"),
        (True, "General", {}, "must be a number"),
    ],
)
def test_a_doubtful_cell_is_refused(cell, number_format, board, message):
    with pytest.raises(Refusal, match=message):
        units_in_workbook([cell], [("B2", number_format)], **board)


@pytest.mark.parametrize("cells", [["1:31:44.742", "+22.457"], ["+1:02.345", "5504"]])
def test_gaps_to_the_leader_are_not_times(cells):
    with pytest.raises(Refusal, match=r"line 3, column points: .* gap to the leader"):
        units(cells, **LAPS)


def test_a_column_of_signed_durations_is_read():
    assert units(["+1.5", "0", "-2.5", "+1:00"], **LAPS) == [1500, 0, -2500, 60000]


def test_a_duration_in_brackets_is_not_negative():
    with pytest.raises(Refusal, match="without brackets"):
        units(["(59.9)"], **LAPS)


def test_a_time_cell_is_refused_where_milliseconds_are_too_coarse():
    with pytest.raises(Refusal, match=r"only 3 of the 4 decimals; write it as a number"):
        units_in_workbook([83.4567 / 86400], [("B2", "mm:ss.000")], decimals=4, format="duration")
    assert units_in_workbook([83.4567, "1:23.4571"], decimals=4, format="duration") == [834567, 834571]
