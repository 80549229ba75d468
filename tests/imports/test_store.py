import hashlib
import io
from collections import Counter

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError
from openpyxl import Workbook

from scores.imports import store
from scores.models import AuditEntry, Event, Version, Window
from scores.queries.boards import catalog
from scores.rules.api.refusals import Code, Refusal
from scores.rules.limits import MAX_SCORE
from stores import redis
from stores.errors import Unavailable

HEADER = "user_id,points,occurred_at\n"
HISTORY = HEADER + "ann,5,2024-05-14 13:05\nann,5,2024-05-14 13:05\n007,1200,2024-05-20\nann,2,2024-06-01\n"
MAY = [(1, "007", 1200), (2, "ann", 10)]


def test_past_windows_are_published_once_after_the_last_row(main, api, load, work, monkeypatch):
    monkeypatch.setattr(store, "CHUNK_SIZE", 1)
    report = load(HISTORY, progress=lambda share: work())

    assert (report.rows, report.new, report.duplicates) == (4, 4, 0)
    assert report.notes == ["Published: 2024-05, 2024-06."]
    assert api.top(window="2024-05", version=1) == MAY
    assert list(Version.objects.values_list("number", flat=True)) == [1, 1]
    assert AuditEntry.objects.get(action="import").details["new"] == 4


def test_the_same_rows_count_once_however_they_are_saved(main, api, load):
    load(HISTORY)
    rows = [line.split(",") for line in HISTORY.splitlines()]
    workbook, saved = Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(saved)
    resorted = "\r\n".join(";".join(row[::-1]) for row in [rows[0], *rows[:0:-1]])

    for report in (load(HISTORY), load(resorted), load(saved.getvalue(), filename="Scores.XLSX")):
        assert (report.new, report.duplicates, report.notes) == (0, 4, [])
    assert load(HISTORY + "ann,5,2024-05-14T13:05:00Z\n").new == 1


def test_an_open_window_shows_the_rows_and_names_at_once(main, api, load):
    api.submit("ann", 1).expect(201)
    load("user_id,name,points\nann,Ann,4\n", window="current")
    assert api.standing("ann").items() >= {"score": 5, "name": "Ann", "status": "open"}.items()


def test_the_same_rows_count_again_in_another_window(main, api, load):
    for window, new in (("2024-05", 1), ("2024-06", 1), ("2024-05", 0)):
        assert load("user_id,points\nann,4\n", window=window).new == new
    assert api.top(window="2024-05") == api.top(window="2024-06") == [(1, "ann", 4)]


def test_an_undated_row_counts_in_the_longer_windows_that_hold_its_own(api, load):
    api.create_board("many", periods=["weekly", "all_time", "daily", "monthly"])
    counted = Counter()
    for window, windows in [
        ("all", ["all"]),
        ("2024-04", ["2024-04", "all"]),
        ("2024-W18", ["2024-W18", "all"]),  # it begins in April and ends in May
        ("2024-W20", ["2024-05", "2024-W20", "all"]),
        ("2023-05-17", ["2023-05", "2023-05-17", "2023-W20", "all"]),
    ]:
        assert load("user_id,points\nann,4\n", "many", window=window).windows == windows
        counted.update(windows)
        assert sorted(Window.objects.values_list("key", flat=True)) == sorted(counted)
        assert all(api.top("many", window=each) == [(1, "ann", 4 * counted[each])] for each in windows)


def test_an_undated_row_keeps_the_id_that_format_1_gave_it(main, load):
    load("user_id,points\nann,4.0\n", window="2024-05")
    digest = hashlib.blake2b(b'["ann",4,"2024-05",null,null,null]', digest_size=12).hexdigest()
    assert Event.objects.get().event_id == f"import-{digest}-1"


def test_a_tie_break_cannot_be_added_up_out_of_range(api, load):
    api.create_board("cup", tiebreaks=[{"name": "goals"}], segments=["eu"])
    api.submit("ann", 1, "cup", tiebreaks={"goals": MAX_SCORE}, segment="eu").expect(201)
    with pytest.raises(Refusal, match=r"line 3, column Goals: would take .* beyond"):
        load("user_id,points,Goals,segment\nann,1,-5,\nann,1,1,eu\n", "cup", window="current")


def test_the_command_takes_other_headings(main, api, tmp_path):
    path = tmp_path / "golf.csv"
    path.write_text("Player,Score,Tee Time\nAnn,70,9:10am\n")
    with pytest.raises(CommandError, match=r"found are 'Player', 'Score', 'Tee Time'.* --column user_id="):
        call_command("import_scores", "main", path, "--window=2024-05")
    with pytest.raises(CommandError, match="must be FIELD=HEADING"):
        call_command("import_scores", "main", path, "--column=Player")
    call_command("import_scores", "main", path, "--window=2024-05", "--column=user_id=Player")
    assert api.top(window="2024-05") == [(1, "Ann", 70)]


def test_a_named_event_cannot_move_to_another_window(main, load):
    load("event_id,user_id,points\ne,ann,4\n", window="2024-05")
    with pytest.raises(Refusal, match="line 2, column event_id: 'e' is taken by an event outside window"):
        load("event_id,user_id,points\ne,ann,4\n", window="2024-06")


def test_undated_rows_fall_inside_the_season_and_keep_their_order(api, load):
    api.create_board("cup", ties="first", starts_at="2024-05-10T00:00:00Z")
    load("user_id,points\nzoe,4\nann,4\n", "cup", window="2024-05")
    assert api.top("cup", window="2024-05") == [(1, "zoe", 4), (2, "ann", 4)]


BAD_ROWS = [
    ("sent,bob,1,2024-05-01,", "line 3, column event_id: 'sent' .* other user_id, in the ledger"),
    ("b,bob,x,2024-05-01,", "line 3, column points: must be an integer"),
    ("b,,1,2024-05-01,", "line 3, column user_id: is required"),
    ("b,bob,1,,", "line 3, column occurred_at: is required"),
    ("b,bob,1,2999-01-01,", "line 3, column occurred_at: is more than 5 minutes ahead"),
    ("b,bob,1,2024-05-01,eu\nc,bob,x", "line 3, column segment: board main has no segment eu"),
    ("a,ann,2,2024-05-01,", "line 3, column event_id: 'a' .* other points, on line 2"),
    (f"b,ann,{MAX_SCORE},2024-05-02,", "line 3, column points: would take .* in 2024-05 beyond"),
]


def test_a_bad_row_is_named_and_nothing_is_stored(main, api, load):
    api.submit("cy", 1, event_id="sent").expect(201)  # and not yet persisted
    for row, message in BAD_ROWS:
        with pytest.raises(Refusal, match=message):
            load(f"event_id,user_id,points,occurred_at,segment\na,ann,1,2024-05-01,\n{row}\n")
        assert not Event.objects.exclude(event_id="sent").exists()


def test_a_dated_row_must_lie_in_the_chosen_window(main, load):
    with pytest.raises(Refusal, match=r"line 5, column occurred_at: .* outside the chosen window 2024-05"):
        load(HISTORY, window="2024-05")


def test_sums_include_the_ledger_and_are_exact(main, api, load):
    api.submit("ann", MAX_SCORE - 1).expect(201)
    with pytest.raises(Refusal, match="line 3") as refused:
        load("user_id,points\nann,1\nann,1\n", window="current")
    assert refused.value.code == Code.SCORE_OUT_OF_RANGE
    load("user_id,points,verified\nann,1,\nann,9,no\n", window="current")
    load(f"user_id,points\nann,{MAX_SCORE}\n", window="2024-05")
    assert api.top() == api.top(window="2024-05") == [(1, "ann", MAX_SCORE)]


@pytest.mark.parametrize(
    ("corrections", "note", "score"), [("review", "until staff review", 1), ("automatic", "new version", 3)]
)
def test_a_published_window_follows_the_corrections_setting(api, load, corrections, note, score):
    api.create_board("old", corrections=corrections)
    load(HEADER + "ann,1,2024-05-01", "old")
    report = load(HEADER + "ann,2,2024-05-02", "old")
    assert report.already_published == ["2024-05"]
    assert note in report.notes[0]
    assert api.top("old", window="2024-05") == [(1, "ann", score)]


def test_with_redis_down_the_rows_are_stored_and_ranked_later(main, api, load, work, redis_server):
    redis_server.kill()
    assert "Ranks follow" in load(HISTORY).notes[0]
    redis_server.start()
    redis.breaker.reset()
    work()
    assert api.top(window="2024-05") == MAY


def test_an_import_that_is_cut_short_is_finished_by_repeating_it(main, api, load, monkeypatch):
    def fail_once_storing(share):
        if Event.objects.exists():
            raise OperationalError("gone away")

    monkeypatch.setattr(store, "CHUNK_SIZE", 1)
    with pytest.raises(Unavailable, match="Stopped after 1 of 4"):
        load(HISTORY, progress=fail_once_storing)
    resumed = load(HISTORY)
    assert resumed.new == 3
    assert api.top(window="2024-05") == MAY
    assert AuditEntry.objects.get(action="import").details["new"] == 4
    call_command("undo_import", "main", resumed.number)
    assert set(Event.objects.values_list("state", flat=True)) == {Event.State.REVOKED}


def test_a_check_previews_the_rows_and_leaves_the_file_usable(main, api):
    file = io.BytesIO(HISTORY.encode())
    report = store.check_file(catalog.board("main"), file, "scores.csv")
    assert (report.new, report.windows) == (4, ["2024-05", "2024-06"])
    assert report.sample[2][:6] == (4, "007", None, "1,200", [], "2024-05-20 00:00:00 UTC")
    assert not Event.objects.exists()
    assert store.import_file(catalog.board("main"), file, "scores.csv", "tests").new == 4


def test_the_command(main, api, tmp_path, capsys):
    path = tmp_path / "history.csv"
    with pytest.raises(CommandError, match="does not exist"):
        call_command("import_scores", "main", path)
    path.write_text(HEADER + "ann,1,03/04/2024\n")
    with pytest.raises(CommandError, match="line 2, column occurred_at: '03/04/2024' is ambiguous"):
        call_command("import_scores", "main", path)
    call_command("import_scores", "main", path, "--dates=day-first", "--dry-run")
    assert "New: 1. Duplicates: 0.\nWindows: 2024-04." in capsys.readouterr().out
    assert not Event.objects.exists()
    call_command("import_scores", "main", path, "--dates=month-first")
    assert api.top(window="2024-03") == [(1, "ann", 1)]


def test_an_unrelated_event_id_column_has_a_way_out(main, load):
    content, columns = "Player,points,Event ID\nAnn,1,77\nBob,2,77\n", {"user_id": "Player"}
    with pytest.raises(Refusal, match=r"line 3, column Event ID: .* --column event_id=$"):
        load(content, window="current", columns=columns)
    assert load(content, window="current", columns=columns | {"event_id": ""}).new == 2
